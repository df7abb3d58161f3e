-- This replaces the line `--#include count` in the scripts that add, change or delete a room or a
-- record. They expire unseen, so `usage` adds up their bytes by when they expire, rounded up to a
-- sixth of their life or a day. `spares` lists those that can make way when storage is short.

local function add_to_usage(usage, expiry, is_record, size, spare, sign)
  redis.call('HINCRBY', usage, (is_record and 'bytes:' or 'rooms:') .. expiry, sign * size)
  if is_record then
    redis.call('HINCRBY', usage, 'records:' .. expiry, sign)
  end
  if spare then
    redis.call('HINCRBY', usage, 'spare:' .. expiry, sign * size)
  end
end

-- Gives the bytes that the hash was counted with.
local function uncount(hash, usage, spares)
  local size, expiry, spare = unpack(redis.call('HMGET', hash, 'bytes', 'expiry', 'spare'))
  local is_record = redis.call('HEXISTS', hash, 'head') == 1
  if expiry and redis.call('HEXISTS', usage, (is_record and 'bytes:' or 'rooms:') .. expiry) == 1 then
    add_to_usage(usage, expiry, is_record, size, spare == '1', -1)
  end
  redis.call('ZREM', spares, hash)
  return tonumber(size) or 0
end

-- The hash must have its expiry. A room has no `size`, and is measured. `spare` is '' for what is
-- people's, 'later' for a room that will make way once it is idle, and 'now'.
local function count(hash, usage, spares, spare, size)
  local is_record, unix_now = size ~= nil, redis.call('TIME')[1] * 1000
  if not is_record then
    size = 300
    for _, field in ipairs(redis.call('HKEYS', hash)) do
      size = size + #field + redis.call('HSTRLEN', hash, field)
    end
  end
  local expires = redis.call('PEXPIRETIME', hash)
  local grain = math.min(math.floor(redis.call('PTTL', hash) / 6000) * 1000 + 1000, 86400000)
  local expiry = string.format('%.0f', math.ceil(expires / grain) * grain)
  local function keep_until_expiry(key)
    if redis.call('PEXPIRETIME', key) < tonumber(expiry) then
      redis.call('PEXPIREAT', key, expiry)
    end
  end

  if redis.call('HEXISTS', usage, (is_record and 'bytes:' or 'rooms:') .. expiry) == 0 then
    for _, sum in ipairs(redis.call('HKEYS', usage)) do
      if (tonumber(string.match(sum, ':(%d+)$')) or 0) < unix_now then
        redis.call('HDEL', usage, sum)
      end
    end
  end
  redis.call('HSET', hash, 'bytes', size, 'expiry', expiry, 'spare', spare == '' and 0 or 1)
  add_to_usage(usage, expiry, is_record, size, spare ~= '', 1)
  keep_until_expiry(usage)
  if spare == 'now' then
    redis.call('ZREMRANGEBYSCORE', spares, 0, unix_now)
    redis.call('ZADD', spares, expires, hash)
    keep_until_expiry(spares)
  end
end
