# Sourced by the other scripts, with $root set to the checkout: installs the programs they drive.

PATH=$root/.tools/bin:$PATH:$root/.tools/fallback
# Where macOS and Docker keep programs off PATH.
PATH=$PATH:/Applications/Chromium.app/Contents/MacOS:/Applications/Firefox.app/Contents/MacOS
PATH=$PATH:/usr/libexec/docker/cli-plugins

# Whether any of these programs is on PATH.
have() {
  local name
  for name; do command -v "$name" >/dev/null && return; done
  return 1
}

as_root() { if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi; }

# Takes Debian's names for packages.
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

have_conda() { have micromamba mamba conda; }

# The first argument is the folder to install in.
from_conda_forge() {
  local prefix=$1 conda
  shift
  conda=$(command -v micromamba || command -v mamba || command -v conda)
  echo "Installing $* ..." >&2
  # This makes it an environment. `create` would refuse a folder that holds anything else.
  mkdir -p "$prefix/conda-meta" && touch "$prefix/conda-meta/history"
  "$conda" install --quiet --yes --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" >/dev/null
}

from_npm() { npm install --no-package-lock --no-audit --no-fund --loglevel=error >/dev/null; }

# No run is worth having without these, so a failure here ends it.
install_required_tools() {
  local missing=()
  have redis-server valkey-server || missing+=(redis-server)
  have chromium chromium-browser google-chrome || missing+=(chromium)
  have npm || missing+=(npm)
  ((${#missing[@]} == 0)) || from_system "${missing[@]}"
  # The same engine without the browser's own windows, which are much of a test's CPU time.
  if have apt-get && ! have chromium-headless-shell; then
    from_system chromium-headless-shell || true
  fi
  from_npm
}

# A failure here does not end the run. The tests name what they then have to leave out.
install_optional_tools() {
  have openssl || from_system openssl || true
  have git || from_system git || true
  if have apt-get; then
    install_webkit || true
    # Debian has no package of Firefox's driver.
    if have geckodriver || have_conda; then
      have firefox-esr firefox || from_system firefox-esr || true
    fi
  fi
  if have_conda; then
    install_conda_tools || true
  elif ! have caddy; then
    install_system_caddy || true
  fi
}

install_webkit() {
  local missing=()
  have WebKitWebDriver || missing+=(webkit2gtk-driver)
  have xvfb-run || missing+=(xvfb)
  have xauth || missing+=(xauth)
  have xdotool || missing+=(xdotool)
  have dbus-run-session || missing+=(dbus-daemon)
  ((${#missing[@]} == 0)) || from_system "${missing[@]}"
}

install_conda_tools() {
  local missing=() caddy name
  caddy=$(sed -n 's/.*image: caddy:\([0-9.]*\).*/\1/p' "$root/docker-compose.yml")
  [[ $(caddy version 2>/dev/null) == *"$caddy"* ]] || missing+=("caddy=$caddy")
  [[ $(docker-compose version --short 2>/dev/null || echo 1.) != 1.* ]] || missing+=(docker-compose)
  for name in geckodriver k6 prometheus; do have "$name" || missing+=("$name"); done
  ((${#missing[@]} == 0)) || from_conda_forge "$root/.tools" "${missing[@]}"
}

# It is too old for the shipped Caddyfile, but will do as a plain proxy. The package is only
# unpacked, since installing it would start a web server on port 80.
install_system_caddy() (
  have apt-get || return
  echo "Unpacking the system's Caddy ..." >&2
  mkdir -p "$root/.tools/fallback" && cd "$root/.tools/fallback" &&
    apt-get download -qq -o APT::Sandbox::User="$(id -un)" caddy &&
    dpkg --fsys-tarfile caddy_*.deb | tar --extract --strip-components 3 ./usr/bin/caddy &&
    rm caddy_*.deb
)
