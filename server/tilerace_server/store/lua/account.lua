-- Goes before the scripts that add a record to its shard's usage.
-- Records expire unseen, so their bytes are added up by when they expire, rounded up to a sixth of
-- their life or a day. usage.lua drops the sums whose time has passed.

local function account(record, usage, bytes, kept)
  local grain = math.min(math.floor(kept / 6) + 1, 86400000)
  local wall = redis.call('TIME')
  local left = math.ceil((wall[1] * 1000 + wall[2] / 1000 + kept) / grain) * grain
  local expiry = string.format('%.0f', left)
  redis.call('HSET', record, 'bytes', bytes, 'expiry', expiry)
  redis.call('HINCRBY', usage, 'bytes:' .. expiry, bytes)
  redis.call('HINCRBY', usage, 'records:' .. expiry, 1)
  if redis.call('PEXPIRETIME', usage) < left then
    redis.call('PEXPIREAT', usage, expiry)
  end
end

