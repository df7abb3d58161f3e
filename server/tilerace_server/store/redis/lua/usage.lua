#!lua flags=no-writes
-- Gives the number of one shard's records, and the bytes of its records, its rooms and its spares.

local now, totals = redis.call('TIME')[1] * 1000, { records = 0, bytes = 0, rooms = 0, spare = 0 }
local fields = redis.call('HGETALL', KEYS[1])
for i = 1, #fields, 2 do
  local kind, expiry = string.match(fields[i], '^(%a+):(%d+)$')
  if totals[kind] and tonumber(expiry) > now then
    totals[kind] = totals[kind] + fields[i + 1]
  end
end
return { totals.records, totals.bytes, totals.rooms, totals.spare }
