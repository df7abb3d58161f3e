#!lua flags=allow-oom
-- Deletes a room or a record, and returns its bytes, or nil if it is not there. If ARGV has its id,
-- a host has erased it for good. Otherwise it is making way, unless it has since come into use.

--#include count

local hash, log, usage, spares, erased = unpack(KEYS)
if redis.call('ZREM', spares, hash) == 0 and not ARGV[1] then
  return false
end
if redis.call('EXISTS', hash) == 0 then
  return false -- a log with no record is that of a race that is still running
end
if ARGV[1] then
  redis.call('SADD', erased, ARGV[1])
end
local size = uncount(hash, usage, spares)
redis.call('UNLINK', hash, log)
return size
