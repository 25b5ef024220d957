-- Visits the counter's first codes evenly: each once, far from the one before, and then all again.
-- The arguments are the number of links, the method, and how many visits to skip.
dofile("summary.lua")

local DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
local STRIDE = 7368787 -- A prime.
local browser, pairs_of_digits, endings = dofile("browsers.lua"), {}, {}
local links, beginning, at

local function digit(n)
  return DIGITS:sub(n + 1, n + 1)
end

function init(args)
  links, beginning = tonumber(args[1]), args[2] .. " /1"
  at = tonumber(args[3]) * STRIDE % links
  math.randomseed(1)
  for n = 0, 62 * 62 - 1 do
    pairs_of_digits[n] = digit(math.floor(n / 62)) .. digit(n % 62)
    endings[n + 1] = wrk.format("GET", "/", browser()):sub(#"GET /" + 1)
  end
end

function request()
  at = (at + STRIDE) % links
  local n = at + 1
  return beginning .. pairs_of_digits[math.floor(n / 3844 ^ 2)] .. pairs_of_digits[math.floor(n / 3844) % 3844]
    .. pairs_of_digits[n % 3844] .. endings[math.random(#endings)]
end
