-- Visits codes that no link has, each once.
dofile("summary.lua")

local count, run = 0, os.time()

function request()
  count = count + 1
  return wrk.format("GET", "/no" .. run .. "x" .. count)
end
