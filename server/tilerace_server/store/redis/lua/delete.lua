#!lua flags=allow-oom
-- Deletes a record, and takes it out of its shard's usage. Returns its bytes, or nil if it is not
-- there. If ARGV has its id, no backup can bring it back.

local record, log, usage, bots, erased = unpack(KEYS)
redis.call('ZREM', bots, record)
if redis.call('EXISTS', record) == 0 then
  return false -- a log with no record is that of a race that is still running
end
local bytes, expiry, of_bots = unpack(redis.call('HMGET', record, 'bytes', 'expiry', 'bots'))
if expiry and redis.call('HEXISTS', usage, 'bytes:' .. expiry) == 1 then
  redis.call('HINCRBY', usage, 'bytes:' .. expiry, '-' .. bytes)
  redis.call('HINCRBY', usage, 'records:' .. expiry, -1)
  if of_bots then
    redis.call('HINCRBY', usage, 'bots:' .. expiry, '-' .. bytes)
  end
end
if ARGV[1] then
  redis.call('SADD', erased, ARGV[1])
end
redis.call('UNLINK', record, log)
return tonumber(bytes) or 0
