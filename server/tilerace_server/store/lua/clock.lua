-- Goes before the scripts that need the time. KEYS[1] is the leases.
-- ARGV[1] is JSON: the calling node, the master's address if that can change, the time that the
-- node expects or 0, three durations, and how to publish. The script's own arguments follow it.

local leases = KEYS[1]
local node, master, expected, durations, publishing = unpack(cjson.decode(ARGV[1]))
local longest_delay, outage_after, places_held = unpack(durations)

local noted = redis.call('HMGET', leases, 'skew', 'pulsed', 'outage_began', 'outage_ended', 'master')
local skew, pulsed = tonumber(noted[1]) or 0, tonumber(noted[2])

-- The store's time is Redis's plus a skew. Pulses set that so as to cancel any jump of Redis's
-- clock, and any difference between the clocks of one master and the next.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000) + skew

-- True if the time is not what the node expected: the clock has jumped, or the call was held up.
local surprised = expected > 0 and (now < expected - 1000 or now > expected + longest_delay)
local new_master = (noted[5] or '') ~= master

-- Gives when the latest outage, a time with no pulse from any node, began and ended. One that no
-- pulse has noted yet ends now. If `all_stopped`, no node was running: an outage, however short.
local function latest_outage(all_stopped)
  local began, ended = tonumber(noted[3]) or 0, tonumber(noted[4]) or 0
  if not pulsed or (now - pulsed <= outage_after and not all_stopped) then
    return began, ended
  end
  -- If places were still held for the outage before, racers had no time to come back: it is one.
  return pulsed < ended + places_held and began or pulsed, now
end

