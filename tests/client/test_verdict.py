"""Verdicts, searches and comparisons, on made-up news. test_load.py runs them on a server."""

import json
from collections import Counter
from dataclasses import replace

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tilerace import InputError
from tilerace_load import capacity, criteria, page, summary
from tilerace_load.plan import Plan, Script
from tilerace_load.report import CapacityReport, Check, Report, ServerCost, Spread, Versions
from tilerace_load.totals import Durations, News, Totals
from tilerace_load.worker import TooFewFiles

PLAN = Plan(("http://:sesame@a.test/",), 100, 8, "4x4", 5.0, 0, 1, 0, 1, 0, 0, 200.0)
MOST = 20_000


def measured(plan=PLAN, ms=100, *, moves=None, cost=None, interrupted=False, server=None, **news):
    totals = Totals(plan, Versions("1", "CPython", "Linux", server))
    news = {
        "moves": moves or int(plan.racers * plan.tps * plan.seconds),
        "latencies": Counter([10 * ms]),
        "joins": Counter({1: plan.sockets}),
        "checked": news.get("failed", Counter()),
    } | news
    totals.add(0, News(0, plan.seconds, **news))
    if interrupted:
        totals.interrupt()
    return totals.report(cost and ServerCost(0.5, cost, 50))


LONG, SCRIPTED = replace(PLAN, seconds=30), replace(PLAN, script=Script("mine.py", ""))


@pytest.mark.parametrize(
    ("report", "cause"),
    [
        (measured(cpu_s=0.96), "this tool used 96% of a core"),
        (measured(lags=Counter([900])), "half of the moves over 90 ms late"),
        (measured(LONG, moves=9000), "300 of 500 moves a second"),
        (measured(joins=Counter({1: 99})), "only 99 of 100 clients got in"),
        (measured(SCRIPTED, counts=Counter(rooms=12)), "only 12 of 13 rooms got in"),
        (measured(cpu_s=0.96, ms=900), "this tool used 96% of a core"),
    ],
)
def test_a_load_that_was_not_reached_fails_and_is_told_first(report, cause):
    first = summary.verdict(report)[0]
    assert (report.passed, cause in first) == (False, True)
    assert first.startswith("FAILED: the load was not reached")
    assert summary.incomplete(report) == "INCOMPLETE: this test did not reach its load."
    assert page.render(report).index("INCOMPLETE") < page.render(report).index("<svg")


@pytest.mark.parametrize(
    ("report", "bottleneck"),
    [
        (measured(cpu_s=0.8), False),
        (measured(lags=Counter({10: 90, 900: 10})), True),
        (measured(LONG, moves=9000, counts=Counter(boards=600)), False),
        (measured(SCRIPTED, moves=1, counts=Counter(rooms=13)), False),
    ],
    ids=["a busy tool", "a few late moves", "pauses between short races", "a script's own pace"],
)
def test_the_load_is_reached_in_spite_of(report, bottleneck):
    assert (report.passed, summary.incomplete(report)) == (True, None)
    assert report.tool_is_bottleneck == bottleneck


def test_percentiles_are_those_of_all_workers_moves_together():
    totals = Totals(replace(PLAN, most_processes=2), Versions("", "", "", None))
    totals.add(0, News(0, 1, latencies=Counter({100: 980})))
    totals.add(1, News(0, 1, latencies=Counter({2000: 19, 9000: 1})))
    spread = msgspec.structs.astuple(totals.report(None).latency)
    assert spread == pytest.approx((1000, 10, 10, 200, 900), rel=0.001)


@pytest.mark.parametrize(
    ("text", "failure"),
    [
        ("latency.p99<200", None),
        (" moves_per_s ＞= 500 ", None),
        ("errors.unavailable<1", None),
        ("errors.1013<1", None),
        ("counts.errors<1", None),
        ("timers.a.b.max<=1", None),
        ("moves_per_s>500", "moves_per_s is 500.0, and the threshold is >500"),
        ("server.cpu_share<.5", "server.cpu_share is unknown, and the threshold is <.5"),
        ("send_lag.p99<9", "send_lag.p99 is unknown, and the threshold is <9"),
        ("timers.typo.p99<9", "timers.typo.p99 is unknown, and the threshold is <9"),
    ],
)
def test_a_threshold_fails_unless_its_figure_is_known_and_holds(text, failure):
    report = measured(timers={"a.b": Counter([5])})
    criteria.check_thresholds(report, [criteria.read_threshold(text, Report)])
    assert (report.passed, list(report.failures)) == (not failure, [failure] * bool(failure))


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("latency.p99", Report, "in quotes"),
        ("latency.p99<200ms", Report, "not a threshold"),
        ("latncy.p99<200", Report, "Is it latency.p99"),
        ("counts.rooms_turnedaway<1", Report, "Is it counts.rooms_turned_away"),
        ("errors.total<1", Report, "no figure"),
        ("timers.round<200", Report, "Is it timers.NAME"),
        ("latency.p99<200", CapacityReport, "no figure"),
    ],
)
def test_a_threshold_that_can_never_hold_is_refused_before_the_test(text, kind, cause):
    with pytest.raises(InputError, match=cause):
        criteria.read_threshold(text, kind)


HEALTHY, SLOW = measured(), measured(ms=900)


def search(limit, max_racers=MOST, **beyond):
    """Above `limit` racers, a trial measures `beyond`."""
    above = measured(**beyond) if beyond else SLOW

    def run(plan):
        trial = HEALTHY if plan.racers <= limit else above
        return msgspec.structs.replace(trial, plan=plan.described())

    return capacity.find(PLAN, max_racers, run)


@given(st.integers(8, MOST - 1))
def test_the_search_ends_within_a_tenth_or_a_room_of_the_limit_in_twelve_trials(limit):
    report = search(limit)
    assert report.racers_held <= limit < max(1.1 * report.racers_held, report.racers_held + 16)
    assert (report.passed, report.limited_by) == (True, "server")
    assert report.checks_by_id["max_p99"].checked == len(report.trials) <= 12


@pytest.mark.parametrize(
    ("report", "held", "limited_by", "passed"),
    [
        (search(400, cpu_s=1), 400, "tool", True),
        (search(MOST, 300), 300, "max_racers", True),
        (search(400, failed=Counter(["moves_show"])), 400, "server", True),
        (search(400, failed=Counter(["places"])), 400, None, False),
        (search(400, failed=Counter(["a_script_s_own"])), 400, None, False),
        (search(400, interrupted=True), 400, None, False),
        (search(0), 0, "server", False),
    ],
)
def test_a_search_says_what_ended_it_and_fails_only_without_an_answer(
    report, held, limited_by, passed
):
    assert (report.racers_held, report.limited_by, report.passed) == (held, limited_by, passed)
    assert "sesame" not in page.render(report) + msgspec.json.encode(report).decode()


@pytest.mark.parametrize(("dies", "limited_by"), [(True, None), (False, "server")])
def test_a_last_trial_that_is_cut_short_ends_the_search_only_if_the_server_is_gone(
    dies, limited_by
):
    cut_short, loads = (Check.RAN_TO_THE_END, "Cannot reach it"), []

    def run(plan):
        loads.append(plan.racers)
        if dies and 16 in loads[:-1]:
            return measured(plan, cut_short=cut_short, joins=Counter())
        return measured(plan, cut_short=cut_short if plan.racers > 8 else None)

    report = capacity.find(replace(PLAN, racers=8), MOST, run)
    assert (report.racers_held, report.limited_by, report.passed) == (8, limited_by, not dies)


def test_a_search_with_a_script_answers_in_rooms():
    def run(plan):
        return measured(plan, counts=Counter(rooms=plan.rooms))

    answer, _ = summary.finding(capacity.find(SCRIPTED, 200, run))
    assert answer == "Held 25 rooms of mine.py with p99 within 200 ms."


@pytest.mark.parametrize(
    ("plan", "title"),
    [
        (replace(PLAN, racers=1, tps=1.0), "1 racer in rooms of 8, 4x4, 1 move a second"),
        (replace(PLAN, racers=2000, tps=0.5), "2,000 racers in rooms of 8, 4x4, 0.5 moves a"),
        (replace(SCRIPTED, racers=8), "1 room of mine.py with --size 4x4 --tps 5,"),
    ],
)
def test_the_title_says_what_was_asked_for(plan, title):
    assert summary.title(measured(plan)).startswith(title)


def test_running_out_of_files_is_the_tools_limit_and_loses_no_trial():
    def run(plan):
        if plan.racers > 200:
            raise TooFewFiles("ulimit")
        return measured(plan)

    report = capacity.find(PLAN, MOST, run)
    assert (report.racers_held, report.limited_by, report.limit_reason) == (200, "tool", "ulimit")


@pytest.fixture
def saved(tmp_path):
    def save(report):
        (tmp_path / "before.json").write_bytes(msgspec.json.encode(report))
        return tmp_path / "before.json"

    return save


@pytest.mark.parametrize(
    ("before", "now", "regressed"),
    [
        (measured(), measured(ms=119, moves=401), []),
        (measured(cost=60), measured(ms=10, moves=5000, cost=6), []),
        (measured(), measured(ms=121), ["p99 in ms"]),
        (measured(), measured(moves=399), ["Moves per second"]),
        (measured(cost=60), measured(cost=73), ["Server's µs a move"]),
        (measured(), measured(cost=73), []),
        (search(1600), search(6400), []),
        (search(1600), search(800), ["Racers held"]),
    ],
)
def test_only_a_figure_that_is_worse_by_more_than_the_allowance_fails(
    saved, before, now, regressed
):
    max_racers = now.plan.get("max_racers")
    criteria.compare(now, criteria.read_baseline(saved(before), PLAN, max_racers), 20)
    assert [change.figure for change in now.baseline.changes if change.regressed] == regressed
    assert (now.passed, len(now.failures)) == (not regressed, len(regressed))
    assert all("% worse than the baseline" in failure for failure in now.failures)


@pytest.mark.parametrize(
    ("before", "max_racers", "cause"),
    [
        (measured(replace(PLAN, racers=50, tps=2.5)), None, "--racers was 50.*--tps was 2.5"),
        (measured(SCRIPTED), None, "--script was mine.py, and is not given"),
        (measured(interrupted=True), None, "that test was cut short"),
        (measured(), MOST, "made without --find-capacity"),
        (search(800), None, "made with --find-capacity"),
        (search(800), 400, "more than --max-racers"),
        (search(800, interrupted=True), MOST, "interrupted"),
        (search(0), MOST, "nothing to compare"),
        ({"racers": 100}, None, "not a report"),
        ({"plan": {"size": {"a": {}}}}, None, "not a report.*plan"),
        ({"timeline": [0] * 2_500_002}, None, "over 2,500,000 values"),
    ],
)
def test_a_baseline_that_is_not_comparable_is_refused_with_the_cause(
    saved, before, max_racers, cause
):
    with pytest.raises(InputError, match=cause):
        criteria.read_baseline(saved(before), PLAN, max_racers)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_baseline_may_have_been_saved_again_in_another_encoding(saved, encoding):
    path = saved(HEALTHY)
    path.write_text(path.read_text("utf-8"), encoding)
    assert criteria.read_baseline(path, PLAN, None).moves_per_s == 500


def test_a_baseline_s_numbers_may_have_become_text(saved):
    path = saved(HEALTHY)
    report = json.loads(path.read_text(), parse_int=str, parse_float=str)
    path.write_text(json.dumps(report))
    assert criteria.read_baseline(path, PLAN, None).moves_per_s == 500


@pytest.mark.parametrize(
    ("millis", "expected"),
    [([], (0, 0, 0, 0, 0)), ([1, 90], (2, 1, 90, 90, 90)), (range(100), (100, 49, 94, 98, 99))],
)
def test_a_percentile_is_the_least_duration_that_covers_its_share(millis, expected):
    durations = Durations()
    durations.add(Counter(10 * ms for ms in millis))
    assert durations.spread() == Spread(*expected)


def test_a_servers_words_stay_text():
    report = measured(server=["<script>\x1b[2J"])
    assert "<script>" not in page.render(report)
    assert ("Server's version", "<script> [2J") in summary.tables(report)[-1].rows
