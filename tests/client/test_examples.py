"""The clients in other languages, each run as its reader would run it."""

import asyncio
import json
import re
import subprocess

import pytest

from harness.processes import ROOT
from harness.programs import program


async def run(*command):
    done = await asyncio.to_thread(
        subprocess.run, command, cwd=ROOT, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.full
async def test_the_k6_script_finishes_a_race_for_each_user_and_times_each_move(node, tmp_path):
    offline = ["--no-usage-report", "--address="]
    settings = ["--env", f"URL=ws{node.url[4:]}ws", "--env", "TPS=50", "--vus=2", "--iterations=2"]
    summary = ["--summary-trend-stats=count", "--summary-export", tmp_path / "summary.json"]
    await run(program("k6"), "run", *offline, *settings, *summary, "examples/k6.js")
    metrics = json.loads((tmp_path / "summary.json").read_text())["metrics"]
    assert (metrics["checks"]["passes"], metrics["move_shown"]["count"]) == (2, 24)


async def test_the_typescript_client_finishes_a_race(node, tmp_path):
    # Node 20 runs no TypeScript, and has its WebSocket behind a flag.
    await run(ROOT / "node_modules/.bin/tsc", "--project", "examples", "--outDir", tmp_path)
    script = (tmp_path / "race.js").rename(tmp_path / "race.mjs")
    output = await run(program("node"), "--experimental-websocket", script, f"ws{node.url[4:]}ws")
    assert re.fullmatch(r"Place 1, with \d+ steps in \d+ ms\.\n", output)
