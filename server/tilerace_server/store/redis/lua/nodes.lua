#!lua flags=no-writes
-- Gives the nodes that each of these rooms lists, a room to a line.

local lines = {}
for i, room in ipairs(KEYS) do
  local nodes = redis.pcall('HGET', room, 'nodes')
  lines[i] = type(nodes) == 'string' and nodes or ''
end
return table.concat(lines, '\n')
