import json

import pytest

from harness.processes import ROOT
from harness.relay import Relay
from tests.support.commands import run

SAME_PLAN = ["--racers", "4", "--size", "3", "--tps", "40", "--ramp", "0", "--seconds", "2"]


@pytest.mark.parametrize("release", ["format-1", "format-2", "format-3"])
async def test_a_releases_report_serves_as_a_baseline(node, release):
    old = ROOT / "tests/fixtures" / release / "load-report.json"
    async with Relay(node.port) as relay:
        relay.delay = 0.01 + json.loads(old.read_bytes())["latency"]["p99"] / 1000
        code, output, _ = await run("load", relay.url, *SAME_PLAN, "--baseline", old, "--json", "-")
    assert (code, json.loads(output)["baseline"]["changes"][0]["regressed"]) == (1, True)
