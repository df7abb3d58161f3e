-- Appends strides to many rooms. Returns an update for each room, one a line.
-- After the leases, KEYS holds each batch's room and log. Most strides pass through as text, since
-- decoding and encoding them would be much of this script's cost.

local batches, entries, log_kept = cjson.decode(ARGV[2]), ARGV[3], ARGV[4]
local MOVE_BYTES = 4
local SEAT_TEXT = 2 -- where an append has it

-- In `entries`, the log's entries for these strides follow the first `offset` bytes.
local function append(room, log, offset, code, race_id, appends)
  local fields = { 'version', 'gate', 'nodes', 'last:place', 'held:solves' }
  local first_steps = #fields
  for i = 1, #appends do
    fields[first_steps + i] = 'steps:' .. appends[i][SEAT_TEXT]
  end
  local stored = redis.call('HMGET', room, unpack(fields))
  local after, gate = stored[1] or '0', stored[2] and cjson.decode(stored[2])
  if not gate or gate.race_id ~= race_id then
    return update(code, after, after, '')
  end

  local version, anyone_solved = next_version(after), stored[4] or stored[5]
  local lines, logged, writes = {}, {}, { 'version', version }
  local function set(field, value)
    local count = #writes
    writes[count + 1], writes[count + 2] = field, value
  end
  local function take(seat, stride)
    lines[#lines + 1] = stride
    set('lane:' .. seat, stride)
  end
  local solve = stored[5] and places_of(room, gate, version, set, take)

  for i = 1, #appends do
    local connection, seat, at, ends_text, solves, stride = unpack(appends[i])
    local steps, ends = tonumber(stored[first_steps + i]) or 0, tonumber(ends_text)
    local stop = offset + MOVE_BYTES * (ends - at)
    local taken = gate.fences[seat] == connection and at <= steps and steps < ends
      and not (anyone_solved and redis.call('HEXISTS', room, 'place:' .. seat) == 1)
    if taken and solves then
      solve = solve or places_of(room, gate, version, set, take)
      taken = solve(stride)
    elseif taken and now < gate.closes_at then
      take(seat, stride)
    else
      taken = false
    end
    if taken then
      set(fields[first_steps + i], ends_text)
      logged[#logged + 1] = string.sub(entries, offset + MOVE_BYTES * (steps - at) + 1, stop)
    end
    offset = stop
  end
  if #lines == 0 then
    return update(code, after, after, '')
  end

  if gate.logged and #logged > 0 and redis.call('RPUSH', log, table.concat(logged)) == 1 then
    redis.call('PEXPIRE', log, log_kept)
  end
  redis.call('HSET', room, unpack(writes))
  local written = update(code, after, version, ',"strides":[' .. table.concat(lines, ',') .. ']')
  address(stored[3], written)
  return written
end

local updates, offset = {}, 0
for i, batch in ipairs(batches) do
  -- A room whose keys are damaged must not fail the call for the other rooms.
  local done, result = pcall(append, KEYS[2 * i], KEYS[2 * i + 1], offset, unpack(batch))
  if not done then
    local cause = type(result) == 'table' and result.err or tostring(result)
    result = update(batch[1], '0', '0', ',"fault":' .. cjson.encode(cause))
  end
  updates[i], offset = result, offset + batch[4]
end
return reply_and_publish(table.concat(updates, '\n'))
