"""The record of a finished race, as `/api/races/{id}` gives it."""

from typing import Literal

from msgspec import Struct

FORMAT = 1

# Leaving counts as giving up. Whoever is still racing when a race ends is out of time.
DnfReason = Literal["gave_up", "out_of_time"]


class Result(Struct, omit_defaults=True):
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
    dnf_reason: DnfReason | None = None
    helped: bool = False
    # With an even start. Times run from the race's zero, and include it.
    wait_ms: int | None = None


class Ghost(Struct, omit_defaults=True):
    """How a racer of an earlier race did. `seat` and `place` are those of that race."""

    seat: int
    name: str
    bot: bool
    place: int | None
    time_ms: int | None
    steps: int
    slides: int
    distance: int
    dnf_reason: DnfReason | None = None
    helped: bool = False
    wait_ms: int = 0  # in the race that it runs now. `time_ms` includes it.
    record: str | None = None  # that has its moves, under `seat`. None if its race left no record.


class Record(Struct, omit_defaults=True):
    """`seed` is None where the board was chosen. `racers` is in standings order.

    In a challenge, `ghosts` are the racers and the ghosts of the record with the id `challenge`.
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
    shuffle: str = "full"
    end_reason: str | None = None
