"""The order of racers, and the labels that tell them apart. The server and `verify` share both.

The page has counterparts. `standings.json` and `names.json` in `tests/vectors` hold them to these.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from tilerace.messages import Status

_STATUS_ORDER: tuple[Status, ...] = ("finished", "racing", "dnf", "waiting")


class Standing(Struct, frozen=True):
    seat: int
    status: Status
    steps: int = 0
    distance: int | None = None
    place: int | None = None
    time_ms: int | None = None
    ghost: bool = False


class Figures(Protocol):
    """What ordering and labelling read of a racer's result."""

    @property
    def seat(self) -> int: ...
    @property
    def name(self) -> str: ...
    @property
    def bot(self) -> bool: ...
    @property
    def place(self) -> int | None: ...
    @property
    def time_ms(self) -> int | None: ...
    @property
    def steps(self) -> int: ...
    @property
    def distance(self) -> int: ...


_Result = TypeVar("_Result", bound=Figures)


class Placing(NamedTuple, Generic[_Result]):
    """A line of a finished race's results, as people see them. `place` counts the ghosts too."""

    place: int | None
    label: str
    ghost: bool
    result: _Result


def in_order(standings: Iterable[Standing]) -> list[Standing]:
    """Finishers by time, then the others by distance and steps. A ghost wins any tie."""

    def rank(racer: Standing) -> tuple[int, ...]:
        group, live = _STATUS_ORDER.index(racer.status), not racer.ghost
        if racer.status == "finished":
            return group, racer.time_ms or 0, live, racer.place or 0
        return group, racer.distance or 0, racer.steps, live, racer.seat

    return sorted(standings, key=rank)


def placings(live: Sequence[_Result], ghosts: Sequence[_Result]) -> list[Placing[_Result]]:
    """A finished race's racers and its ghosts, in one order."""
    everyone: dict[Standing, tuple[str, bool, _Result]] = {}
    for group, ghost in ((live, False), (ghosts, True)):
        named = labels(((result.seat, result.name, result.bot) for result in group), ghost)
        everyone |= {_standing(each, ghost): (named[each.seat], ghost, each) for each in group}
    return [
        Placing(place if standing.place else None, *everyone[standing])
        for place, standing in enumerate(in_order(everyone), 1)
    ]


def labels(racers: Iterable[tuple[int, str, bool]], ghosts: bool = False) -> dict[int, str]:
    """Takes each racer's seat, name and whether it is a bot. Gives a label for each seat.

    Namesakes get their seat's number, counted from 1, and ghosts and bots are marked as such.
    """
    by_seat = {seat: (name, bot) for seat, name, bot in racers}
    uses = Counter(name for name, _ in by_seat.values())
    return {
        seat: name + f" #{seat + 1}" * (uses[name] > 1) + (" (ghost)" if ghosts else " (bot)" * bot)
        for seat, (name, bot) in by_seat.items()
    }


def _standing(result: Figures, ghost: bool) -> Standing:
    figures = result.steps, result.distance, result.place, result.time_ms
    return Standing(result.seat, "finished" if result.place else "dnf", *figures, ghost)
