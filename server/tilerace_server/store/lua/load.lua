-- Reads a room and its log at one moment.

local held = redis.call('HMGET', KEYS[1], 'version', 'revision', 'state')
return held[1] and { held[1], held[2], held[3], redis.call('GET', KEYS[2]) or '' }
