#!lua flags=no-writes
-- Reads a room at one moment, with the latest run of each seat that has moved, one a line.

local held = redis.call('HMGET', KEYS[1], 'version', 'revision', 'state')
if not held[1] then
  return false
end
local lanes = {}
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
  if string.find(field, '^lane:') then
    table.insert(lanes, redis.call('HGET', KEYS[1], field))
  end
end
return { held[1], held[2], held[3], table.concat(lanes, '\n') }
