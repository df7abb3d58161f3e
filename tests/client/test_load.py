"""`tilerace load` on real servers. test_scenarios.py has scripts, and test_verdict.py the sums."""

import asyncio
import json
import os
import resource
import signal
import sys
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest

from harness.processes import ROOT, TILERACE, Process, free_port, tilerace
from harness.waiting import eventually
from tests.support import in_process

SMALL = ["--racers", "4", "--size", "3", "--tps", "40", "--ramp", "0"]


async def load(*args, meanwhile=None):
    """Runs the command while `meanwhile` runs. Gives its exit code, its words and its report."""
    process = await asyncio.create_subprocess_exec(
        *TILERACE, "load", *SMALL, "--seconds", "2", "--json", "-", *args,
        stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE, start_new_session=True,
    )  # fmt: skip
    if meanwhile:
        await meanwhile(process)
    report, output = await process.communicate()
    assert b"Traceback" not in output, output.decode()
    return process.returncode, output.decode(), json.loads(report or "null")


def stored(site):
    return sum(node.services.metrics.moves._value.get() for node in site.nodes)


async def moving(site):
    before = stored(site)
    await eventually(lambda: stored(site) > before + 100)


def failed(report):
    return [id for id, check in report["checks_by_id"].items() if check["failed"]]


async def test_real_races_over_two_nodes_with_drops_and_illegal_moves(start_site, redis, tmp_path):
    site = await start_site(2, redis=redis.url)
    flags = (
        "--racers 10 --room-size 4 --watchers 1 --processes 2 --drop 0.3 --illegal 0.3 --seconds 4"
        " --threshold counts.drops>0 --threshold errors.unavailable<=0"
    )
    code, output, report = await load(*site.urls, *flags.split(), "--html", tmp_path / "r.html")
    assert (code, report["failures"], report["errors"]) == (0, {}, {})
    counts, checks = report["counts"], report["checks_by_id"]
    assert counts["races_finished"] > 3, "each room has had a rematch"
    assert counts["drops"] == counts["resumes"] > 0
    assert report["joins"]["count"] == 13
    assert report["timers"]["start"]["count"] >= counts["races_finished"]
    assert 0 < report["latency"]["p50"] <= report["latency"]["p99"] <= report["latency"]["max"]
    assert 0 <= stored(site) - counts["moves"] <= 2 * 10 * 31, "but for the last boards' rest"
    assert output.endswith("All checks passed.\n")
    assert checks["places"] == {
        "rule": "places are 1, 2, 3…",
        "checked": counts["races_checked"],
        "failed": 0,
    }
    assert checks["illegal_refused"]["checked"] == counts["illegal_moves_refused"] > 0
    assert checks["counts.drops>0"]["checked"] == 1
    assert "max_p99" not in checks, "nobody asked for that check"
    assert datetime.now(UTC) - datetime.fromisoformat(report["date"]) < timedelta(minutes=5)
    assert [report["versions"]["tool"]] == report["versions"]["server"] == [version("tilerace")]
    page = (tmp_path / "r.html").read_text()
    assert (page.count("<polyline"), "src=" in page, "href=" in page) == (3, False, False)
    assert max(redis.run("TTL", key) for key in redis.run("KEYS", "*:record:*")) <= 3600


@pytest.mark.parametrize(
    ("send", "how"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
    ids=["Ctrl-C", "SIGTERM to the first process"],
)
async def test_a_test_that_is_stopped_says_so_first_keeps_its_figures_and_fails(node, send, how):
    async def interrupt(process):
        await moving(node)
        send(process.pid, how)

    code, output, report = await load(node.url, "--seconds", "600", meanwhile=interrupt)
    assert (code, report["interrupted"], failed(report)) == (1, True, ["ran_to_the_end"])
    assert output.index("INCOMPLETE: this test was cut short.") < output.index("4 racers")
    assert "All checks passed" not in output
    assert report["latency"]["count"] > 0 < report["measured_s"] < 600


async def test_a_second_ctrl_c_does_not_wait_for_a_script_that_blocks(node, tmp_path):
    async def interrupt(process):
        await eventually((tmp_path / "blocked").exists)
        for how in (signal.SIGINT, signal.SIGTERM):  # two of one kind could arrive as one
            process.send_signal(how)

    block = f"open({str(tmp_path / 'blocked')!r}, 'w'), time.sleep(600)"
    (tmp_path / "s.py").write_text(f"import time\nasync def scenario(test): {block}")
    code, _, report = await load(node.url, "--script", tmp_path / "s.py", meanwhile=interrupt)
    assert (code, failed(report)) == (1, ["ran_to_the_end"])


async def test_a_killed_worker_is_named_and_the_figures_are_kept(node):
    async def kill_one(process):
        await moving(node)
        children = psutil.Process(process.pid).children()
        killed.append(next(each for each in children if "spawn_main" in str(each.cmdline())))
        killed[0].kill()

    killed, flags = [], ["--room-size", "2", "--processes", "2", "--seconds", "600"]
    code, output, report = await load(node.url, *flags, meanwhile=kill_one)
    assert (code, failed(report), report["latency"]["count"] > 0) == (1, ["no_worker_lost"], True)
    assert f"a worker was lost: process {killed[0].pid} was killed by signal 9" in output


@pytest.mark.full
async def test_two_dask_workers_run_a_script_to_one_report_and_what_dies_is_missed(node, tmp_path):
    def dask(*command, port):
        flags = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *command, *flags]
        return Process(command, port, tmp_path / f"{port}.log", cwd=tmp_path)

    port, *ports = (free_port() for _ in range(3))
    address = f"tcp://127.0.0.1:{port}"
    flags = [node.url, "--dask", address, "--room-size", "2"]
    processes = [
        dask("scheduler", "--port", port, port=port),
        *(dask("worker", address, "--no-nanny", "--worker-port", p, port=p) for p in ports),
    ]
    with ExitStack() as stack:
        await asyncio.gather(*(asyncio.to_thread(stack.enter_context, p) for p in processes))
        await eventually(lambda: all("Registered to" in each.output for each in processes[1:]))

        code, output, report = await load(*flags, "--script", ROOT / "examples/dropouts.py")
        assert (code, report["plan"]["processes"], report["joins"]["count"]) == (0, 2, 4), output
        assert report["checks_by_id"]["keeps_the_seat"]["checked"] >= 2

        (scripts := tmp_path / "scripts").mkdir()  # where the workers do not look
        source = "import mybot\nasync def scenario(test): mybot.think()"
        (scripts / "mine.py").write_text(source)
        for edition in ("first", "second"):
            (scripts / "mybot.py").write_text(f"def think(): raise ValueError('{edition}')")
            _, output, _ = await load(*flags, "--script", scripts / "mine.py")
            assert output.count(f"mybot.py, line 1: ValueError: {edition}") == 1

        for victim, cause in (
            (processes[1], f"{ports[0]} left the cluster"),
            (processes[0], f"{ports[1]} is out of reach, as is the scheduler"),
        ):

            async def kill(_, victim=victim):
                await moving(node)
                victim.kill()

            code, output, report = await load(*flags, "--seconds", "600", meanwhile=kill)
            assert (code, failed(report)) == (1, ["no_worker_lost"])
            assert report["latency"]["count"] > 0
            assert f"a worker was lost: Dask's tcp://127.0.0.1:{cause}" in output
            assert "distributed" not in output, "Dask's own log adds nothing"


async def test_an_error_in_a_script_names_its_line_once_however_many_rooms_meet_it(tmp_path):
    script = tmp_path / "broken.py"
    script.write_text(
        "async def scenario(test):\n    os.system('echo hi')\n    test.sise\nimport os"
    )
    flags = ["--script", script, "--room-size", "1", "--processes", "2"]
    code, output, report = await load(f"127.0.0.1:{free_port()}", *flags)
    assert (code, failed(report)) == (1, ["no_script_error"])
    assert output.count("broken.py, line 3: AttributeError") == 1


@pytest.mark.limits(max_sockets=10)
async def test_a_search_finds_the_most_racers_that_a_server_lets_in(node, tmp_path):
    flags = ["--racers", "8", "--room-size", "4", "--max-p99", "5000"]
    page = tmp_path / "report.html"
    code, output, report = await load(node.url, "--find-capacity", *flags, "--html", page)
    assert [trial["plan"]["racers"] for trial in report["trials"]] == [8, 16, 12]
    assert (code, report["racers_held"], "1013" in report["limit_reason"]) == (0, 8, True)
    assert "Held 8 racers with p99 within 5000 ms." in output
    assert "Held 8 racers" in page.read_text()
    assert page.read_text().count("<circle") >= 2


def test_a_file_limit_that_cannot_be_raised_is_explained_and_no_report_is_left(tmp_path):
    def lower():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    flags = ["--racers", "1000", "--json", tmp_path / "report.json"]
    code, _, errors = tilerace("load", f"127.0.0.1:{free_port()}", *flags, preexec_fn=lower)
    assert (code, "ulimit -n 1100" in errors, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--max-regression 0", "needs a --baseline"),
        ("--max-regression 20", "needs a --baseline"),
        ("--baseline old --json old", "--json and --baseline"),
        ("--baseline old --html folder/../old", "--html and --baseline"),
        ("--baseline old --json soft", "--json and --baseline"),
        ("--baseline hard --json old", "--json and --baseline"),
        ("--script old --json hard", "--json and --script"),
        ("--json new --html folder/../new", "--json and --html"),
        ("--json - --html -", "--json and --html"),
    ],
)
def test_load_refuses_to_compare_with_nothing_or_to_overwrite_its_own_files(
    tmp_path, monkeypatch, flags, cause
):
    monkeypatch.chdir(tmp_path)
    Path("folder").mkdir()
    Path("old").write_text("kept")
    Path("soft").symlink_to("old")
    Path("hard").hardlink_to("old")
    code, _, errors = in_process.tilerace("load", f"127.0.0.1:{free_port()}", *flags.split())
    assert (code, cause in errors, Path("old").read_text()) == (2, True, "kept")
