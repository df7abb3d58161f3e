"""A room's running score. It is stored beside the state, so that `room` does not carry it."""

from collections.abc import Collection
from typing import Literal

from msgspec import field
from msgspec.structs import replace

from tilerace import messages as m
from tilerace_server.rules import even, matches, standings
from tilerace_server.rules.state import Profile, Race, Result, RoomState, Stored

_RACES_LISTED = 100
_AVERAGED = 5


class Tally(Stored, frozen=True):
    """One seat on one size. `latest` has the last five times by race, with None for a DNF."""

    races: int = 0
    wins: int = 0
    best_ms: int | None = None
    fewest_steps: int | None = None
    latest: dict[int, int | None] = field(default_factory=dict)
    recent: dict[int, int] = field(default_factory=dict)  # likewise, for the usual time

    @property
    def usual_ms(self) -> int:
        return even.usual_ms(self.recent.values())

    def plus(self, other: "Tally", shared_races: int = 0) -> "Tally":
        """A race that is in both counts once, with the better time."""
        numbers = sorted({*self.latest, *other.latest})[-_AVERAGED:]
        paces = sorted([*self.recent.items(), *other.recent.items()], key=lambda p: (p[0], -p[1]))
        return Tally(
            self.races + other.races - shared_races,
            self.wins + other.wins,
            _least(self.best_ms, other.best_ms),
            _least(self.fewest_steps, other.fewest_steps),
            {race: _least(self.latest.get(race), other.latest.get(race)) for race in numbers},
            dict(list(dict(paces).items())[-even.RECENT :]),
        )


class Winner(Stored, frozen=True, array_like=True):
    name: str
    time_ms: int | None
    seat: int | None = None
    bot: bool = False
    ghost: bool = False
    helped: bool = False


class PastRace(Stored, frozen=True):
    number: int = field(name="race")
    id: str | None = field(name="record")
    size: str
    chosen: bool
    winner: Winner | None
    seats: tuple[int, ...] = ()  # that raced
    won_by_far: bool = False


class Score(Stored, frozen=True, tag_field="format", tag=3):
    tallies: dict[str, dict[int, Tally]] = field(default_factory=dict)  # by `_kind`, then seat
    races: tuple[PastRace, ...] = ()  # the latest first
    rounds: tuple[matches.Round, ...] = ()  # those of the latest match


def add(score: Score, room: RoomState, race: Race, results: tuple[Result, ...]) -> Score:
    """Counts a race that has just finished."""
    first, winner = standings.winner(results, race.ghosts), None
    if first:
        won = first.result
        winner = Winner(won.name, won.own_ms, won.seat, won.bot, first.ghost, won.helped)
    seats = tuple(result.seat for result in results)
    # A win needs someone to beat. Two seats that were merged in mid-race are one racer.
    rivals = len(standings.best_results(results, room.merged)) - 1 + len(race.ghosts)
    kind = _kind(race.size, race.shuffle)
    tallies = {key: dict(score.tallies.get(key, {})) for key in (race.size, kind)}
    for result in results:
        seat, win = result.seat, bool(rivals and first and first.result is result)
        tallies[race.size][seat] = (
            tallies[race.size].get(seat, Tally()).plus(_tally(race, result, win))
        )
        paces = tallies[kind].get(seat, Tally())
        if (pace_ms := even.pace_ms(race, result, paces.usual_ms)) is not None:
            tallies[kind][seat] = paces.plus(Tally(recent={race.number: pace_ms}))
    race_id = race.id if race.recorded else None
    by_far = bool(first and not first.ghost and even.won_by_far(results))
    past = PastRace(race.number, race_id, race.size, race.chosen, winner, seats, by_far)
    rounds = score.rounds
    if room.match and room.match.race == race.number:
        rounds = (*rounds[: room.match.played - 1], matches.round_of(race, results))
    races = (past, *score.races)[:_RACES_LISTED]
    return _as_seated_now(Score(score.tallies | tallies, races, rounds), room)


def view(score: Score, room: RoomState, size: str | None) -> m.Score:
    score = _as_seated_now(score, room)
    size = size or (score.races[0].size if score.races else room.settings.size)
    tallies = score.tallies.get(size, {})
    listed: dict[int, Profile] = {s.number: s for s in room.freed if s.member and s.why == "absent"}
    racers = [
        m.RacerScore(
            seat=seat.number,
            name=seat.name,
            bot=seat.bot,
            races=tally.races,
            wins=tally.wins,
            best_ms=tally.best_ms,
            fewest_steps=tally.fewest_steps,
            ao5_ms=ao5(tally.latest.values()),
        )
        for seat in (listed | {seat.number: seat for seat in room.seats}).values()
        if seat.number not in room.removed and (tally := tallies.get(seat.number))
    ]
    racers.sort(key=lambda racer: (-racer.wins, racer.best_ms is None, racer.best_ms))
    races = [_shown(past, room) for past in score.races]
    sizes = sorted((kind for kind in score.tallies if " " not in kind), key=_sides)
    return m.Score(size, sizes, racers, races)


def usual_times(score: Score, room: RoomState) -> dict[int, int]:
    """Of each seat that has one, on the next race's kind of board."""
    kind = _kind(room.settings.size, room.settings.shuffle)
    tallies = _as_seated_now(score, room).tallies.get(kind, {})
    return {seat: tally.usual_ms for seat, tally in tallies.items() if tally.recent}


def is_one_sided(score: Score) -> bool:
    """Whether one racer has won the last three races, each by far."""
    winners = [past.winner.seat for past in score.races[:3] if past.winner and past.won_by_far]
    return len(winners) == 3 and len(set(winners)) == 1


def ao5(latest: Collection[int | None]) -> int | Literal["dnf"] | None:
    """The mean of the middle three of five. One DNF is the worst, and two make it a DNF.

    As on a puzzle timer, each time is cut to hundredths, and their mean is rounded to hundredths.
    """
    if len(latest) < _AVERAGED:
        return None
    hundredths = sorted(time // 10 for time in latest if time is not None)
    return 10 * round(sum(hundredths[1:4]) / 3) if len(hundredths) >= _AVERAGED - 1 else "dnf"


def _kind(size: str, shuffle: str) -> str:
    """An easier shuffle has usual times of its own. Its races and wins count with its size."""
    return size if shuffle == "full" else f"{size} {shuffle}"


def _tally(race: Race, result: Result, win: bool) -> Tally:
    if race.chosen or result.helped or race.shuffle != "full":  # a chosen board may be practised
        return Tally(1, int(win))
    steps = result.steps if result.place else None
    return Tally(1, int(win), result.own_ms, steps, {race.number: result.own_ms})


def _as_seated_now(score: Score, room: RoomState) -> Score:
    """Joins the seats that were merged, and drops those that the room has forgotten."""
    known, merged = room.known, room.merged

    def tallies_on(size: str) -> dict[int, Tally]:
        tallies: dict[int, Tally] = {}
        parts: dict[int, set[int]] = {}  # the seats that each tally has been made from so far
        for old, tally in score.tallies[size].items():
            if (seat := merged.get(old, old)) in tallies:
                with_old = (r for r in score.races if r.size == size and old in r.seats)
                shared = sum(not parts[seat].isdisjoint(past.seats) for past in with_old)
                tally = tallies[seat].plus(tally, shared)
            if seat in known:
                tallies[seat], parts[seat] = tally, {old, *parts.get(seat, ())}
        return tallies

    def renamed(winner: Winner | None) -> Winner | None:
        if not winner or winner.ghost or winner.seat is None:
            return winner
        seat = known.get(merged.get(winner.seat, winner.seat))
        return replace(winner, seat=seat.number, name=seat.name, bot=seat.bot) if seat else winner

    def as_now(past: PastRace) -> PastRace:
        seats = tuple({merged.get(seat, seat) for seat in past.seats}) if merged else past.seats
        return replace(past, winner=renamed(past.winner), seats=seats)

    tallies = {size: tallies_on(size) for size in score.tallies}
    return Score(tallies, tuple(map(as_now, score.races)), score.rounds)


def _shown(past: PastRace, room: RoomState) -> m.PastRace:
    gone = room.race and room.race.id == past.id and not room.race.recorded
    race = past.number, None if gone else past.id, past.size, past.chosen
    if not (won := past.winner):
        return m.PastRace(*race, None, None)
    return m.PastRace(*race, won.name, won.time_ms, won.seat, won.bot, won.ghost, won.helped)


def _least(*values: int | None) -> int | None:
    return min((value for value in values if value is not None), default=None)


def _sides(size: str) -> list[int]:
    return [int(side) for side in size.split("x")]
