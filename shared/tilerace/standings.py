"""The order of racers, and the labels that tell them apart. The server and `verify` share both.

The page has counterparts. `standings.json` and `names.json` in `tests/vectors` hold them to these.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

from tilerace.messages import Status
from tilerace.record import DnfReason

_STATUS_ORDER: tuple[Status, ...] = ("finished", "racing", "dnf", "waiting")


class Standing(Struct, frozen=True):
    seat: int
    status: Status
    steps: int = 0
    distance: int | None = None
    place: int | None = None
    time_ms: int | None = None
    ghost: bool = False
    dnf_reason: DnfReason | None = None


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
    @property
    def dnf_reason(self) -> DnfReason | None: ...


_Result = TypeVar("_Result", bound=Figures)


class Placing(NamedTuple, Generic[_Result]):
    """A line of a finished race's results, as people see them. `place` counts the ghosts too."""

    place: int | None
    label: str
    ghost: bool
    result: _Result


def beats_nobody(steps: int, dnf_reason: DnfReason | None) -> bool:
    """Of those who did not finish, one who gave up or never moved is beaten by all the others."""
    return dnf_reason == "gave_up" or not steps


def sort_key(racer: Standing) -> tuple[int, ...]:
    """Finishers by time, then the others as their points go. A ghost wins any tie."""
    group, live = _STATUS_ORDER.index(racer.status), not racer.ghost
    if racer.status == "finished":
        return group, racer.time_ms or 0, live, racer.place or 0
    behind = beats_nobody(racer.steps, racer.dnf_reason), not racer.steps
    return group, *behind, racer.distance or 0, racer.steps, live, racer.seat


def placings(live: Sequence[_Result], ghosts: Sequence[_Result]) -> list[Placing[_Result]]:
    """A finished race's racers and its ghosts, in one order."""
    everyone = [
        (label, ghost, result)
        for group, ghost in ((live, False), (ghosts, True))
        for label, result in zip(
            labels([(r.seat, r.name, r.bot) for r in group], ghost), group, strict=True
        )
    ]
    everyone.sort(key=lambda each: sort_key(standing_of(each[2], ghost=each[1])))
    return [
        Placing(place if each[2].place else None, *each) for place, each in enumerate(everyone, 1)
    ]


def labels(racers: Sequence[tuple[int, str, bool]], ghosts: bool = False) -> list[str]:
    """Takes each racer's seat, name and whether it is a bot. Gives a label for each.

    Namesakes get their seat's number, counted from 1, and ghosts and bots are marked as such.
    Ghosts from several races may share a seat, so they are numbered by their place in the list.
    """
    uses = Counter(name for _, name, _ in racers)
    shared = len({seat for seat, _, _ in racers}) < len(racers)
    return [
        name
        + f" #{(index if shared else seat) + 1}" * (uses[name] > 1)
        + (" (ghost)" if ghosts else " (bot)" * bot)
        for index, (seat, name, bot) in enumerate(racers)
    ]


def standing_of(result: Figures, ghost: bool = False) -> Standing:
    figures = result.steps, result.distance, result.place, result.time_ms
    status: Status = "finished" if result.place else "dnf"
    return Standing(result.seat, status, *figures, ghost, result.dnf_reason)
