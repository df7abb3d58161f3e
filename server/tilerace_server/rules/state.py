"""A room as the store holds it. No client sees these shapes: `view` turns them into messages.

Times are milliseconds on the store's clock. "Awake" times are on a second clock, which stands
still while no node can reach the store, so that an outage counts as nobody's absence.
"""

from datetime import date
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from tilerace.record import DnfReason
from tilerace.scramble import Shuffle

Phase = Literal["lobby", "countdown", "racing", "finished"]
Blank = Literal["anywhere", "corner"]
EndReason = Literal["time_limit", "finish_window", "host", "absence", "bots", "all_done"]
NoRecord = Literal["untouched", "storage_full", "address_limit", "gone"]
WhyFreed = Literal["absent", "left", "kicked", "handed_over"]


class Stored(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every shape that a node reads and writes back.

    A field that this release does not know makes the read fail, since writing the value back
    would erase that field. A new field needs a default, so that older data still opens.
    """


class Result(Stored, frozen=True, array_like=True):
    """How one racer did in a finished race. `place` is among the live racers, not the ghosts."""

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
    wait_ms: int = 0
    record: str | None = None  # that has its moves, if it is a ghost's or a try's

    @property
    def own_ms(self) -> int | None:
        """From the racer's own start, where `time_ms` runs from the race's."""
        return None if self.time_ms is None else self.time_ms - self.wait_ms


class Challenge(Stored, frozen=True):
    """Earlier racers on the same board, who run again as ghosts. A try's are of no one race."""

    race_id: str | None
    ghosts: tuple[Result, ...]
    # What first made the board, however many challenges ago.
    seed: str | None = None
    blank: Blank = "anywhere"
    shuffle: Shuffle = "full"


class LeagueBoards(Stored, frozen=True):
    size: str = "4x4"
    shuffle: Shuffle = "full"


class RoomSettings(Stored, frozen=True):
    size: str = "4x4"
    blank: Blank = "anywhere"
    seed: str | None = None
    board: str | None = None
    countdown_s: int = 3
    time_limit_s: int = 3600
    max_racers: int = 100
    finish_window_s: int | None = None
    challenge: Challenge | None = None
    locked: bool = False
    wait_for_bots: bool = True
    even: bool = False
    title: str | None = None
    league: LeagueBoards | None = None
    shuffle: Shuffle = "full"
    hints: bool = False

    @property
    def chosen(self) -> bool:
        return self.seed is not None or self.board is not None


class Connection(Stored, frozen=True):
    """One socket's stay in a room. The store takes a seat's moves only from its latest one."""

    id: str
    node: str
    since: int


class Away(Stored, frozen=True):
    """When a seat lost its connection, and when it will be freed. All are awake times."""

    since: int
    freed_at: int
    last_heard: int | None = None  # a connection may go silent long before it is lost


class _Marks(Stored, frozen=True, kw_only=True):
    """They are apart from `Profile` only so that they come last in a freed seat's stored list."""

    sit_out: bool = False
    named_by_host: bool = False
    member: bool = False  # a person who has raced here, or has tried a day of the league
    removed_by: int | None = None


class Profile(_Marks, frozen=True):
    """Who a racer is to the room. It goes with a seat that is freed, taken back or handed over."""

    number: int
    name: str
    bot: bool

    @property
    def profile(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Profile.__struct_fields__}


class Seat(Profile, frozen=True, omit_defaults=True):
    token_hash: str | None  # None once the racer has left
    connection: Connection = field(name="link")
    away: Away | None = None
    ready: bool = False
    entered: bool = False  # in the room's current race
    gave_up: bool = False
    arrived: int = 0  # in awake time

    @property
    def left(self) -> bool:
        return self.token_hash is None

    @property
    def connected(self) -> bool:
        return not self.left and self.away is None

    @property
    def may_move(self) -> bool:
        return self.entered and not self.gave_up and not self.left


class FreedSeat(Profile, frozen=True, array_like=True):
    """What a room remembers of a seat that was freed, in case its racer comes back."""

    token_hash: str
    why: WhyFreed

    @property
    def may_return(self) -> bool:
        return self.why in ("absent", "left")


class Race(Stored, frozen=True, kw_only=True):
    """`id` is random and also names the race's record. A store that has lost writes may give a
    `number` twice, but never an `id`."""

    number: int
    id: str = field(name="record")
    phase: Phase
    size: str
    blank: Blank
    chosen: bool
    seed: str | None
    board: str
    called_awake: int  # when the countdown began, in awake time
    starts_at: int
    closes_at: int
    end_reason: EndReason | None = None  # why it ended, or until then what set `closes_at`
    lasted_ms: int | None = None
    finish_window_s: int | None = None
    challenge: Challenge | None = None
    no_record: NoRecord | None = None
    bots_only_since: int | None = None  # the awake time from which only bots have held it up
    even: bool = False
    waits: dict[int, int] = field(default_factory=dict)  # by seat
    shuffle: Shuffle = "full"
    hints: bool = False

    def start_of(self, seat: int | None) -> int:
        return self.starts_at + (0 if seat is None else self.waits.get(seat, 0))

    @property
    def recorded(self) -> bool:
        return self.no_record is None

    @property
    def ghosts(self) -> tuple[Result, ...]:
        return self.challenge.ghosts if self.challenge else ()


class FinishedRace(Stored, frozen=True):
    number: int = field(name="race")
    id: str = field(name="record")


class Line(Stored, frozen=True, array_like=True):
    """A line of a match's table. `gained` and `rose` are what the latest round changed."""

    seat: int
    name: str
    bot: bool
    rank: int
    points: int
    wins: int
    gained: int
    rose: int
    # What decided, if it is level on points with the line above.
    behind_on: Literal["wins", "later_round"] | None = None


class MatchState(Stored, frozen=True):
    """The rounds are too large to keep here, and are in the room's score."""

    rounds: int
    played: int = 0
    race: int | None = None  # the number of the race that was the latest round
    table: tuple[Line, ...] = ()  # a copy of what `matches.table` gives, which is never edited

    @property
    def over(self) -> bool:
        return self.played == self.rounds


class DayBoard(Stored, frozen=True):
    """A day's board, from its first try until its week closes."""

    size: str
    shuffle: Shuffle
    seed: str
    tried: tuple[int, ...] = ()  # the seats that have begun


class Attempt(Stored, frozen=True, omit_defaults=True):
    """A try. The group's room lists it until it is filed, and so does its own room, `code`."""

    group: str
    day: date
    seat: int
    name: str
    bot: bool
    code: str
    claimed_at: int
    result: Result | None = None
    credited: bool = False  # in its own room: the group's is known to have the result

    @property
    def unplayed(self) -> Result:
        return Result(self.seat, self.name, self.bot, None, None, 0, 0, 0, "gave_up")


class Leader(Stored, frozen=True, array_like=True):
    seat: int
    name: str


class NodePresence(Stored, frozen=True):
    """Marks a node as having sockets in a room, so that the store publishes its updates to it."""

    since: int
    watchers: int = 0


class RoomState(Stored, frozen=True, tag_field="format", tag=4, dict=True):
    code: str = field(name="room")
    settings: RoomSettings = RoomSettings()
    seats: tuple[Seat, ...] = ()
    next_seat: int = 0
    host: int | None = None
    creator: int | None = 0  # the owner, who is host whenever they are here
    race: Race | None = None
    previous: FinishedRace | None = None
    nodes: dict[str, NodePresence] = field(name="posts", default_factory=dict)
    kicked: tuple[str, ...] = ()  # the ids of the latest connections that a host removed
    freed: tuple[FreedSeat, ...] = ()  # the latest last
    match: MatchState | None = None
    merged: dict[int, int] = field(default_factory=dict)  # the seat that each was handed, by seat
    removed: tuple[int, ...] = ()  # the seats that a host took off the table and the score
    challenge_gone: bool = False  # whether the next race was a challenge whose record is gone
    # Each seat's usual time on the next race's size, while `even` is on. `results` keeps it true.
    usual_ms: dict[int, int] = field(default_factory=dict)
    even_offered: int | None = None  # the race after which the host was offered an even start
    opened_at: int | None = None  # earlier releases did not keep it
    closed: bool = False  # by `tilerace close`, which leaves nothing else of the room
    lasting: bool = False  # two people have begun a race here, or its league has had a try
    owner_gone_at: int | None = None  # on the calendar
    locked_by: int | None = None
    days: dict[date, DayBoard] = field(default_factory=dict)
    attempts: tuple[Attempt, ...] = ()
    # Who leads each of the weeks that are stored, by its Monday. `league.file` keeps it true.
    leaders: dict[date, tuple[Leader, ...]] = field(default_factory=dict)
    league_changes: int = 0
    try_of: Attempt | None = None

    @property
    def exists(self) -> bool:
        return self.next_seat > 0

    @property
    def phase(self) -> Phase:
        return self.race.phase if self.race else "lobby"

    @property
    def race_id(self) -> str:
        return self.race.id if self.race else ""

    @property
    def stage(self) -> tuple[str, Phase, int]:
        """Differs between two rooms if a race has begun, or has another phase or closing time."""
        return self.race_id, self.phase, self.race.closes_at if self.race else 0

    @property
    def in_race(self) -> bool:
        return self.phase in ("countdown", "racing")

    @property
    def seated(self) -> list[Seat]:
        return [seat for seat in self.seats if not seat.left]

    @property
    def watchers(self) -> int:
        return sum(node.watchers for node in self.nodes.values())

    @cached_property
    def known(self) -> dict[int, Seat | FreedSeat]:
        """Every seat that the room lists or remembers, by number."""
        return {seat.number: seat for seat in self.freed + self.seats}

    @property
    def standing_in(self) -> bool:
        """Whether the host has the role only until the owner is back."""
        return self.creator not in (None, self.host)

    def seat(self, number: int | None) -> Seat | None:
        """The seat with this number, unless it was freed."""
        return next((seat for seat in self.seats if seat.number == number and not seat.left), None)

    def with_seat(self, seat: Seat, **changes: Any) -> "RoomState":
        changed = replace(seat, **changes)
        seats = tuple(changed if old.number == seat.number else old for old in self.seats)
        return replace(self, seats=seats)


class MoveRun(Struct, array_like=True, omit_defaults=True, gc=False, forbid_unknown_fields=True):
    """A run of one seat's moves from step `at`, and where the seat stands after them.

    It may begin with moves that an earlier run holds. On its way to the store, the run that
    solves the board has the `time_ms` that its racer claims. The store sets the real one, and the
    `place`. If an outage makes it hold the place back, it gives the run again later, with both.
    """

    seat: int
    at: int
    moves: str
    distance: int
    slides: int  # in the whole race so far
    tiles: str  # the board, as two hex digits a cell
    place: int | None = None
    time_ms: int | None = None
    helped: bool = False  # on the run that solves, if the racer says that they had help

    @property
    def steps(self) -> int:
        """The seat's, in the whole race so far."""
        return self.at + len(self.moves)
