-- This replaces the line `--#include count` in the scripts that add a record.

-- Adds a record to its shard's usage. Records expire unseen, so their bytes are added up by when
-- they expire, rounded up to a sixth of their life or a day. `bots` is given only for a record that
-- has only bots in it, and is the list of those that may make way.
local function count_record(record, usage, bots, size, kept)
  local unix_now, grain = redis.call('TIME')[1] * 1000, math.min(math.floor(kept / 6) + 1, 86400000)
  local expiry = string.format('%.0f', math.ceil((unix_now + 1000 + kept) / grain) * grain)
  local function keep_until_expiry(key)
    if redis.call('PEXPIRETIME', key) < tonumber(expiry) then
      redis.call('PEXPIREAT', key, expiry)
    end
  end

  redis.call('HSET', record, 'bytes', size, 'expiry', expiry)
  redis.call('HINCRBY', usage, 'bytes:' .. expiry, size)
  if redis.call('HINCRBY', usage, 'records:' .. expiry, 1) == 1 then
    for _, sum in ipairs(redis.call('HKEYS', usage)) do
      if (tonumber(string.match(sum, ':(%d+)$')) or 0) < unix_now then
        redis.call('HDEL', usage, sum)
      end
    end
  end
  keep_until_expiry(usage)
  if bots then
    redis.call('HSET', record, 'bots', 1)
    redis.call('HINCRBY', usage, 'bots:' .. expiry, size)
    redis.call('ZREMRANGEBYSCORE', bots, 0, unix_now)
    redis.call('ZADD', bots, redis.call('PEXPIRETIME', record), record)
    keep_until_expiry(bots)
  end
end
