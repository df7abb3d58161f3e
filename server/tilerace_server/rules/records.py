"""A finished race is stored as a head and a log of its moves. Its record is made from both."""

import itertools
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from msgspec import Struct
from msgspec.structs import astuple

from tilerace import record
from tilerace_server.rules.state import Race, Result, Stride

_EPOCH = datetime.fromtimestamp(0, UTC)


class Head(Struct, frozen=True):
    """All of a stored record but its moves. `results` are in standings order."""

    race: Race
    results: tuple[Result, ...]


def assemble(head: Head, log: Iterable[Stride]) -> record.Record:
    race = head.race
    strides: dict[int, list[Stride]] = {result.seat: [] for result in head.results}
    for stride in log:
        strides[stride.seat].append(stride)
    started = _EPOCH + timedelta(milliseconds=race.starts_at)
    return record.Record(
        format=record.FORMAT,
        id=race.id,
        size=race.size,
        seed=race.seed,
        blank=race.blank,
        chosen=race.chosen,
        board=race.board,
        started_at=started.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        racers=[_racer(result, strides[result.seat]) for result in head.results],
        challenge=race.challenge.race_id if race.challenge else None,
        ghosts=ghosts(race),
    )


def ghosts(race: Race) -> list[record.Ghost]:
    return [record.Ghost(*astuple(result)) for result in race.ghosts]


def _racer(result: Result, strides: list[Stride]) -> record.Result:
    moves: list[str] = []
    times: list[int] = []
    for stride in strides:
        known = len(moves) - stride.at
        moves += stride.moves[known:]
        times += stride.times_ms[known:]
    # Moves are timed on arrival at a node, and the finish by the store. So a racer who changed
    # nodes, or solved during an outage, could seem to go back in time or to move after the finish.
    times = list(itertools.accumulate(times, max))
    if result.time_ms is not None:
        times = [*(min(time, result.time_ms) for time in times[:-1]), result.time_ms]
    return record.Result(
        seat=result.seat,
        name=result.name,
        bot=result.bot,
        status="finished" if result.place else "dnf",
        place=result.place,
        time_ms=result.time_ms,
        steps=result.steps,
        moves="".join(moves),
        times_ms=times,
    )
