-- Goes before the scripts that change rooms, after clock.lua.

if surprised then
  return redis.error_reply('LATE the call came too late, or the clock has jumped')
end

-- An update as JSON. `body` is its further fields, each with a comma before it.
local function update(code, after, version, body)
  return string.format('{"code":"%s","after":%.0f,"version":%.0f', code, after, version) .. body .. '}'
end

-- Adds an update to what `publish` will send to each of a room's other nodes.
local outbox = {}
local function address(nodes, text)
  for other in string.gmatch(nodes, '%S+') do
    if other ~= node then
      outbox[other] = outbox[other] or {}
      table.insert(outbox[other], text)
    end
  end
end

local function publish()
  for other, updates in pairs(outbox) do
    redis.call('PUBLISH', ARGV[2] .. other, table.concat(updates, '\n'))
  end
end

