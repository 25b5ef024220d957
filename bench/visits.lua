-- Visits the codes in a file in a Zipf mix (s = 1), with a browser's headers.
-- The requests are built beforehand, so that wrk spends little of the shared processor.
dofile("summary.lua")

local requests, at, COUNT = {}, 0, 200000

function init(args)
  local codes, cumulative, total = {}, {}, 0
  for code in io.lines(args[1]) do
    codes[#codes + 1] = code
    total = total + 1 / #codes
    cumulative[#codes] = total
  end
  math.randomseed(1)
  for i = 1, COUNT do
    local wanted, low, high = math.random() * total, 1, #codes
    while low < high do
      local middle = math.floor((low + high) / 2)
      if cumulative[middle] < wanted then low = middle + 1 else high = middle end
    end
    requests[i] = wrk.format("GET", "/" .. codes[low], {
      ["User-Agent"] = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
      ["Referer"] = "https://news.example/story",
      ["Accept"] = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
      ["Accept-Language"] = "en-GB,en;q=0.9",
      ["Accept-Encoding"] = "gzip, deflate, br",
    })
  end
end

function request()
  at = at % COUNT + 1
  return requests[at]
end
