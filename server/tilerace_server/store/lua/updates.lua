-- Goes before the scripts that change rooms, after clock.lua.

if surprised or new_master then
  return redis.error_reply('LATE the call came too late, or the clock has changed')
end

-- An update as JSON. `body` is its further fields, each with a comma before it.
local function update(code, after, version, body)
  return string.format('{"code":"%s","after":%.0f,"version":%.0f', code, after, version) .. body .. '}'
end

-- Adds an update to what will be published to each of a room's other nodes.
local outbox = {}
local function address(nodes, text)
  for other in string.gmatch(nodes, '%S+') do
    if other ~= node then
      outbox[other] = outbox[other] or {}
      table.insert(outbox[other], text)
    end
  end
end

-- Gives the script's reply. If replicas must confirm the write first, the node is left to publish.
local function reply_and_publish(updates)
  local reply, channels, command = { updates }, unpack(publishing)
  for other, texts in pairs(outbox) do
    if command then
      redis.call(command, channels .. other, table.concat(texts, '\n'))
    else
      table.insert(reply, { channels .. other, table.concat(texts, '\n') })
    end
  end
  return reply
end

