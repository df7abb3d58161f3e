import json

import pytest

from harness.processes import ROOT
from tests.support.commands import run

SAME_PLAN = ["--racers", "4", "--size", "3", "--tps", "40", "--ramp", "0", "--seconds", "2"]


@pytest.mark.parametrize("release", ["format-1", "format-2", "format-3"])
async def test_a_releases_report_serves_as_a_baseline(node, release, tmp_path):
    stored = json.loads((ROOT / "tests/fixtures" / release / "load-report.json").read_bytes())
    stored["moves_per_s"] = 1000  # which four racers at 40 a second cannot reach
    (old := tmp_path / "old.json").write_text(json.dumps(stored))
    code, output, _ = await run("load", node.url, *SAME_PLAN, "--baseline", old, "--json", "-")
    p99, rate, *_ = json.loads(output)["baseline"]["changes"]
    assert p99["before"] == stored["latency"]["p99"]
    assert (code, rate["before"], rate["regressed"]) == (1, 1000, True)
