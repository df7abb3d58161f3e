"""A finished race is stored as a head and the log of its strides. Its record is made from both."""

import itertools
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from tilerace import read_board
from tilerace.record import FORMAT, Record, Result
from tilerace_server.rules.progress import Lane, Stride
from tilerace_server.rules.state import Race, Room

_EPOCH = datetime.fromtimestamp(0, UTC)


class Entrant(Struct, frozen=True):
    seat: int
    name: str
    bot: bool


class Head(Struct, frozen=True):
    """Part of stored format 1."""

    race: Race
    entrants: tuple[Entrant, ...]


def head(room: Room, race: Race) -> Head:
    entered = (seat for seat in room.seats if seat.entered)
    return Head(race, tuple(Entrant(seat.number, seat.name, seat.bot) for seat in entered))


def assemble(head: Head, log: Iterable[Stride]) -> Record:
    race, start = head.race, read_board(head.race.board)
    lanes = {entrant.seat: Lane(start) for entrant in head.entrants}
    times: dict[int, list[int]] = {seat: [] for seat in lanes}
    for stride in log:
        lanes[stride.seat].extend(stride)
        times[stride.seat] += stride.times_ms[len(times[stride.seat]) - stride.at :]
    ranked = sorted(head.entrants, key=lambda entrant: lanes[entrant.seat].rank(racing=False))
    started = _EPOCH + timedelta(milliseconds=race.starts_at)
    return Record(
        format=FORMAT,
        id=race.record,
        size=race.size,
        seed=race.seed,
        blank=race.blank,
        chosen=race.chosen,
        board=race.board,
        started_at=started.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        racers=[_result(entrant, lanes[entrant.seat], times[entrant.seat]) for entrant in ranked],
    )


def _result(entrant: Entrant, lane: Lane, times: list[int]) -> Result:
    # Nodes stamp letters by their estimate of the store's clock, and two estimates can differ.
    times = list(itertools.accumulate(times, max))
    if lane.time_ms is not None:
        times = [*(min(time, lane.time_ms) for time in times[:-1]), lane.time_ms]
    return Result(
        seat=entrant.seat,
        name=entrant.name,
        bot=entrant.bot,
        status="finished" if lane.place else "dnf",
        place=lane.place,
        time_ms=lane.time_ms,
        steps=len(lane.moves),
        moves=lane.moves.decode(),
        times_ms=times,
    )
