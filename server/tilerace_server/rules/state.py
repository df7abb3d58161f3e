"""A room as the store holds it. These shapes are stored format 1: a new field needs a default.

Times are milliseconds on the store's clock. "Awake" times leave out the store's outages.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tilerace.messages import Phase, Previous, Status
from tilerace.scramble import Blank
from tilerace_server.config import Timings


class Settings(Struct, frozen=True):
    size: str = "4x4"
    blank: Blank = "anywhere"
    seed: str | None = None
    board: str | None = None
    countdown_s: int = 3
    time_limit_s: int = 3600
    max_racers: int = 100

    @property
    def chosen(self) -> bool:
        return self.seed is not None or self.board is not None


class Link(Struct, frozen=True):
    """The connection that took a seat last. The store accepts the seat's moves from no other."""

    id: str
    node: str
    since: int


class Away(Struct, frozen=True):
    """Both in awake time."""

    since: int
    freed_at: int


class Seat(Struct, frozen=True, omit_defaults=True):
    number: int
    name: str
    bot: bool
    token_hash: str | None  # None once the racer has left
    link: Link
    away: Away | None = None
    ready: bool = False
    entered: bool = False  # in the room's current race
    gave_up: bool = False

    @property
    def left(self) -> bool:
        return self.token_hash is None

    @property
    def connected(self) -> bool:
        return not self.left and self.away is None

    @property
    def may_move(self) -> bool:
        return self.entered and not self.gave_up and not self.left


class Race(Struct, frozen=True):
    number: int
    record: str
    phase: Phase
    size: str
    blank: Blank
    chosen: bool
    seed: str | None
    board: str
    called_awake: int
    starts_at: int
    closes_at: int
    lasted_ms: int | None = None


class Post(Struct, frozen=True):
    """A node's stake in a room: it has sockets there, and is sent the room's updates."""

    since: int
    watchers: int = 0


class Room(Struct, frozen=True):
    code: str
    settings: Settings = Settings()
    seats: tuple[Seat, ...] = ()
    next_seat: int = 0
    host: int | None = None
    race: Race | None = None
    previous: Previous | None = None
    posts: dict[str, Post] = {}
    kicked: tuple[str, ...] = ()  # the latest links that a host removed

    @property
    def exists(self) -> bool:
        return self.next_seat > 0

    @property
    def phase(self) -> Phase:
        return self.race.phase if self.race else "lobby"

    @property
    def race_id(self) -> str:
        """Unlike a race's number, it is never given again, even by a store that lost writes."""
        return self.race.record if self.race else ""

    @property
    def stage(self) -> tuple[str, Phase]:
        return self.race_id, self.phase

    @property
    def in_race(self) -> bool:
        return self.phase in ("countdown", "racing")

    @property
    def seated(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.left]

    @property
    def watchers(self) -> int:
        return sum(post.watchers for post in self.posts.values())

    def seat(self, number: int | None) -> Seat | None:
        """The seat with this number, unless it was freed."""
        return next((seat for seat in self.seats if seat.number == number and not seat.left), None)

    def with_seat(self, seat: Seat, **changes: Any) -> "Room":
        changed = replace(seat, **changes)
        seats = tuple(changed if old.number == seat.number else old for old in self.seats)
        return replace(self, seats=seats)

    def status(self, seat: Seat, finished: bool) -> Status:
        if not seat.entered:
            return "waiting"
        if finished:
            return "finished"
        return "racing" if seat.may_move and self.phase == "racing" else "dnf"


@dataclass(frozen=True, slots=True)
class Facts:
    """What a rule may know beyond the room itself."""

    now: int
    awake: int
    finishes: Mapping[int, int]  # seat to time_ms, in the room's current race
    timings: Timings
