-- Redis has no way for one script to call another, so this replaces the line `--#include prelude`
-- in heartbeat.lua, write.lua and append.lua, which must all agree on the time.
-- KEYS[1] is the leases. ARGV[1] is JSON: the calling node, the master's address if that can
-- change, the time that the node expects or 0, three durations, and how to publish.

local leases = KEYS[1]
local node, master, expected, durations, publishing = unpack(cjson.decode(ARGV[1]))
local longest_delay, outage_after, places_held = unpack(durations)

local noted =
  redis.call('HMGET', leases, 'skew', 'pulsed', 'outage_began', 'outage_ended', 'master')
local skew, pulsed = tonumber(noted[1]) or 0, tonumber(noted[2])

-- The store's time is Redis's plus a skew. Heartbeats set that so as to cancel any jump of Redis's
-- clock, and any difference between the clocks of one master and the next.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000) + skew

-- True if the time is not what the node expected: the clock has jumped, or the call was held up.
local mistimed = expected > 0 and (now < expected - 1000 or now > expected + longest_delay)
local new_master = (noted[5] or '') ~= master

-- Gives when the latest outage, a time with no heartbeat from any node, began and ended. One that no
-- heartbeat has noted yet ends now. If `all_stopped`, no node was running: an outage, however short.
local function latest_outage(all_stopped)
  local began, ended = tonumber(noted[3]) or 0, tonumber(noted[4]) or 0
  if not pulsed or (now - pulsed <= outage_after and not all_stopped) then
    return began, ended
  end
  -- If places were still held for the outage before, racers had no time to come back: it is one.
  return pulsed < ended + places_held and began or pulsed, now
end

-- A room's next version is the time, unless it has that already. Versions are kept as text.
local now_text = string.format('%.0f', now)
local function next_version(after)
  return tonumber(after) < now and now_text or string.format('%.0f', after + 1)
end

-- An `Update` as JSON. `body` is its further fields, each with a comma before it.
local function update(code, after, version, body)
  return '{"code":"' .. code .. '","after":' .. after .. ',"version":' .. version .. body .. '}'
end

-- Publishes updates to another node. If replicas must confirm the write first, it adds them to the
-- script's reply instead, for the caller to publish.
local function publish(other, updates, reply)
  local channels, command = unpack(publishing)
  if command then
    redis.call(command, channels .. other, updates)
  else
    table.insert(reply, { channels .. other, updates })
  end
end
