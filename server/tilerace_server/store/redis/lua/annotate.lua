#!lua
-- Adds a field to a record. One that has expired must not come back as a key with no TTL.

if redis.call('EXISTS', KEYS[1]) == 1 then
  redis.call('HSETNX', KEYS[1], ARGV[1], ARGV[2])
end
