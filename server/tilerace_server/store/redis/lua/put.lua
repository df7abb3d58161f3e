#!lua
-- Stores a whole room or record, with the log that has been written to `draft`. It does so only if
-- the field `guard` is as expected: missing for a restore, or as it was read for a conversion.
-- Returns 0 if it is not, or if a host has erased what is to be restored.

--#include count

local hash, log, draft, old_log, erased, usage, spares, due = unpack(KEYS)
local guard, expected, left, name, race_id, busy, spare = unpack(ARGV, 1, 7)

-- A log with no hash belongs to the same race, which is running or has ended in this store.
local known = redis.call('EXISTS', log)
  + redis.call('SISMEMBER', erased, name)
  + redis.call('SISMEMBER', erased, race_id)
if (redis.call('HGET', hash, guard) or '') ~= expected or (expected == '' and known > 0) then
  redis.call('UNLINK', draft)
  return 0
end

uncount(hash, usage, spares)
redis.call('UNLINK', hash, old_log)
redis.call('HSET', hash, unpack(ARGV, 8))
redis.call('PEXPIRE', hash, left)
if redis.call('EXISTS', draft) == 1 then
  redis.call('RENAME', draft, log)
  redis.call('PEXPIRE', log, left)
end
if busy == '1' then
  redis.call('ZADD', due, 0, hash)
end
count(hash, usage, spares, spare, tonumber(redis.call('HGET', hash, 'bytes')))
return 1
