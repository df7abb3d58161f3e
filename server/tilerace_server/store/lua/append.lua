-- Appends strides to many rooms. Returns an update for each room, one a line.
-- After the leases, KEYS holds each batch's room and log. ARGV holds the batches, all their entries
-- for the logs, and how long a log is kept. Strides pass through as text, since decoding and
-- encoding them would be much of this script's cost.

local batches, all_entries, log_kept = cmsgpack.unpack(ARGV[2]), ARGV[3], ARGV[4]

-- `writes` is ready for HSET. For each stride it has 'lane:SEAT', the stride, 'steps:SEAT' and the
-- steps after it. `claims` is for checks.lua.
local function append(room, log, entries, code, checked_at, closes_at, writes, claims)
  local stored = redis.call('HMGET', room, 'version', 'nodes')
  local after = stored[1] or '0'
  local version, strides = next_version(after), {}

  -- Usually nothing has changed the room since the node checked these strides against it. Doing
  -- that again would double this script's cost.
  if after == checked_at and now < closes_at then
    for i = 1, #writes / 4 do
      strides[i] = writes[4 * i - 2]
    end
  else
    strides, writes, entries = check(room, version, claims, writes, entries)
  end
  if #strides == 0 then
    return update(code, after, after, '')
  end

  if entries ~= '' and redis.call('RPUSH', log, entries) == 1 then
    redis.call('PEXPIRE', log, log_kept)
  end
  redis.call('HSET', room, 'version', version, unpack(writes))
  local written = update(code, after, version, ',"strides":[' .. table.concat(strides, ',') .. ']')
  address(stored[2], written)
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
