"""Finds the programs that tests and benchmarks drive, and says how to get one that is missing."""

import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PINNED_CADDY = re.findall(r"image: caddy:([\d.]+)", (ROOT / "docker-compose.yml").read_text())[0]

_FROM_CONDA = "put it on PATH, or install micromamba so that scripts/test --all can fetch it"
_FROM_DEBIAN = "it is in Debian's package {}, which scripts/test --all installs there"

# The quick suite leaves out any test that asks for one of these, as if it were marked `full`.
# Not every system has a package for them, so other runs leave it out where one is missing.
_OPTIONAL = {
    "caddy": f"Caddy {PINNED_CADDY}: {_FROM_CONDA}",
    "docker-compose": f"Docker Compose 2.24 or newer, as docker-compose: {_FROM_CONDA}",
    "geckodriver": f"geckodriver: {_FROM_CONDA}",
    "k6": f"k6: {_FROM_CONDA}",
    "prometheus": f"Prometheus: {_FROM_CONDA}",
    "openssl": f"OpenSSL: {_FROM_DEBIAN.format('openssl')}",
    "firefox-esr": "Firefox: put firefox or firefox-esr on PATH",
    "WebKitWebDriver": f"WebKitWebDriver: {_FROM_DEBIAN.format('webkit2gtk-driver')}",
    "xvfb-run": f"xvfb-run: {_FROM_DEBIAN.format('xvfb')}",
    "dbus-run-session": f"dbus-run-session: {_FROM_DEBIAN.format('dbus-daemon')}",
    "xdotool": f"xdotool: {_FROM_DEBIAN.format('xdotool')}",
}

# What a version that will do prints. The systems' own packages are often too old.
_VERSIONS = {
    "caddy": (["version"], rf"v?{re.escape(PINNED_CADDY)}\b"),
    "docker-compose": (["version", "--short"], r"(?!v?(1|2\.(1?\d|2[0-3]))\.)"),
}


def program(*names: str, any_version: bool = False) -> str:
    """Gives the path of the first of these that is on PATH.

    If none is, the test fails. It is only skipped if the program is optional and CI is not true.
    """
    __tracebackhide__ = True  # so that the summary names the test that was left out
    if names[0] in _OPTIONAL and os.environ.get("SUITE") == "quick":
        pytest.skip(f"Needs {names[0]}, so only scripts/test --all runs it")
    for path in filter(None, map(shutil.which, names)):
        if any_version or _will_do(names[0], path):
            return path
    if names[0] not in _OPTIONAL:
        pytest.fail(f"{names[0]} is not on PATH. scripts/test installs it.", pytrace=False)
    if os.environ.get("CI") == "true":
        pytest.fail(f"With CI=true no test is left out. Needs {_OPTIONAL[names[0]]}", pytrace=False)
    pytest.skip(f"Needs {_OPTIONAL[names[0]]}")


@cache
def _will_do(name: str, path: str) -> bool:
    if name not in _VERSIONS:
        return True
    arguments, pattern = _VERSIONS[name]
    return bool(re.match(pattern, subprocess.check_output([path, *arguments], text=True)))
