"""The search for the most racers that a server holds: double the load, then halve the gap."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from tilerace_client.load.checks import WRONG_RESULTS
from tilerace_client.load.plan import Plan
from tilerace_client.load.report import CapacityReport, Limit, Report
from tilerace_client.load.runner import TooFewFiles

_PRECISION = 0.1  # of the answer


def find(plan: Plan, max_racers: int, run: Callable[[Plan], Report]) -> CapacityReport:
    """Starts at the plan's racers. `run` makes one trial."""
    trials: list[Report] = []
    held, too_many = 0, None
    limited_by: Limit | None = None
    reason = ""
    racers: int | None = plan.racers
    while racers:
        try:
            trial = run(replace(plan, racers=racers))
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
                reason = f"With {racers:,} racers: {next(iter(trial.failures))}"
        if held == max_racers:
            limited_by, reason = "max_racers", f"--max-racers is {max_racers:,}."
        racers = _next_load(held, too_many, plan.room_size, max_racers)

    last = trials[-1]
    if last.interrupted:
        failures = {what: count for what, count in last.failures.items() if what in WRONG_RESULTS}
    elif limited_by is None:
        failures = dict(last.failures)
    else:
        failures = {} if held else {"no load was held": 1}
    return CapacityReport(
        date=trials[0].date,
        versions=trials[0].versions,
        plan=plan.described() | {"max_racers": max_racers},
        passed=not failures,
        interrupted=last.interrupted,
        tool_is_bottleneck=limited_by == "tool",
        checks=dict(sum((Counter(trial.checks) for trial in trials), Counter[str]())),
        failures=failures,
        racers_held=held,
        limited_by=limited_by,
        limit_reason=reason,
        trials=trials,
    )


def _ending(trial: Report) -> str | None:
    """Why no further trial is worth making, if none is."""
    if trial.interrupted:
        return "It was interrupted."
    if WRONG_RESULTS & trial.failures.keys():
        return "The server gave a wrong result."
    return None if trial.joins.count else "No client got in."


def _next_load(held: int, too_many: int | None, room_size: int, max_racers: int) -> int | None:
    if too_many is None:
        return min(2 * held, max_racers) if held < max_racers else None
    whole_rooms = (held + too_many) // 2 // room_size * room_size
    return whole_rooms if whole_rooms > held and too_many > held * (1 + _PRECISION) else None
