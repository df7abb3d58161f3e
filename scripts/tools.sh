# Sourced by scripts/test, with $root set to the checkout: the programs that the tests drive.

PATH=$root/.tools/bin:$PATH:/Applications/Chromium.app/Contents/MacOS

have() { command -v "$1" >/dev/null; }

as_root() { if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi; }

from_system() {
  echo "Installing $* ..." >&2
  if have apt-get; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --yes --no-install-recommends "$@" >/dev/null
  elif have dnf; then
    as_root dnf install --quiet --assumeyes "${@/redis-server/redis}"
  elif have brew; then
    set -- "${@/redis-server/redis}"
    brew install "${@/npm/node}"
  else
    fail "Install these with your package manager, then run this again: $*"
  fi
}

from_conda_forge() {
  local conda action=create
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "The tests need $* from conda-forge. Install micromamba, or put those on PATH."
  echo "Installing $* ..." >&2
  [[ -d $root/.tools/conda-meta ]] && action=install
  "$conda" "$action" --quiet --yes --prefix "$root/.tools" \
    --override-channels --channel conda-forge "$@" >/dev/null
}

install_tools() {
  local system=() forge=() caddy
  have redis-server || have valkey-server || system+=(redis-server)
  have chromium || have chromium-browser || have google-chrome || system+=(chromium)
  have npm || system+=(npm)
  have openssl || system+=(openssl)
  have git || system+=(git)
  ((${#system[@]} == 0)) || from_system "${system[@]}"

  caddy=$(sed -n 's/.*image: caddy:\([0-9.]*\).*/\1/p' "$root/docker-compose.yml")
  [[ $(caddy version 2>/dev/null) == *"$caddy"* ]] || forge+=("caddy=$caddy")
  have docker-compose || forge+=(docker-compose)
  ((${#forge[@]} == 0)) || from_conda_forge "${forge[@]}"

  npm install --no-package-lock --no-audit --no-fund --loglevel=error >/dev/null
}
