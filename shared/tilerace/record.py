"""The record of a finished race, as `/api/races/{id}` gives it."""

from typing import Literal

from msgspec import Struct

FORMAT = 1


class Result(Struct):
    """One racer's race. `times_ms` has an entry for each letter of `moves`."""

    seat: int
    name: str
    bot: bool
    status: Literal["finished", "dnf"]
    place: int | None
    time_ms: int | None
    steps: int
    moves: str
    times_ms: list[int]


class Ghost(Struct):
    """How a racer of an earlier race did. `seat` and `place` are those of that race."""

    seat: int
    name: str
    bot: bool
    place: int | None
    time_ms: int | None
    steps: int
    slides: int
    distance: int


class Record(Struct, omit_defaults=True):
    """`seed` is None where the board was chosen. `racers` is in standings order.

    In a challenge, `ghosts` are the racers of the record with the id `challenge`.
    """

    format: int
    id: str
    size: str
    seed: str | None
    blank: str
    chosen: bool
    board: str
    started_at: str
    racers: list[Result]
    challenge: str | None = None
    ghosts: list[Ghost] = []
