-- Goes before checks.lua: giving places in one room, or holding them back after an outage.

local SEAT, PLACE, TIME = 1, 7, 8 -- where a stride has them

-- `set` writes a field of the room, and `take` is given each stride that is ready, as JSON.
local function places_of(room, gate, version, set, take)
  local noted = redis.call('HMGET', room, 'last:place', 'last:time', 'held:solves')
  local last_place, last_time = tonumber(noted[1]) or 0, tonumber(noted[2]) or 0
  local held = noted[3] and cjson.decode(noted[3]) or {} -- as { stride, time }, the earliest first
  local began, ended = latest_outage()
  local holding = gate.opens_at < ended and now < ended + places_held

  local function give(stride, time)
    last_place, last_time = last_place + 1, math.max(last_time, time)
    stride[PLACE], stride[TIME] = last_place, last_time
    set('place:' .. stride[SEAT], last_place)
    set('last:place', last_place)
    set('last:time', last_time)
  end

  local function hold(stride, time)
    local index = #held + 1
    while index > 1 and held[index - 1][2] > time do
      index = index - 1
    end
    table.insert(held, index, { stride, time })
    set('held:solves', cjson.encode(held))
    set('place:' .. stride[SEAT], 0)
  end

  local function decide(how, stride, time)
    how(stride, time)
    set('revision', version)
    take(tostring(stride[SEAT]), cjson.encode(stride))
  end

  if #held > 0 and not holding then
    for _, solve in ipairs(held) do
      decide(give, solve[1], solve[2])
    end
    set('held:solves', '[]')
  end

  -- Takes a stride that solves the board, unless it is too late. Returns whether it did.
  return function(text)
    local stride, time = cjson.decode(text), now - gate.opens_at
    if holding then
      local claimed = math.min(tonumber(stride[TIME]) or time, time)
      time = math.max(claimed, began - gate.opens_at, last_time)
    end
    if time >= gate.closes_at - gate.opens_at then
      return false
    end
    stride[PLACE], stride[TIME] = nil, nil
    decide(holding and hold or give, stride, time)
    return true
  end
end

