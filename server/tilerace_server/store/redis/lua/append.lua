#!lua
-- Appends runs to many rooms, by the rules of `Store.append`. Returns their updates, one a line.
-- After the leases, KEYS holds each batch's room and log. `_for_append` in store.py makes the ARGV.

--#include prelude

if mistimed or new_master then
  return redis.error_reply('LATE the call came too late, or the clock has changed')
end

local codes, race_ids, counts, log_sizes, offers = unpack(cmsgpack.unpack(ARGV[2]))
local all_entries, log_kept = ARGV[3], ARGV[4]
local OFFER, MOVE_BYTES = 7, 4 -- an offer is seven items of `offers`
local SEAT, PLACE, TIME = 1, 7, 8 -- in a `MoveRun`, which is decoded only if it solves the board

-- What one room is to be asked and given. All rooms use the same lists, each with a count, since
-- growing new ones is slow.
local fields = { 'version', 'nodes', 'race', 'closes_at', 'logged', 'held:solves' }
local ROOM_FIELDS = #fields
local runs, entries, writes = {}, {}, {}
local run_count, entry_count, write_count

local function set(field, value)
  writes[write_count + 1], writes[write_count + 2], write_count = field, value, write_count + 2
end

local function take(seat, json)
  run_count = run_count + 1
  runs[run_count] = json
  set('lane:' .. seat, json)
end

-- Gives any of a room's places that need be held back no longer. Returns a function that takes a
-- run which solves the board, unless it is too late, and says whether it did.
local function finish_line(room, version)
  local stored = redis.call('HMGET', room, 'gate', 'last:place', 'last:time', 'held:solves')
  local gate = cjson.decode(stored[1])
  local last_place, last_time = tonumber(stored[2]) or 0, tonumber(stored[3]) or 0
  local held = cjson.decode(stored[4] or '[]') -- as { run, time }, the earliest first
  local began, ended = latest_outage()
  local holding = gate.opens_at < ended and now < ended + places_held

  local function take_solve(run, place, time)
    run[PLACE], run[TIME] = place or cjson.null, time or cjson.null
    take(run[SEAT], cjson.encode(run))
    set('place:' .. run[SEAT], place or 0)
    set('fence:' .. run[SEAT], '') -- no connection may move a seat that has solved
    set('revision', version)
  end

  local function give(run, time)
    last_place, last_time = last_place + 1, math.max(last_time, time)
    take_solve(run, last_place, last_time)
    set('last:place', last_place)
    set('last:time', last_time)
  end

  local function hold(run, time)
    take_solve(run)
    local index = #held + 1
    while index > 1 and held[index - 1][2] > time do
      index = index - 1
    end
    table.insert(held, index, { run, time })
    set('held:solves', cjson.encode(held))
  end

  if #held > 0 and not holding then
    for _, solve in ipairs(held) do
      give(unpack(solve))
    end
    set('held:solves', '[]')
  end

  return function(json)
    local run, time = cjson.decode(json), now - gate.opens_at
    if holding then
      local claimed = math.min(tonumber(run[TIME]) or time, time)
      time = math.max(claimed, began - gate.opens_at, last_time)
    end
    local in_time, decide = time < gate.closes_at - gate.opens_at, holding and hold or give
    if in_time then
      decide(run, time)
    end
    return in_time
  end
end

-- Stores those of one room's offers that count. They run from `first` to `last`, and their entries
-- begin after `offset`. Returns the update and, if the room has changed, its nodes.
local function append(room, log, code, race_id, first, last, offset)
  local field = ROOM_FIELDS
  for i = first, last, OFFER do
    local seat = offers[i]
    fields[field + 1], fields[field + 2] = 'steps:' .. seat, 'fence:' .. seat
    field = field + 2
  end
  local stored = redis.call('HMGET', room, unpack(fields, 1, field))
  local after, nodes, race, closes_at, logged, held = unpack(stored, 1, ROOM_FIELDS)
  after = after or '0'
  if race ~= race_id then
    return update(code, after, after, '')
  end

  field, run_count, entry_count, write_count = ROOM_FIELDS, 0, 0, 0
  local version, open = next_version(after), now < tonumber(closes_at)
  local finish = held and held ~= '[]' and finish_line(room, version)
  for i = first, last, OFFER do
    local seat, connection, at, ends, ends_text, solves, json = unpack(offers, i, i + OFFER - 1)
    local steps = tonumber(stored[field + 1]) or 0
    local counts = stored[field + 2] == connection and at <= steps and steps < ends
    if counts and solves then
      finish = finish or finish_line(room, version)
      counts = finish(json)
    elseif counts and open then
      take(seat, json)
    else
      counts = false
    end
    field, offset = field + 2, offset + MOVE_BYTES * (ends - at)
    if counts then
      set(fields[field - 1], ends_text)
      entry_count = entry_count + 1 -- only the steps that are new go into the log
      entries[entry_count] = all_entries:sub(offset - MOVE_BYTES * (ends - steps) + 1, offset)
    end
  end
  if run_count == 0 then
    return update(code, after, after, '')
  end

  if logged == 'true' and entry_count > 0 then
    if redis.call('RPUSH', log, table.concat(entries, '', 1, entry_count)) == 1 then
      redis.call('PEXPIRE', log, log_kept)
    end
  end
  redis.call('HSET', room, 'version', version, unpack(writes, 1, write_count))
  local taken = ',"runs":[' .. table.concat(runs, ',', 1, run_count) .. ']'
  return update(code, after, version, taken), nodes
end

local updates, outbox, last, offset = {}, {}, 0, 0
for i, code in ipairs(codes) do
  local room, log, first = KEYS[2 * i], KEYS[2 * i + 1], last + 1
  last = last + OFFER * counts[i]
  -- A room whose keys are damaged must not fail the call for the other rooms.
  local done, result, nodes = pcall(append, room, log, code, race_ids[i], first, last, offset)
  if not done then
    local cause = type(result) == 'table' and result.err or tostring(result)
    result = update(code, '0', '0', ',"fault":' .. cjson.encode(cause))
  elseif nodes and nodes ~= node then
    for other in string.gmatch(nodes, '%S+') do
      outbox[other] = outbox[other] or {}
      table.insert(outbox[other], result)
    end
  end
  updates[i], offset = result, offset + log_sizes[i]
end

local reply = { table.concat(updates, '\n') }
outbox[node] = nil
for other, texts in pairs(outbox) do
  publish(other, table.concat(texts, '\n'), reply)
end
return reply
