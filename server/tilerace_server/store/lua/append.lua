-- Appends strides to many rooms. Returns an update for each room, one a line.
-- After the leases, KEYS holds each batch's room and log. ARGV holds the batches, all their entries
-- for the logs, and how long a log is kept. Strides pass through as text, since decoding and
-- encoding them would be much of this script's cost.

local batches, all_entries, log_kept = cmsgpack.unpack(ARGV[2]), ARGV[3], ARGV[4]

-- Gives the strides' first steps, their seats' fields of steps, and what HSET needs to store them:
-- for each stride 'lane:SEAT', the stride, 'steps:SEAT' and the steps after it.
local function read_strides(strides)
  local starts, fields, writes, i = {}, {}, {}, 0
  for stride in string.gmatch(string.sub(strides, 2), '%b[]') do
    local seat, at, moves = string.match(stride, '^%[(%d+),(%d+),"(%a*)')
    i = i + 1
    starts[i], fields[i] = at, 'steps:' .. seat
    writes[4 * i - 3], writes[4 * i - 2] = 'lane:' .. seat, stride
    -- Redis would be slower to turn the number into text.
    writes[4 * i - 1], writes[4 * i] = fields[i], string.format('%d', at + #moves)
  end
  return starts, fields, writes
end

-- `strides` is a JSON list, and `senders` has the connection of each, one a line.
local function append(room, log, entries, code, race_id, checked_at, closes_at, strides, senders)
  local starts, fields, writes = read_strides(strides)
  local count = #starts
  fields[count + 1], fields[count + 2] = 'version', 'nodes'
  local stored = redis.call('HMGET', room, unpack(fields))
  local after, nodes = stored[count + 1] or '0', stored[count + 2]
  local version = next_version(after)

  -- Usually nothing has changed the room since the node checked these strides against its gate.
  -- The steps are compared even so, since two masters that are both alive may give one version.
  local as_checked = after == checked_at and now < closes_at
  for i = 1, count do
    as_checked = as_checked and (stored[i] or '0') == starts[i]
  end
  if not as_checked then
    strides, writes, entries = check(room, version, race_id, writes, starts, senders, stored, entries)
  end
  if strides == '[]' then
    return update(code, after, after, '')
  end

  if entries ~= '' and redis.call('RPUSH', log, entries) == 1 then
    redis.call('PEXPIRE', log, log_kept)
  end
  redis.call('HSET', room, 'version', version, unpack(writes))
  local written = update(code, after, version, ',"strides":' .. strides)
  address(nodes, written)
  return written
end

local updates, offset = {}, 0
for i, batch in ipairs(batches) do
  local log_bytes, code = batch[1], batch[2]
  local entries = string.sub(all_entries, offset + 1, offset + log_bytes)
  -- A room whose keys are damaged must not fail the call for the other rooms.
  local done, result = pcall(append, KEYS[2 * i], KEYS[2 * i + 1], entries, unpack(batch, 2))
  if not done then
    local cause = type(result) == 'table' and result.err or tostring(result)
    result = update(code, '0', '0', ',"fault":' .. cjson.encode(cause))
  end
  updates[i], offset = result, offset + log_bytes
end
return reply_and_publish(table.concat(updates, '\n'))
