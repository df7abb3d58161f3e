-- Renews a node's lease and the life of its rooms. After the leases, KEYS holds each room and log.
-- Leases run on awake time, which stands still during an outage.

local lease, room_kept = tonumber(ARGV[5]), tonumber(ARGV[6])

local held, expiries = {}, {}
local fields = redis.call('HGETALL', leases)
for i = 1, #fields, 2 do
  local holder = string.match(fields[i], '^node:(.*)')
  if holder then
    expiries[holder] = tonumber(fields[i + 1])
  else
    held[fields[i]] = tonumber(fields[i + 1])
  end
end

local asleep = held.asleep or 0
local began, ended = latest_outage(next(expiries) == nil)
if ended == now then
  asleep = asleep + now - held.pulsed
  redis.call('HSET', leases, 'outage_began', began, 'outage_ended', ended, 'asleep', asleep)
end
local awake = now - asleep
expiries[node] = awake + lease
redis.call('HSET', leases, 'pulsed', now, 'node:' .. node, expiries[node])
redis.call('PEXPIRE', leases, 2 * room_kept)

local live = {}
for holder, expiry in pairs(expiries) do
  if expiry > awake then
    table.insert(live, holder)
  else
    redis.call('HDEL', leases, 'node:' .. holder)
  end
end

local versions = {}
for i = 2, #KEYS, 2 do
  -- With pcall, a key of the wrong type reads as a lost room, and does not fail the pulse.
  table.insert(versions, tonumber(redis.pcall('HGET', KEYS[i], 'version')) or 0)
  -- Renewing at every pulse would fill the append-only file.
  if redis.call('PTTL', KEYS[i]) < room_kept * 0.999 then
    redis.call('PEXPIRE', KEYS[i], room_kept)
    redis.call('PEXPIRE', KEYS[i + 1], room_kept)
  end
end
return { now, asleep, live, versions, ended }
