-- Sets a room's state if its revision is the expected one. Returns an update.

local room, record, log, usage = unpack(KEYS, 2)
local code, revision, expires_at, room_kept, state, gate, nodes = unpack(ARGV, 2, 8)
-- These come only when a race ends.
local final_version, known_outage, score, head, record_kept, bytes = unpack(ARGV, 9)

if now > tonumber(expires_at) then
  return redis.error_reply('LATE the write came too late')
end
local held = redis.call('HMGET', room, 'version', 'revision', 'gate')
local after = held[1] or '0'
local _, outage_ended = latest_outage()
local outdated = final_version and (after ~= final_version or outage_ended > tonumber(known_outage))
if (held[2] or '0') ~= revision or outdated then
  return { update(code, after, after, '') }
end

-- A new race clears the last one's fields by name, so that any which a later release added stay.
local PER_RACE = { lane = true, steps = true, place = true, last = true, held = true }
local old_gate, new_gate = held[3] and cjson.decode(held[3]) or {}, cjson.decode(gate)
if old_gate.race_id ~= new_gate.race_id then
  for _, field in ipairs(redis.call('HKEYS', room)) do
    if PER_RACE[string.match(field, '^(%a+):')] then
      redis.call('HDEL', room, field)
    end
  end
end
if score then
  redis.call('HSET', room, 'score', score)
end
if head then
  -- The log was written under the record's name from the first move, so it is not copied.
  redis.call('HSET', record, 'head', head)
  account(record, usage, bytes + 2 * redis.call('LLEN', log), tonumber(record_kept))
  redis.call('PEXPIRE', record, record_kept)
  redis.call('PEXPIRE', log, record_kept)
elseif old_gate.logged and not new_gate.logged then
  redis.call('UNLINK', log)
end

local version = next_version(after)
redis.call('HSET', room, 'version', version, 'revision', version,
  'state', state, 'gate', gate, 'nodes', nodes)
redis.call('PEXPIRE', room, room_kept)

local written = update(code, after, version, ',"state":' .. state)
address(nodes, written)
return reply_and_publish(written)
