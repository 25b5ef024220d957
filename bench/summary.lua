-- With PAUSE_MS, each connection waits between requests, which gives a steady rate.
local pause = tonumber(os.getenv("PAUSE_MS"))
if pause > 0 then
  function delay() return pause end
end

-- The last line of wrk's output, as JSON. wrk counts every status above 399 as an error.
function done(summary, latency)
  local e = summary.errors
  io.write(string.format('{"requests": %d, "rate": %f, "p99_ms": %f, "errors": %d}\n',
    summary.requests, summary.requests / summary.duration * 1e6, latency:percentile(99) / 1000,
    e.connect + e.read + e.write + e.status + e.timeout))
end
