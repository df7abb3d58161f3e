"""The socket's messages, one typed set for each direction. `docs/protocol.md` gives the rules."""

from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from tilerace.record import DnfReason, Ghost

PROTOCOL = 1
MAX_LETTERS = 4096
# A racer's steps may not pass FREE_STEPS + STEPS_PER_S for each second of the race.
FREE_STEPS = 200
STEPS_PER_S = 100
# The longest round trip that the start of a race makes up for.
MAX_LAG_MS = 500

Phase = Literal["lobby", "countdown", "racing", "finished"]
Status = Literal["waiting", "racing", "finished", "dnf"]
# The schema gives this pattern to other languages, which lack Python's `\Z`.
_Token = Annotated[str, Meta(pattern=r"^[0-9A-Za-z_-]{22,64}$(?!\n)")]
_Changes = Annotated[dict[str, Any], Meta(extra_json_schema={"additionalProperties": True})]
# `Move` checks the letters itself, which is quicker than a pattern.
_Letters = Annotated[
    str, Meta(min_length=1, max_length=MAX_LETTERS, extra_json_schema={"pattern": "^[UDLR]+$"})
]


# Client to server


class Create(Struct, tag="create", omit_defaults=True):
    name: str
    settings: _Changes | None = None
    bot: bool = False
    token: _Token | None = None


class Join(Struct, tag="join", omit_defaults=True):
    room: str
    name: str | None = None
    watch: bool = False
    bot: bool = False
    token: _Token | None = None

    def __post_init__(self) -> None:
        if self.name is None and not self.watch:
            raise ValueError("A racer needs a `name`")


class Resume(Struct, tag="resume"):
    room: str
    token: str


class Try(Struct, tag="try"):
    """Begins or resumes this seat's one try at a day's board, in a room of that try's own."""

    room: str
    token: str
    day: date


class ChangeSettings(Struct, tag="settings"):
    settings: _Changes


class Ready(Struct, tag="ready"):
    ready: bool


class Start(Struct, tag="start"):
    pass


class Move(Struct, tag="move", omit_defaults=True):
    race: int
    at: Annotated[int, Meta(ge=0)]
    moves: _Letters
    ago_ms: Annotated[int, Meta(ge=0)] | None = None  # since the last letter was played
    helped: bool = False  # read only from the message that solves the board

    def __post_init__(self) -> None:
        if self.moves.strip("UDLR"):
            raise ValueError("`moves` may hold only the letters U, D, L and R")


class GiveUp(Struct, tag="give_up", omit_defaults=True):
    race: int | None = None


class End(Struct, tag="end", omit_defaults=True):
    race: int | None = None


class Kick(Struct, tag="kick"):
    seat: int


class Readmit(Struct, tag="readmit"):
    seat: int


class SitOut(Struct, tag="sit_out"):
    sit_out: bool


class Rename(Struct, tag="rename", omit_defaults=True):
    name: str
    seat: int | None = None


class HandOver(Struct, tag="hand_over"):
    """Gives `seat` to whoever sits in the seat `to`."""

    seat: int
    to: int


class Leave(Struct, tag="leave"):
    pass


class AskScore(Struct, tag="score", omit_defaults=True):
    size: str | None = None


class AskLeague(Struct, tag="league", omit_defaults=True):
    day: date | None = None


class Ping(Struct, tag="ping"):
    id: int


Entry = Create | Join | Resume | Try
_HostCommand = ChangeSettings | Start | End | Kick | Readmit | HandOver
Command = _HostCommand | Ready | GiveUp | SitOut | Rename | Leave
ClientMessage = Entry | Command | Move | AskScore | AskLeague | Ping


# Server to client


class Welcome(Struct, tag="welcome"):
    protocol: int
    room: str
    seat: int | None
    token: str | None


class LeagueSettings(Struct):
    """The boards of the days that nobody has tried yet."""

    size: str
    shuffle: str


class Settings(Struct):
    """How the next race will be run."""

    size: str
    blank: str
    chosen: bool
    countdown_s: int
    time_limit_s: int
    max_racers: int
    choice: str | None = None  # "seed", "board" or "challenge"
    challenge: str | None = None
    rounds: int | None = None
    finish_window_s: int | None = None
    locked: bool = False
    wait_for_bots: bool = True
    even: bool = False
    title: str | None = None
    league: LeagueSettings | None = None
    shuffle: str = "full"
    hints: bool = False


class Previous(Struct, frozen=True):
    race: int
    record: str


class Racer(Struct):
    seat: int
    name: str
    bot: bool
    connected: bool
    left: bool
    ready: bool
    status: Status
    steps: int = 0
    distance: int | None = None
    board: str | None = None
    place: int | None = None
    time_ms: int | None = None
    slides: int | None = None  # counted once the racer's race is over
    sit_out: bool = False
    dnf_reason: DnfReason | None = None
    helped: bool = False
    named_by_host: bool = False
    removed: bool = False
    wait_ms: int = 0  # of an even start: in this race, or between races in the next
    own_ms: int | None = None  # `time_ms`, less the wait in that race
    usual_ms: int | None = None  # that the wait comes from, if they have one yet
    member: bool = False  # they have raced in this room, or tried a day of its league


class AbsentRacer(Struct):
    """Someone with no seat at present, who can come back to theirs unless they are `removed`."""

    seat: int
    name: str
    bot: bool
    member: bool
    left: bool
    removed: bool
    removed_by: int | None  # the seat that was host


class MatchRacer(Struct):
    """The latest round brought `gained` points, and took the racer `rose` ranks up the table."""

    seat: int
    points: int
    wins: int
    name: str
    gained: int
    rose: int
    rank: int = 0  # from 1. Racers who tie share it.
    bot: bool = False
    behind_on: str | None = None  # "wins" or "later_round", if level on points with the line above


class Match(Struct):
    """`champion` is null unless `champions` has exactly one seat."""

    rounds: int
    played: int
    champion: int | None
    racers: list[MatchRacer]
    champions: list[int] = []
    race: int | None = None  # the one that was the latest round


class TryOf(Struct):
    room: str
    day: date


class Room(Struct, tag="room", kw_only=True):
    """A room's whole stored state, with `racers` in standings order."""

    room: str
    phase: Phase
    host: int | None
    race: int = 0
    watchers: int
    settings: Settings
    starts_in_ms: int | None = None
    elapsed_ms: int | None = None
    size: str | None = None
    blank: str | None = None
    chosen: bool | None = None
    board: str | None = None
    seed: str | None = None
    record: str | None = None
    previous: Previous | None = None
    racers: list[Racer]
    ends_in_ms: int | None = None
    end_reason: str | None = None
    challenge: str | None = None
    ghosts: list[Ghost] = []
    match: Match | None = None
    no_record: str | None = None
    creator: int | None = None
    challenge_gone: bool = False
    offer_even: bool = False
    shuffle: str | None = None
    hints: bool = False
    even: bool = False
    kept_days: int = 1
    absent: list[AbsentRacer] = []
    locked_by: int | None = None
    league_changes: int = 0  # it rises whenever `league` may have another answer
    try_of: TryOf | None = None  # set in a try's own room


class Lag(Struct, tag="lag"):
    """This socket's round trip, as the server measures it."""

    ms: int


class EarlyBoard(Struct, tag="board"):
    """A racer's board, sent one round trip before that racer's own start."""

    race: int
    board: str


class Row(Struct, array_like=True, gc=False):
    """A racer's latest `moves`, which end at `steps`."""

    seat: int
    steps: int
    distance: int
    moves: str


class Standings(Struct, tag="standings"):
    race: int
    rows: list[Row]


ErrorCode = Literal[
    "bad_message", "bad_name", "bad_settings", "no_such_room", "room_full", "bad_token",
    "not_in_room", "already_in_room", "not_host", "wrong_phase", "not_racing", "illegal_move",
    "out_of_sync", "too_fast", "rate_limited", "unavailable", "no_such_race",
]  # fmt: skip


class Error(Struct, tag="error", omit_defaults=True):
    code: str  # an ErrorCode, or one that a later release adds
    message: str
    request: str | None
    reason: str | None = None
    args: dict[str, str | int] | None = None
    race: int | None = None
    at: int | None = None
    steps: int | None = None
    board: str | None = None


class RacerScore(Struct):
    """`ao5_ms` is null before the fifth race that counts."""

    seat: int
    name: str
    races: int
    wins: int
    best_ms: int | None
    fewest_steps: int | None
    ao5_ms: int | Literal["dnf"] | None
    bot: bool = False


class PastRace(Struct):
    """All fields from `winner` on are about the winner. A ghost's `seat` is from its own race."""

    race: int
    record: str | None
    size: str
    chosen: bool
    winner: str | None
    time_ms: int | None
    seat: int | None = None
    bot: bool = False
    ghost: bool = False
    helped: bool = False


class Score(Struct, tag="score"):
    """The running score on one size, and the room's latest races on all."""

    size: str
    sizes: list[str]
    racers: list[RacerScore]
    races: list[PastRace]


class DayResult(Struct):
    """One try. Its `record` is null for those who may not know that day's board yet."""

    seat: int
    name: str
    status: Status
    place: int | None
    time_ms: int | None
    steps: int
    points: int
    record: str | None
    bot: bool = False
    helped: bool = False


class LeagueDay(Struct):
    day: date
    results: list[DayResult]
    size: str | None = None  # null if nobody tried it, and the league is off
    shuffle: str | None = None


class Champion(Struct):
    seat: int
    name: str


class LeagueWeek(Struct):
    monday: date
    champions: list[Champion]


class League(Struct, tag="league"):
    """One week of a room's league, and a list of the others, the latest first."""

    monday: date
    closed: bool
    racers: list[MatchRacer]
    champions: list[int]
    days: list[LeagueDay]
    weeks: list[LeagueWeek]


class Left(Struct, tag="left"):
    pass


class Pong(Struct, tag="pong"):
    id: int


ServerMessage = Welcome | Room | Lag | EarlyBoard | Standings | Score | League | Error | Left | Pong
