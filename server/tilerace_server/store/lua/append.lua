-- Appends strides to many rooms and gives places. Returns an update for each room, one a line.
-- After the leases, KEYS holds each batch's room and log.

local batches, entries, log_kept = cjson.decode(ARGV[2]), ARGV[3], ARGV[4]
local SEAT, AT, MOVES, DISTANCE, PLACE, TIME = 1, 2, 3, 4, 7, 8 -- where a stride has them
local MOVE_BYTES = 4

-- Like HMGET, but gives the values by name.
local function read(key, fields)
  local named = {}
  for i, value in ipairs(redis.call('HMGET', key, unpack(fields))) do
    named[fields[i]] = value
  end
  return named
end

-- If places in this race are being held back, gives the earliest time that a solve may claim.
local function earliest_claim(gate)
  local began, ended = latest_outage()
  return gate.opens_at < ended and now < ended + places_held and began - gate.opens_at
end

-- In `entries`, the log's entries for these strides follow the first `offset` bytes.
local function append(room, log, offset, code, race_id, appends)
  local fields = { 'version', 'gate', 'nodes', 'last:place', 'last:time', 'held:solves' }
  for _, item in ipairs(appends) do
    table.insert(fields, 'steps:' .. item[2][SEAT])
    table.insert(fields, 'place:' .. item[2][SEAT])
  end
  local held = read(room, fields)
  local after, gate = tonumber(held.version) or 0, held.gate and cjson.decode(held.gate)
  if not gate or gate.race_id ~= race_id then
    return update(code, after, after, '')
  end

  local version = math.max(after + 1, now)
  local lines, logged, writes = {}, {}, { 'version', version }
  local function set(field, value)
    table.insert(writes, field)
    table.insert(writes, value)
  end
  local function take(stride)
    table.insert(lines, cjson.encode(stride))
    set('lane:' .. stride[SEAT], lines[#lines])
  end
  local last_place, last_time = tonumber(held['last:place']) or 0, tonumber(held['last:time']) or 0
  local function give_place(stride, time)
    last_place, last_time = last_place + 1, math.max(last_time, time)
    stride[PLACE], stride[TIME] = last_place, last_time
    set('place:' .. stride[SEAT], last_place)
    set('last:place', last_place)
    set('last:time', last_time)
    set('revision', version)
  end

  -- Solves that wait for a place, as { stride, time }, the earliest first.
  local waiting = held['held:solves'] and cjson.decode(held['held:solves']) or {}
  if #waiting > 0 and not earliest_claim(gate) then
    for _, solve in ipairs(waiting) do
      give_place(solve[1], solve[2])
      take(solve[1])
    end
    set('held:solves', '[]')
  end
  local function hold(stride, time)
    local index = #waiting + 1
    while index > 1 and waiting[index - 1][2] > time do
      index = index - 1
    end
    table.insert(waiting, index, { stride, time })
    set('held:solves', cjson.encode(waiting))
    set('place:' .. stride[SEAT], 0)
    set('revision', version)
  end

  for _, item in ipairs(appends) do
    local connection, stride = unpack(item)
    local seat, at, ends = tostring(stride[SEAT]), stride[AT], stride[AT] + #stride[MOVES]
    local steps, solves = tonumber(held['steps:' .. seat]) or 0, stride[DISTANCE] == 0
    local time, earliest = now - gate.opens_at, solves and earliest_claim(gate)
    if earliest then
      time = math.max(math.min(tonumber(stride[TIME]) or time, time), earliest, last_time)
    end
    local stop = offset + MOVE_BYTES * (ends - at)
    local may_move = gate.fences[seat] == connection and not held['place:' .. seat]
    if may_move and at <= steps and steps < ends and time < gate.closes_at - gate.opens_at then
      set('steps:' .. seat, ends)
      stride[PLACE], stride[TIME] = nil, nil
      if earliest then
        hold(stride, time)
      elseif solves then
        give_place(stride, time)
      end
      take(stride)
      table.insert(logged, string.sub(entries, offset + MOVE_BYTES * (steps - at) + 1, stop))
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
  address(held.nodes, written)
  return written
end

local updates, offset = {}, 0
for i, batch in ipairs(batches) do
  -- A room whose keys are damaged must not fail the call for the other rooms.
  local done, result = pcall(append, KEYS[2 * i], KEYS[2 * i + 1], offset, unpack(batch))
  if not done then
    local cause = type(result) == 'table' and result.err or tostring(result)
    result = update(batch[1], 0, 0, ',"fault":' .. cjson.encode(cause))
  end
  updates[i], offset = result, offset + batch[4]
end
return reply_and_publish(table.concat(updates, '\n'))
