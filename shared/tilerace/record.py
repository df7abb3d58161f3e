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


class Record(Struct):
    """`seed` is None where the board was chosen. `racers` is in standings order."""

    format: int
    id: str
    size: str
    seed: str | None
    blank: str
    chosen: bool
    board: str
    started_at: str
    racers: list[Result]
