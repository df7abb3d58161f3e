#!/bin/sh
# Starts Caddy, with the two values that password.caddy needs and Caddy cannot work out itself.
set -eu

if [ -n "${SITE_PASSWORD:-}" ]; then
  # Basic credentials are "user:password" in base64, and any user name will do. Base64 takes three
  # bytes at a time, so they have one of three endings, by the name's length. `cut` drops the
  # characters that depend on the name.
  ending() { printf '%s:%s' "$1" "$SITE_PASSWORD" | base64 | tr -d '\n' | cut -c "$2"-; }
  PASSWORD_ENDINGS="$(ending '' 1) $(ending x 3) $(ending xx 4)"
  PASSWORD_COOKIE=$(printf 'tilerace:%s' "$SITE_PASSWORD" | sha256sum | cut -c 1-64)
  export PASSWORD_ENDINGS PASSWORD_COOKIE
fi

cd "$(dirname "$0")"
exec caddy run --adapter caddyfile --config Caddyfile
