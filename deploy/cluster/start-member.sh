#!/bin/sh
# Starts the cluster's member named $MEMBER, in its data folder. The arguments are Redis's.
#
# Redis remembers the other members by address, and Docker hands out addresses anew at each start.
# With the old ones, members would never find each other, or would copy the wrong master. So this
# looks them all up by name, and corrects Redis's nodes.conf first.
set -eu

port=${REDIS_PORT:-6379}

address_of() { getent hosts "$1" | awk '{ print $1; exit }'; }

if [ -f nodes.conf ]; then
  patience=10
  # A line's second field is "address:port@bus-port,name", and may go on after another comma.
  for name in $(awk '{ split($2, parts, ","); print parts[2] }' nodes.conf); do
    while address=$(address_of "$name") && [ -z "$address" ] && [ $((patience -= 1)) -ge 0 ]; do
      sleep 1
    done
    place=$address:$port@$((port + 10000))
    # One that is not running gets a port that leads nowhere. It tells its address when it starts.
    [ -n "$address" ] || place=127.0.0.1:0@0
    sed -i "/,$name[, ]/ { s/ [^,]*,/ $place,/; s/,noaddr / /; }" nodes.conf
  done
fi

# The image's own script gives up root.
exec docker-entrypoint.sh redis-server "$@" \
  --cluster-announce-hostname "$MEMBER" --cluster-announce-ip "$(address_of "$MEMBER")"
