"""The search for the most racers that a server holds: double the load, then halve the gap."""

import sys
from collections.abc import Callable
from dataclasses import replace

from tilerace.errors import number_of
from tilerace_load.plan import Plan
from tilerace_load.report import EXCUSED_BY_LOAD, CapacityReport, Check, Limit, Report
from tilerace_load.summary import trial_line
from tilerace_load.worker import TooFewFiles

_PRECISION = 0.1  # of the answer


def find(plan: Plan, max_racers: int, run: Callable[[Plan], Report]) -> CapacityReport:
    """Starts at the plan's racers. `run` makes one trial."""

    def try_load(plan: Plan) -> Report:
        trial = run(plan)
        print(trial_line(trial), file=sys.stderr)
        return trial

    trials: list[Report] = []
    held, too_many = 0, None
    limited_by: Limit | None = None
    reason = ""
    racers: int | None = plan.racers
    while racers:
        try:
            trial = try_load(replace(plan, racers=racers))
        except TooFewFiles as error:
            if not trials:
                raise
            too_many, limited_by, reason = racers, "tool", str(error)
        else:
            trials.append(trial)
            if ending := _ending(trial):
                limited_by, reason = None, ending
                break
            if trial.passed:
                held = racers
            else:
                too_many, limited_by = racers, "tool" if trial.tool_is_bottleneck else "server"
                reason = f"With {number_of(racers, 'racer')}: {next(iter(trial.failures))}"
        if held == max_racers:
            limited_by, reason = "max_racers", f"--max-racers is {max_racers:,}."
        racers = _next_load(held, too_many, plan.room_size, max_racers)

    if limited_by and Check.RAN_TO_THE_END.id in trials[-1].failed():
        # Too much load may cut a trial short, and so may a server's death. One more room tells.
        probe = try_load(replace(plan, racers=plan.room_size, chosen_ramp_s=0, seconds=1))
        if ending := _ending(probe):
            trials.append(probe)
            limited_by, reason = None, ending

    report = CapacityReport(
        date=trials[0].date,
        versions=trials[0].versions,
        plan=plan.described() | {"max_racers": max_racers},
        interrupted=trials[-1].interrupted,
        tool_is_bottleneck=limited_by == "tool",
        racers_held=held,
        limited_by=limited_by,
        limit_reason=reason,
        trials=trials,
    )
    # A trial that is not held is part of the search. Only one that ended it fails the search too.
    for trial in trials:
        for id, each in trial.checks_by_id.items():
            report.count(id, each.rule, each.checked)
    if limited_by is None:
        report.passed, report.failures = False, dict(trials[-1].failures)
        for id, each in trials[-1].checks_by_id.items():
            report.checks_by_id[id].failed = each.failed
    else:
        report.judge(Check.LOAD_HELD, None if held else "")
    return report


def _ending(trial: Report) -> str | None:
    """Why no further trial is worth making, if none is."""
    if trial.interrupted:
        return "It was interrupted."
    if set(trial.failed()) - EXCUSED_BY_LOAD:
        racers = number_of(trial.plan["racers"], "racer")
        return f"With {racers} a check failed, and load is no excuse for it."
    return None if trial.joins.count else "No client got in, so the server may be down."


def _next_load(held: int, too_many: int | None, room_size: int, max_racers: int) -> int | None:
    if too_many is None:
        return min(2 * held, max_racers) if held < max_racers else None
    whole_rooms = (held + too_many) // 2 // room_size * room_size
    return whole_rooms if whole_rooms > held and too_many > held * (1 + _PRECISION) else None
