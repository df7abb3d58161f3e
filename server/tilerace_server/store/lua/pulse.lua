-- Renews a node's lease and the life of its rooms. KEYS holds the leases, then each room and log.
-- Leases run on awake time, which stands still while no node at all reaches the store.

local leases = KEYS[1]
local lease, outage, room_kept = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])

local clock = redis.call('HMGET', leases, 'pulsed', 'asleep')
local silence, asleep = now - (tonumber(clock[1]) or now), tonumber(clock[2]) or 0
if silence > outage then
  asleep = asleep + silence
end
local awake = now - asleep
redis.call('HSET', leases, 'pulsed', now, 'asleep', asleep, 'node:' .. node, awake + lease)
redis.call('PEXPIRE', leases, 2 * room_kept)

local live, fields = {}, redis.call('HGETALL', leases)
for i = 1, #fields, 2 do
  local holder = string.match(fields[i], '^node:(.*)')
  if holder and tonumber(fields[i + 1]) > awake then
    table.insert(live, holder)
  elseif holder then
    redis.call('HDEL', leases, fields[i])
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
return { now, asleep, live, versions }
