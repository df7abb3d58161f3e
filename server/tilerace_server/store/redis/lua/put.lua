#!lua
-- Stores a whole room or record, with the log that has been written to `draft`. It does so only if
-- the field `guard` is as expected: missing for a restore, or as it was read for a conversion.
-- Returns 0 if it is not, or if a host has erased the room or its race.

--#include count

local hash, log, draft, old_log, erased, usage, bots, due = unpack(KEYS)
local guard, expected, left, name, race_id, in_race, bots_alone = unpack(ARGV, 1, 7)

-- A log with no hash belongs to the same race, which is running or has ended in this store.
if
  (redis.call('HGET', hash, guard) or '') ~= expected
  or redis.call('EXISTS', log) == 1
  or redis.call('SISMEMBER', erased, name) + redis.call('SISMEMBER', erased, race_id) > 0
then
  redis.call('UNLINK', draft)
  return 0
end

local counted = redis.call('HMGET', hash, 'bytes', 'expiry')
redis.call('UNLINK', hash, old_log)
redis.call('HSET', hash, unpack(ARGV, 8))
redis.call('PEXPIRE', hash, left)
if redis.call('EXISTS', draft) == 1 then
  redis.call('RENAME', draft, log)
  redis.call('PEXPIRE', log, left)
end
if in_race == '1' then
  redis.call('ZADD', due, 0, hash)
elseif counted[2] then
  redis.call('HSET', hash, 'bytes', counted[1], 'expiry', counted[2])
elseif guard == 'head' then
  local size = redis.call('HGET', hash, 'bytes')
  count_record(hash, usage, bots_alone == '1' and bots, size, tonumber(left))
end
return 1
