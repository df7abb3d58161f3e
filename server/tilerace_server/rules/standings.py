"""The order of racers. Messages, the score and records all take it from here.

The page has a counterpart, and `tests/vectors/standings.json` holds both to the same order.
"""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from tilerace_server.rules.facts import Progress
from tilerace_server.rules.state import Race, Result, Room, Seat

Status = Literal["finished", "racing", "dnf", "waiting"]

_STATUS_ORDER: tuple[Status, ...] = ("finished", "racing", "dnf", "waiting")


class Standing(Struct, frozen=True):
    seat: int
    status: Status
    steps: int = 0
    distance: int | None = None
    place: int | None = None
    time_ms: int | None = None
    ghost: bool = False


def in_order(standings: Iterable[Standing]) -> list[Standing]:
    """Finishers by time, then the others by distance and steps. A ghost wins any tie."""

    def rank(racer: Standing) -> tuple[int, ...]:
        group, live = _STATUS_ORDER.index(racer.status), not racer.ghost
        if racer.status == "finished":
            return group, racer.time_ms or 0, live, racer.place or 0
        return group, racer.distance or 0, racer.steps, live, racer.seat

    return sorted(standings, key=rank)


def of_room(room: Room, progress: Mapping[int, Progress]) -> list[Standing]:
    """Every seat that the room lists, in order."""
    return in_order(_standing(room, seat, progress.get(seat.number)) for seat in room.seats)


def results(room: Room, progress: Mapping[int, Progress]) -> tuple[Result, ...]:
    """How each racer did in the room's finished race, in order."""
    seats = {seat.number: seat for seat in room.seats}
    return tuple(
        _result(seats[each.seat], progress[each.seat])
        for each in of_room(room, progress)
        if each.status != "waiting"
    )


def with_ghosts(race: Race, live: Iterable[Result]) -> list[tuple[Standing, Result]]:
    """A finished race's results and its ghosts' in one order, which is the one that people see."""
    everyone = {of_result(result): result for result in live}
    everyone |= {of_result(result, ghost=True): result for result in race.ghosts}
    return [(standing, everyone[standing]) for standing in in_order(everyone)]


def winner(race: Race, live: Iterable[Result]) -> Result | None:
    """The first finisher, who may be one of the race's ghosts."""
    return next((result for _, result in with_ghosts(race, live) if result.place), None)


def of_result(result: Result, ghost: bool = False) -> Standing:
    figures = result.steps, result.distance, result.place, result.time_ms
    return Standing(result.seat, "finished" if result.place else "dnf", *figures, ghost)


def status(room: Room, seat: Seat, progress: Progress | None) -> Status:
    if not seat.entered:
        return "waiting"
    if progress and progress.place:
        return "finished"
    return "racing" if seat.may_move and room.phase == "racing" else "dnf"


def _result(seat: Seat, progress: Progress) -> Result:
    figures = progress.place, progress.time_ms, progress.steps, progress.slides, progress.distance
    return Result(seat.number, seat.name, seat.bot, *figures)


def _standing(room: Room, seat: Seat, progress: Progress | None) -> Standing:
    if not progress:
        return Standing(seat.number, status(room, seat, None))
    figures = progress.steps, progress.distance, progress.place, progress.time_ms
    return Standing(seat.number, status(room, seat, progress), *figures)
