-- Goes before append.lua, after places.lua: which of a batch's strides a room takes.

local MOVE_BYTES = 4
local SOLVES = '^%[%d+,%d+,"%a*",0,' -- a stride whose distance is 0

-- `offered`, `starts` and `senders` are the batch's, as append.lua describes them. `counts` has the
-- stored steps of each stride's seat.
-- Gives the strides that are taken as JSON, the writes to make, and the entries for the log.
local function check(room, version, race_id, offered, starts, senders, counts, entries)
  local stored = redis.call('HMGET', room, 'gate', 'last:place', 'held:solves')
  local gate, anyone_solved = stored[1] and cjson.decode(stored[1]), stored[2] or stored[3]
  if not gate or gate.race_id ~= race_id then
    return '[]'
  end

  local strides, writes, logged, offset = {}, {}, {}, 0
  local function set(field, value)
    local count = #writes
    writes[count + 1], writes[count + 2] = field, value
  end
  local function take(seat, stride)
    strides[#strides + 1] = stride
    set('lane:' .. seat, stride)
  end
  local solve = stored[3] and places_of(room, gate, version, set, take)

  local next_sender = string.gmatch(senders, '[^\n]+')
  for i = 1, #starts do
    local stride, steps_field, ends_text = unpack(offered, 4 * i - 2, 4 * i)
    local connection, seat = next_sender(), string.match(steps_field, '%d+')
    local steps, at, ends = tonumber(counts[i]) or 0, tonumber(starts[i]), tonumber(ends_text)
    local stop = offset + MOVE_BYTES * (ends - at)
    local taken = gate.fences[seat] == connection and at <= steps and steps < ends
      and not (anyone_solved and redis.call('HEXISTS', room, 'place:' .. seat) == 1)
    if taken and string.find(stride, SOLVES) then
      solve = solve or places_of(room, gate, version, set, take)
      taken = solve(stride)
    elseif taken and now < gate.closes_at then
      take(seat, stride)
    else
      taken = false
    end
    if taken then
      set(steps_field, ends_text)
      logged[#logged + 1] = string.sub(entries, offset + MOVE_BYTES * (steps - at) + 1, stop)
    end
    offset = stop
  end
  return '[' .. table.concat(strides, ',') .. ']', writes, gate.logged and table.concat(logged) or ''
end

