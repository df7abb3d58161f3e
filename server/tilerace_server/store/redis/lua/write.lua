#!lua
-- Sets a room's state if its revision is the expected one. Returns an update.

--#include prelude
--#include count

local room, record, log, usage, spares, due, erased = unpack(KEYS, 2)
local code, revision, expires_at, room_kept, due_at, erasing = unpack(ARGV, 2, 7)
local state, gate, nodes, spare, parts = unpack(ARGV, 8, 12) -- `parts` is its score and weeks
-- These come only when a race ends.
local final_version, known_outage, head, record_kept, bytes, record_spare = unpack(ARGV, 13)

-- A host's command expects no time, and may come before any node has noted the master.
if mistimed or (new_master and expected > 0) or now > tonumber(expires_at) then
  return redis.error_reply('LATE the write came too late, or the clock has changed')
end
local held = redis.call('HMGET', room, 'version', 'revision', 'gate', 'race')
local after = held[1] or '0'
local _, outage_ended = latest_outage()
local outdated = final_version and (after ~= final_version or outage_ended > tonumber(known_outage))
if (held[2] or '0') ~= revision or outdated then
  return { update(code, after, after, '') }
end

-- A new race clears the last one's fields by name, so that any which a later release added stay.
local PER_RACE = { lane = true, steps = true, fence = true, place = true, last = true, held = true }
local old_gate, new_gate = held[3] and cjson.decode(held[3]) or {}, cjson.decode(gate)
if old_gate.race_id ~= new_gate.race_id then
  for _, field in ipairs(redis.call('HKEYS', room)) do
    if PER_RACE[string.match(field, '^(%a+):')] then
      redis.call('HDEL', room, field)
    end
  end
end

-- Decoding the gate for every batch would be slow, so what append.lua checks is also kept in plain
-- fields. A room that an earlier release wrote has none yet. A seat that has solved gets no fence.
local old_fences = held[4] == new_gate.race_id and old_gate.fences or {}
for seat in pairs(old_fences) do
  if not new_gate.fences[seat] then
    redis.call('HDEL', room, 'fence:' .. seat)
  end
end
for seat, connection in pairs(new_gate.fences) do
  if connection ~= old_fences[seat] and redis.call('HEXISTS', room, 'place:' .. seat) == 0 then
    redis.call('HSET', room, 'fence:' .. seat, connection)
  end
end
redis.call('HSET', room, 'race', new_gate.race_id, 'closes_at', new_gate.closes_at,
  'logged', tostring(new_gate.logged))

for field, json in pairs(cmsgpack.unpack(parts)) do
  if json == '' then
    redis.call('HDEL', room, field)
  else
    redis.call('HSET', room, field, json)
  end
end
if head then
  -- The log was written under the record's name from the first move, so it is not copied.
  redis.call('HSET', record, 'head', head)
  redis.call('PEXPIRE', record, record_kept)
  redis.call('PEXPIRE', log, record_kept)
  count(record, usage, spares, record_spare, bytes + 2 * redis.call('LLEN', log))
elseif old_gate.logged and not new_gate.logged then
  redis.call('UNLINK', log)
end

local version = next_version(after)
redis.call('HSET', room, 'version', version, 'revision', version,
  'state', state, 'gate', gate, 'nodes', nodes)
if room_kept ~= '' then
  redis.call('PEXPIRE', room, room_kept)
end
uncount(room, usage, spares)
if redis.call('PTTL', room) > 0 then
  count(room, usage, spares, spare)
end
if due_at ~= '' then
  redis.call('ZADD', due, due_at, room)
else
  redis.call('ZREM', due, room)
end
if erasing == '1' then
  redis.call('SADD', erased, code)
end

local reply = { update(code, after, version, ',"state":' .. state) }
for other in string.gmatch(nodes, '%S+') do
  if other ~= node then
    publish(other, reply[1], reply)
  end
end
return reply
