# Sourced by the other scripts, with $root set to the checkout.

# Makes .venv and installs the project in it, unless that is already done for these files.
# The argument is the extras to add, such as "[test]".
install_project() {
  local extras=${1:-} venv=$root/.venv wanted python
  local stamp=$venv/installed$extras
  wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
  [[ -f $stamp && $(<"$stamp") == "$wanted" && -x $venv/bin/python ]] && return

  if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
    for python in python3 python3.14 python3.13 python3.12 python3.11 ""; do
      "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
    done
    [[ $python ]] || fail "Tilerace needs Python 3.11 or newer, and none is on PATH."
    "$python" -m venv --clear "$venv" >/dev/null ||
      fail "Python cannot make a virtual environment. On Debian or Ubuntu, install python3-venv."
  fi
  echo "Installing into $venv ..." >&2
  (cd "$root" && "$venv/bin/python" -m pip install --disable-pip-version-check \
    --constraint constraints.txt --editable ".$extras") >"$venv/install.log" 2>&1 ||
    fail "$(tail -n 20 "$venv/install.log")"$'\n'"The installation failed. See $venv/install.log."
  echo "$wanted" >"$stamp"
}

fail() {
  echo "$1" >&2
  exit 1
}
