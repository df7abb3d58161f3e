#!lua
-- Goes before every script. The line above makes Redis refuse a script whole when it is out of
-- memory, rather than stop it halfway. ARGV[1] is the calling node, ARGV[2] the channels' prefix.

local node, channel = ARGV[1], ARGV[2]
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- An update as JSON. `body` is its further fields, each with a comma before it.
local function update(code, after, version, body)
  return string.format('{"code":"%s","after":%.0f,"version":%.0f%s}', code, after, version, body)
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
    redis.call('PUBLISH', channel .. other, table.concat(updates, '\n'))
  end
end
