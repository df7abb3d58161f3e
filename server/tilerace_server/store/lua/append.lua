-- Appends strides to many rooms and gives places. Returns an update for each room, one a line.
-- KEYS holds each batch's room and log, and ARGV[3] the batches as JSON.

local SEAT, AT, MOVES, DISTANCE, PLACE, TIME = 1, 2, 3, 5, 6, 7 -- where a stride has them

local function append(room, log, code, race, appends)
  local fields = { 'version', 'gate', 'nodes', 'last:place', 'last:time' }
  for _, item in ipairs(appends) do
    local seat = item[2][SEAT]
    table.insert(fields, 'steps:' .. seat)
    table.insert(fields, 'place:' .. seat)
  end
  local held = redis.call('HMGET', room, unpack(fields))
  local after, gate = tonumber(held[1]) or 0, held[2] and cjson.decode(held[2])
  if not gate or gate.race ~= race or now >= gate.closes_at then
    return update(code, after, after, '')
  end

  local version = math.max(after + 1, now)
  local place = tonumber(held[4]) or 0
  local time_ms = math.max(tonumber(held[5]) or 0, now - gate.opens_at)
  local lines, writes = {}, { 'version', version }
  local function set(field, value)
    table.insert(writes, field)
    table.insert(writes, value)
  end
  for i, item in ipairs(appends) do
    local link, stride = unpack(item)
    local at, ends = stride[AT], stride[AT] + #stride[MOVES]
    local steps, placed = tonumber(held[4 + 2 * i]) or 0, held[5 + 2 * i]
    local fence = gate.fences[tostring(stride[SEAT])]
    if fence == link and not placed and at <= steps and steps < ends then
      set(fields[4 + 2 * i], ends)
      stride[PLACE], stride[TIME] = nil, nil
      if stride[DISTANCE] == 0 then
        place = place + 1
        stride[PLACE], stride[TIME] = place, time_ms
        set(fields[5 + 2 * i], place)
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

  redis.call('HSET', room, unpack(writes))
  redis.call('APPEND', log, table.concat(lines, '\n') .. '\n')
  local written = update(code, after, version, ',"strides":[' .. table.concat(lines, ',') .. ']')
  address(held[3], written)
  return written
end

local updates = {}
for i, batch in ipairs(cjson.decode(ARGV[3])) do
  updates[i] = append(KEYS[2 * i - 1], KEYS[2 * i], unpack(batch))
end
publish()
return table.concat(updates, '\n')
