"""Scenarios on real servers, with the worker in the test's own process."""

import asyncio
import contextlib
import re
import sys
from dataclasses import replace
from textwrap import dedent, indent

import pytest

from harness.processes import ROOT, free_port
from harness.relay import Relay
from harness.waiting import eventually
from tilerace import InputError
from tilerace.messages import Row
from tilerace_load import bundle, scenario, summary, worker
from tilerace_load.plan import Plan, Script
from tilerace_load.report import Versions
from tilerace_load.totals import Totals
from tilerace_server.node.room import audience
from tilerace_server.node.room.moves import MoveBuffer
from tilerace_server.rules.refusal import Refusal

SECONDS = 3  # in which every client gets in and a race begins, on a busy machine too
PLAN = Plan((), 4, 4, "3x3", 40, 0, SECONDS, 0, 1, 0, 0, None)
PAIR = """import asyncio
async def scenario(test):
    async with test.create("A", {"countdown_s": 0}) as a, test.join(a.invitation, "B") as b:
"""


async def run(url, script=None, **changes):
    plan = replace(PLAN, urls=(url,), script=script, **changes)
    totals = Totals(plan, Versions("", "", "", None))

    def ask(news):
        news.cpu_s = 0  # the server is in this process too
        totals.add(0, news)
        return True

    await worker.play(plan, 0, script.scenario() if script else scenario.built_in, ask)
    return totals.report(None)


def in_a_pair(body):
    """A script in whose line 4 the body begins, with the host `a` and the guest `b`."""
    return Script("mine.py", PAIR + indent(dedent(body).strip(), 8 * " "))


@pytest.mark.parametrize(
    ("name", "check", "timer", "clients"),
    [
        ("classroom", "match_has_a_champion", "round", 5),
        ("school", "try_is_in_its_table", "table", 9),
        ("dropouts", "still_finishes", "resume", 2),
        ("crowd", "watcher_sees_the_solved_board", "results_reach_the_crowd", 12),
    ],
)
async def test_each_example_passes(node, name, check, timer, clients):
    script = Script.read(ROOT / "examples" / f"{name}.py")
    report = await run(node.url, script, watchers=10, size="3x2")
    assert (report.failures, report.errors, report.joins.count) == ({}, {}, clients)
    assert report.checks_by_id[check].checked > 0 < report.timers[timer].count
    assert report.checks_by_id["steps"].checked > 0 < report.latency.count


async def test_when_the_time_is_up_races_finish_unmeasured_and_the_scenario_runs_on(node):
    body = """
        with test.timer("race"):
            await a.start()
            await asyncio.gather(test.race(a), test.race(b))
        test.check("placed", a.me.place and b.me.place and not test.running)
        test.check("wrong", False)
    """
    report = await run(node.url, in_a_pair(body), size="4x4", tps=2)
    assert report.failures == {"wrong did not hold": 1}
    assert (report.checks_by_id["placed"].checked, report.timers["race"].count) == (1, 0)
    assert 0 < report.counts["moves"] <= 2 * 2 * SECONDS


async def test_a_race_that_the_scenario_ends_or_a_racer_that_it_removes_is_no_failure(node):
    body = """
        await a.start()
        racing = asyncio.gather(test.race(a), test.race(b))
        await a.until(lambda _: a.me.steps > 4)
        await a.end()
        await racing
        await a.kick(b.seat)
    """
    report = await run(node.url, in_a_pair(body), size="5x5", seconds=60, illegal_share=1)
    assert (report.failures, report.measured_s < 60) == ({}, True)


async def test_a_scenario_that_returns_within_the_ramp_has_not_reached_its_load(node):
    report = await run(node.url, in_a_pair("pass"), chosen_ramp_s=600)
    assert report.failed() == ["load_reached"]


async def test_a_racer_stops_waiting_for_a_race_once_the_time_is_up(node, monkeypatch):
    monkeypatch.setattr("tilerace_load.racer._LAST_START_S", 0.05)
    assert (await run(node.url, in_a_pair("await test.race(b)"))).failures == {}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("await b.start()", "line 4: Only the host"),
        ("await b.until(lambda room: False)", "line 4 was still waiting 0.1 s after"),
        ("await b.until(\n    lambda room: 1 / 0)", "line 5: ZeroDivisionError"),
        ("async with asyncio.TaskGroup() as g:\n    g.create_task(test.race(0))", "line 4: Value"),
        ("test.check('places', True)", "line 4: ValueError: the id places is taken"),
        ("for n in range(999): test.check(str(n), True)", "line 4: ValueError: a scenario may"),
        ("test.check('x', lambda: False)", "line 4: TypeError: test.check takes a result"),
        (
            "async def stray(): 1 / 0\nasyncio.create_task(stray())\nawait a.wait_closed()",
            "line 4: ZeroDivisionError",
        ),
        ("raise SystemExit", "line 4: SystemExit"),
    ],
)
async def test_what_cuts_a_scenario_short_names_its_line(node, monkeypatch, body, cause):
    monkeypatch.setattr(worker, "_GRACE_S", 0.1)
    seconds = SECONDS if "waiting" in cause else 600
    report = await run(node.url, in_a_pair(body), seconds=seconds)
    assert report.failed() == ["ran_to_the_end" if "waiting" in cause else "no_script_error"]
    (failure,) = report.failures
    assert f"mine.py, {cause}" in failure


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\nasync def scenario(test)\n", "mine.py, line 2: SyntaxError: expected ':'$"),
        ("\nimport no_such_thing", "mine.py, line 2: ModuleNotFoundError"),
        ("def scenario(test): pass", "mine.py has no `async def scenario"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_gives_no_scenario_is_refused_with_the_cause(tmp_path, source, cause, encoding):
    (tmp_path / "mine.py").write_text(source, encoding, newline="\r\n")
    with pytest.raises(InputError, match=cause):
        Script.read(tmp_path / "mine.py").scenario()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Writes files, and gives the script `mine.py` among them. Its imports end with the test."""

    def write(files):
        for name, source in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(source)
        return Script.read(tmp_path / "mine.py")

    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield write
    sys.modules.pop("mybot", None)


def racing_with(folder, solver):
    body = "import mybot\nawait a.start()\n"
    body += "await asyncio.gather(*(test.race(each, mybot.think) for each in (a, b)))"
    bot = f"import asyncio, functools, itertools, time\nfrom tilerace import solve\n{solver}"
    return folder({"mine.py": in_a_pair(body).source, "mybot.py": bot})


async def test_the_bot_in_the_docs_is_timed_both_as_a_solver_and_by_hand(node, folder):
    source = re.findall(r"```python\n(.*?)```", (ROOT / "docs/load-testing.md").read_text(), re.S)[
        1
    ]
    script = folder({"mine.py": source, "mybot.py": "from tilerace import solve as think"})
    report = await run(node.url, script, size="3x2", tps=0)
    assert (report.failures, report.errors) == ({}, {})
    assert report.counts["moves"] == report.latency.count > report.send_lag.count > 0


async def test_each_step_made_by_hand_is_counted_and_timed_from_the_call(node):
    body = """
        await a.settings(board="1 2 3/0 4 5/7 8 6")
        await a.start()
        await a.next_board()
        a.move("L")
        a.move("LUDDD")
        await a.stored()
    """
    async with Relay(node.port) as relay:
        relay.delay = 0.05
        report = await run(relay.url, in_a_pair(body), seconds=60)
    assert (report.failures, report.counts["moves"], report.latency.count) == ({}, 3, 3)
    assert report.latency.p50 >= 95


@pytest.mark.parametrize(
    "solver",
    [
        "def think(board): board.play(moves := solve(board)); return moves + 'DDDD'",
        "def think(board): yield from solve(board)",
        "async def think(board):\n    for letter in solve(board): yield letter",
        "async def think(board): return list(await asyncio.to_thread(solve, board))",
    ],
)
async def test_a_solver_may_give_its_letters_in_any_way(node, folder, solver):
    report = await run(node.url, racing_with(folder, solver), size="2x2", seconds=60)
    assert (report.failures, report.counts["moves"] >= 8) == ({}, True)


@pytest.mark.parametrize(
    ("solver", "cause"),
    [
        ("def think(_): 1 / 0", "mybot.py, line 3: SolverError: think raised ZeroDivisionError"),
        ("async def think(_): {}[0]", "mybot.py, line 3: SolverError: think raised KeyError(0)"),
        ("def think(_): return itertools.repeat('D')", "think gave an illegal move at step"),
        ("async def think(_):\n    while True: yield 'D'", "think gave an illegal move at step"),
        (
            "def think(_): raise SystemExit(3)",
            "mybot.py, line 3: SolverError: think raised SystemE",
        ),
        ("def deep(_, depth): pass\nthink = functools.partial(deep, depth=9)", "deep gave None"),
        ("def think(_): return ''", "the moves that think gave do not solve"),
        ("def think(_): pass", "think gave None, and not letters"),
        ("think = 'LLU'", "test.race takes a solver"),
    ],
)
async def test_a_solver_that_gives_no_solution_is_named_once(node, folder, solver, cause):
    report = await run(node.url, racing_with(folder, solver), racers=8, seconds=600)
    assert report.failed() == ["no_script_error"]
    assert "".join(summary.verdict(report)).count(cause) == 1


async def test_a_solver_or_a_line_that_blocks_the_loop_is_named_once(node, folder):
    bot = "class Bot:\n    def __call__(_, board): time.sleep(0.6); return solve(board)"
    solver = racing_with(folder, f"{bot}\nthink = Bot()")
    line = in_a_pair("import time; time.sleep(0.6)")
    for script, culprit in ((solver, "the solver Bot"), (line, "mine.py, line 4")):
        # The second returns within its ramp, so that report is incomplete.
        ramp_s = 60 if script is line else 0
        report = await run(node.url, script, size="2x2", seconds=60, chosen_ramp_s=ramp_s)
        assert report.blocked_by == culprit
        assert "".join(summary.warnings(report)).count(culprit) == 1


async def test_a_race_may_end_while_a_solver_thinks(node):
    body = """
        from tilerace import solve
        async def think(board):
            await a.end()
            return solve(board)
        await a.start()
        await test.race(a, think)
    """
    assert (await run(node.url, in_a_pair(body), seconds=60)).failures == {}


def test_a_mistake_in_a_file_beside_the_script_is_named_with_its_line(folder):
    script = folder({"mine.py": "import mybot", "mybot.py": "\ndef think("})
    with pytest.raises(InputError, match=r"mybot\.py, line 2: SyntaxError"):
        script.scenario()


def test_a_worker_elsewhere_gets_only_what_is_imported_and_forgets_it_afterwards(folder):
    imported = {
        "mybot/__init__.py": "from . import search",
        "mybot/search.py": "from .depth import MOST\ndef later(): import tables",
        "tables.py": "import mybot",
    }
    script = "import json, mybot\nasync def scenario(test, most=mybot.search.MOST): pass"
    for most in (1, 2):
        imported["mybot/depth.py"] = f"MOST = {most}"
        plan = replace(PLAN, script=folder(imported | {"mine.py": script, "private.py": ""}))
        files = bundle.pack(plan.script)
        assert files.keys() == imported.keys()
        with bundle.unpacked(plan, files) as elsewhere:
            assert elsewhere.script.scenario().__defaults__ == (most,)


async def test_latency_counts_from_when_a_move_was_due(node):
    async with Relay(node.port) as relay:
        relay.delay = 0.1
        report = await run(relay.url, size="5x5", max_p99_ms=150)
    assert report.latency.p50 >= 200
    assert report.latency.count > 4 * SECONDS / 0.2, "a closed loop could not have sent so many"
    assert "max_p99" in report.failed()


async def test_wrong_places_and_steps_fail(node, monkeypatch):
    real = audience.view

    def view(*args):
        room = real(*args)
        for racer in room.racers if room.phase == "finished" else ():
            racer.place = racer.steps = 1
        return room

    monkeypatch.setattr(audience, "view", view)
    assert (await run(node.url)).failed() == ["places", "steps"]


async def test_standings_with_steps_that_were_never_sent_fail(node, monkeypatch):
    monkeypatch.setattr(audience, "Row", lambda seat, steps, *rest: Row(seat, steps + 9, *rest))
    assert "no_extra_steps" in (await run(node.url, size="4x4", tps=5)).failed()


async def test_an_illegal_move_that_is_not_refused_fails(node, monkeypatch):
    real = MoveBuffer.accept

    def lenient(*args):
        with contextlib.suppress(Refusal):
            real(*args)

    monkeypatch.setattr(MoveBuffer, "accept", lenient)
    monkeypatch.setattr(worker, "_DRAIN_S", 0.5)
    assert "illegal_refused" in (await run(node.url, illegal_share=1)).failed()


async def test_moves_that_never_show_fail_and_count_as_late(node, monkeypatch):
    monkeypatch.setattr(MoveBuffer, "accept", lambda *_: None)
    monkeypatch.setattr(worker, "_DRAIN_S", 0.3)
    monkeypatch.setattr(worker, "_GRACE_S", 0.1)
    report = await run(node.url)
    assert report.failed() == ["ran_to_the_end", "moves_show"]
    assert (report.moves_per_s, report.latency.p50 >= 300) == (0, True)


async def test_a_server_that_is_not_there_cuts_the_test_short():
    (failure,) = (await run(f"http://127.0.0.1:{free_port()}/", seconds=600)).failures
    assert failure.startswith("the test was cut short: Cannot reach")


async def test_a_server_that_goes_and_stays_away_does_so_even_with_idle_racers(node, monkeypatch):
    monkeypatch.setattr(scenario, "PATIENCE_S", 1)
    async with Relay(node.port) as relay:
        running = asyncio.create_task(run(relay.url, seconds=600, tps=0, racers=1))
        await eventually(
            lambda: [room for room in node.nodes[0].rooms.values() if room.replica.version]
        )
        relay.refusing = True
        relay.cut()
        assert (await running).failed() == ["ran_to_the_end"]


async def test_rooms_that_a_busy_server_refuses_leave_the_others_racing(node, monkeypatch):
    monkeypatch.setattr(scenario, "PATIENCE_S", 0.6)
    running = asyncio.create_task(run(node.url, racers=8, chosen_ramp_s=4))
    await eventually(lambda: node.nodes[0].rooms)
    vars(node.nodes[0]._overload).update(busy=True, look=lambda _: False)
    report = await running
    first = next(iter(report.failures))
    assert "not reached: 1 of the rooms could not get in: This server is too busy" in first
    assert (report.measured_s, report.latency.count > 0) == (SECONDS, True)
