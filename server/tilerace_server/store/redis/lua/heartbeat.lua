#!lua
-- Renews a node's lease and the life of its rooms, which follow the leases and `due` in KEYS.
-- Leases run on awake time, which stands still during an outage.

--#include prelude

local due = KEYS[2]
local lease, room_kept, overdue_after = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local most_overdue, surely_jumped = ARGV[5], ARGV[6] == '1'

-- If the time follows on from another node's heartbeat, it is the caller's own clock that is off.
local follows_on = pulsed and now >= pulsed and now - pulsed <= outage_after
local went_back = pulsed and now < pulsed - 1000
if went_back or (mistimed and not follows_on) or (new_master and expected > 0) then
  if expected > 0 and not surely_jumped then
    return false
  end
  local true_time = math.max(expected, pulsed or 0)
  skew, now = skew + true_time - now, true_time
  redis.call('HSET', leases, 'skew', skew)
end
if new_master then
  redis.call('HSET', leases, 'master', master)
end

local asleep, expiries = 0, {}
local fields = redis.call('HGETALL', leases)
for i = 1, #fields, 2 do
  local holder = string.match(fields[i], '^node:(.*)')
  if holder then
    expiries[holder] = tonumber(fields[i + 1])
  elseif fields[i] == 'asleep' then
    asleep = tonumber(fields[i + 1])
  end
end

local began, ended = latest_outage(next(expiries) == nil)
if ended == now then
  asleep = asleep + now - pulsed
  redis.call('HSET', leases, 'outage_began', began, 'outage_ended', ended, 'asleep', asleep)
end
local awake = now - asleep
expiries[node] = awake + lease
redis.call('HSET', leases, 'pulsed', now, 'node:' .. node, expiries[node])

local live = {}
for holder, expiry in pairs(expiries) do
  if expiry > awake then
    table.insert(live, holder)
  else
    redis.call('HDEL', leases, 'node:' .. holder)
  end
end

local versions = {}
for i = 3, #KEYS do
  -- With pcall, a key of the wrong type reads as a lost room, and does not fail the heartbeat.
  table.insert(versions, tonumber(redis.pcall('HGET', KEYS[i], 'version')) or 0)
  if versions[#versions] == 0 then
    redis.call('ZREM', due, KEYS[i])
  end
  -- Renewing at every heartbeat would fill the append-only file.
  if redis.call('PTTL', KEYS[i]) < room_kept * 0.999 then
    redis.call('PEXPIRE', KEYS[i], room_kept)
  end
end

local overdue = redis.call('ZRANGE', due, 0, now - overdue_after, 'BYSCORE', 'LIMIT', 0, most_overdue)
for _, room in ipairs(overdue) do
  redis.call('ZADD', due, now + lease, room) -- in case this node does not see to it
end
return { now, asleep, live, versions, began, ended, skew, overdue }
