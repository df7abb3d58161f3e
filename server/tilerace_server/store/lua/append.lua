-- Appends strides to many rooms and gives places. Returns an update for each room, one a line.
-- KEYS holds each batch's room and log, and ARGV[3] the batches as JSON.

local SEAT, AT, MOVES, DISTANCE, PLACE, TIME = 1, 2, 3, 5, 6, 7 -- where a stride has them

-- Like HMGET, but gives the values by name.
local function read(key, fields)
  local named = {}
  for i, value in ipairs(redis.call('HMGET', key, unpack(fields))) do
    named[fields[i]] = value
  end
  return named
end

local function append(room, log, code, race_id, appends)
  local fields = { 'version', 'gate', 'nodes', 'last:place', 'last:time' }
  for _, item in ipairs(appends) do
    item.seat = tostring(item[2][SEAT])
    table.insert(fields, 'steps:' .. item.seat)
    table.insert(fields, 'place:' .. item.seat)
  end
  local held = read(room, fields)
  local after, gate = tonumber(held.version) or 0, held.gate and cjson.decode(held.gate)
  if not gate or gate.race_id ~= race_id or now >= gate.closes_at then
    return update(code, after, after, '')
  end

  local version = math.max(after + 1, now)
  local place = tonumber(held['last:place']) or 0
  local time_ms = math.max(tonumber(held['last:time']) or 0, now - gate.opens_at)
  local lines, writes = {}, { 'version', version }
  local function set(field, value)
    table.insert(writes, field)
    table.insert(writes, value)
  end
  for _, item in ipairs(appends) do
    local seat, connection, stride = item.seat, unpack(item)
    local at, ends = stride[AT], stride[AT] + #stride[MOVES]
    local steps = tonumber(held['steps:' .. seat]) or 0
    local may_move = gate.fences[seat] == connection and not held['place:' .. seat]
    if may_move and at <= steps and steps < ends then
      set('steps:' .. seat, ends)
      stride[PLACE], stride[TIME] = nil, nil
      if stride[DISTANCE] == 0 then
        place = place + 1
        stride[PLACE], stride[TIME] = place, time_ms
        set('place:' .. seat, place)
        set('last:place', place)
        set('last:time', time_ms)
        set('revision', version)
      end
      table.insert(lines, cjson.encode(stride))
    end
  end
  if #lines == 0 then
    return update(code, after, after, '')
  end

  redis.call('APPEND', log, table.concat(lines, '\n') .. '\n')
  redis.call('HSET', room, unpack(writes))
  local written = update(code, after, version, ',"strides":[' .. table.concat(lines, ',') .. ']')
  address(held.nodes, written)
  return written
end

local updates = {}
for i, batch in ipairs(cjson.decode(ARGV[3])) do
  -- A room whose keys are damaged must not fail the call for the other rooms.
  local done, result = pcall(append, KEYS[2 * i - 1], KEYS[2 * i], unpack(batch))
  if not done then
    local cause = type(result) == 'table' and result.err or tostring(result)
    result = update(batch[1], 0, 0, ',"fault":' .. cjson.encode(cause))
  end
  updates[i] = result
end
publish()
return table.concat(updates, '\n')
