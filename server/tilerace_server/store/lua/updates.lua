-- Goes before the scripts that change rooms, after clock.lua.

if surprised or new_master then
  return redis.error_reply('LATE the call came too late, or the clock has changed')
end

-- Versions are kept as text, since turning a number into text is slow.
local now_text = string.format('%.0f', now)
local function next_version(after)
  return tonumber(after) < now and now_text or string.format('%.0f', after + 1)
end

-- An update as JSON. `body` is its further fields, each with a comma before it.
local function update(code, after, version, body)
  return '{"code":"' .. code .. '","after":' .. after .. ',"version":' .. version .. body .. '}'
end

-- Adds an update to what will be published to each of a room's other nodes.
local outbox = {}
local function address(nodes, text)
  if nodes == node then
    return
  end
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

