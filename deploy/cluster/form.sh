#!/bin/sh
# Joins redis-1 to redis-6 into a cluster, and waits until it serves. It does only what is not yet
# done, so it runs at every `docker compose up`.
set -eu

members="1 2 3 4 5 6"
port=${REDIS_PORT:-6379}
deadline=$(($(date +%s) + 120))

address_of() { getent hosts "redis-$1" | awk '{ print $1; exit }'; }

ask() {
  host=$(address_of "$1")
  shift
  redis-cli -h "$host" -p "$port" "$@" | tr -d '\r'
}

wait_until() {
  until "$@"; do
    if [ "$(date +%s)" -ge "$deadline" ]; then
      echo "The cluster did not form. Still waiting for: $*" >&2
      exit 1
    fi
    sleep 0.2
  done
}

is_new() { ask "$1" cluster info | grep -qx cluster_known_nodes:1; }

# Whether it is a master with no slots, which is what a new member is.
is_idle() { ask "$1" cluster nodes | grep -q 'myself,master.*connected$'; }

# Members 1 and 4 hold the same slots, as do 2 and 5, and 3 and 6. Either may be the master.
partner_of() { echo $((($1 + 2) % 6 + 1)); }

claim() {
  if is_new "$1" && is_new "$(partner_of "$1")" && is_idle "$1"; then
    ask "$1" cluster set-config-epoch "$1"
    ask "$1" cluster addslotsrange "$2" "$3"
  fi >/dev/null
}

has_a_role() {
  is_idle "$1" || return 0
  ask "$1" cluster replicate "$(ask "$(partner_of "$1")" cluster myid)" | grep -qx OK
}

serves() {
  ask "$1" cluster info | grep -qx cluster_slots_ok:16384 &&
    ask "$1" cluster info | grep -qx cluster_state:ok &&
    ! ask "$1" info replication | grep -qx master_link_status:down
}

# Tilerace's keys have 16 hash tags. These ranges get 5, 5 and 6, where equal ones get 4, 6 and 6.
claim 1 0 5780
claim 2 5781 11297
claim 3 11298 16383

for member in $members; do
  for other in $members; do
    [ "$other" -le "$member" ] || ask "$member" cluster meet "$(address_of "$other")" "$port"
  done
done >/dev/null
for member in $members; do wait_until has_a_role "$member"; done
for member in $members; do wait_until serves "$member"; done
echo "The cluster is ready."
