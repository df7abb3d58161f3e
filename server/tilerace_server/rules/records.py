"""A finished race is stored as a head and the log of its strides. Its record is made from both."""

import itertools
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from tilerace import read_board
from tilerace.record import FORMAT, Record, Result
from tilerace_server.rules.standings import Standing, in_order
from tilerace_server.rules.state import Race, Room, Stride

_EPOCH = datetime.fromtimestamp(0, UTC)


class Entrant(Struct, frozen=True):
    seat: int
    name: str
    bot: bool


class Head(Struct, frozen=True):
    """All of a stored record but its moves."""

    race: Race
    entrants: tuple[Entrant, ...]


def head(room: Room, race: Race) -> Head:
    entered = (seat for seat in room.seats if seat.entered)
    return Head(race, tuple(Entrant(seat.number, seat.name, seat.bot) for seat in entered))


def assemble(head: Head, log: Iterable[Stride]) -> Record:
    race, entrants = head.race, {entrant.seat: entrant for entrant in head.entrants}
    strides: dict[int, list[Stride]] = {seat: [] for seat in entrants}
    for stride in log:
        strides[stride.seat].append(stride)
    start = read_board(race.board).distance
    ordered = in_order(_standing(seat, start, strides[seat]) for seat in entrants)
    started = _EPOCH + timedelta(milliseconds=race.starts_at)
    return Record(
        format=FORMAT,
        id=race.id,
        size=race.size,
        seed=race.seed,
        blank=race.blank,
        chosen=race.chosen,
        board=race.board,
        started_at=started.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        racers=[_result(entrants[each.seat], each, strides[each.seat]) for each in ordered],
    )


def _standing(seat: int, start_distance: int, strides: list[Stride]) -> Standing:
    if not strides:
        return Standing(seat, "dnf", distance=start_distance)
    last = strides[-1]
    figures = last.at + len(last.moves), last.distance, last.place, last.time_ms
    return Standing(seat, "finished" if last.place else "dnf", *figures)


def _result(entrant: Entrant, standing: Standing, strides: list[Stride]) -> Result:
    moves: list[str] = []
    times: list[int] = []
    for stride in strides:
        known = len(moves) - stride.at
        moves += stride.moves[known:]
        times += stride.times_ms[known:]
    # Each node times moves by its own estimate of the store's clock. A racer who changed nodes
    # could thus seem to go back in time, or to move after the finish, so both are evened out.
    times = list(itertools.accumulate(times, max))
    if standing.time_ms is not None:
        times = [*(min(time, standing.time_ms) for time in times[:-1]), standing.time_ms]
    return Result(
        seat=entrant.seat,
        name=entrant.name,
        bot=entrant.bot,
        status="finished" if standing.place else "dnf",
        place=standing.place,
        time_ms=standing.time_ms,
        steps=standing.steps,
        moves="".join(moves),
        times_ms=times,
    )
