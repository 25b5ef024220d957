-- Creates links to distinct destinations. The argument is an admin key.
dofile("summary.lua")

local headers

function init(args)
  headers = { ["Content-Type"] = "application/json", ["Authorization"] = "Bearer " .. args[1] }
  math.randomseed(os.time())
end

function request()
  local url = string.format("https://example.com/articles/%d?utm_source=newsletter", math.random(2 ^ 30))
  return wrk.format("POST", "/urls", headers, '{"long_url": "' .. url .. '"}')
end
