-- Goes before the scripts that must know of outages: times when no node's pulse reached the store.
-- KEYS[1] is the leases.

local leases, outage_after, places_held = KEYS[1], tonumber(ARGV[3]), tonumber(ARGV[4])

-- Gives when the latest outage began and ended. One that no pulse has noted yet ends now.
-- `all_stopped` says that no node was running, which is an outage however short.
local function latest_outage(all_stopped)
  local noted = redis.call('HMGET', leases, 'pulsed', 'outage_began', 'outage_ended')
  local pulsed, began, ended = tonumber(noted[1]), tonumber(noted[2]) or 0, tonumber(noted[3]) or 0
  if not pulsed or (now - pulsed <= outage_after and not all_stopped) then
    return began, ended
  end
  -- If places were still held for the outage before, racers had no time to come back: it is one.
  return pulsed < ended + places_held and began or pulsed, now
end

