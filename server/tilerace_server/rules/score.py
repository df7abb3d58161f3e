"""A room's running score. It is stored beside the state, so that `room` does not carry it."""

from collections.abc import Sequence
from typing import Literal

from msgspec import field

from tilerace import messages as m
from tilerace_server.rules import matches, standings
from tilerace_server.rules.state import Race, Result, Room, Stored

_RACES_LISTED = 100
_AVERAGED = 5


class Tally(Stored, frozen=True):
    """One seat on one size. `latest` has the last five times, with None for a DNF."""

    races: int = 0
    wins: int = 0
    best_ms: int | None = None
    fewest_steps: int | None = None
    latest: tuple[int | None, ...] = ()

    def after(self, result: Result, won: bool, chosen: bool) -> "Tally":
        races, wins = self.races + 1, self.wins + won
        if chosen:  # someone may have practised this board
            return Tally(races, wins, self.best_ms, self.fewest_steps, self.latest)
        best = _least(self.best_ms, result.time_ms)
        fewest = _least(self.fewest_steps, result.steps if result.place else None)
        return Tally(races, wins, best, fewest, (*self.latest, result.time_ms)[-_AVERAGED:])


class PastRace(Stored, frozen=True):
    number: int = field(name="race")
    id: str | None = field(name="record")
    size: str
    chosen: bool
    winner: str | None
    time_ms: int | None


class Score(Stored, frozen=True):
    tallies: dict[str, dict[int, Tally]] = field(default_factory=dict)  # by size, then seat
    races: tuple[PastRace, ...] = ()  # the latest first
    rounds: tuple[matches.Round, ...] = ()  # those of the latest match


def add(score: Score, room: Room, race: Race, results: tuple[Result, ...]) -> Score:
    """Counts a finished race, and forgets the seats that the room no longer remembers."""
    known = room.names
    tallies = {
        size: {seat: tally for seat, tally in by_seat.items() if seat in known}
        for size, by_seat in {race.size: {}, **score.tallies}.items()
    }
    winner = standings.winner(race, results)
    for result in results:
        tally = tallies[race.size].get(result.seat, Tally())
        tallies[race.size][result.seat] = tally.after(result, result is winner, race.chosen)
    name, time_ms = (winner.name, winner.time_ms) if winner else (None, None)
    race_id = race.id if race.recorded else None
    past = PastRace(race.number, race_id, race.size, race.chosen, name, time_ms)
    rounds = score.rounds
    if room.match:
        rounds = (*rounds[: room.match.played - 1], matches.round_of(room, race, results))
    return Score(tallies, (past, *score.races)[:_RACES_LISTED], rounds)


def view(score: Score, room: Room, size: str | None) -> m.Score:
    size = size or (score.races[0].size if score.races else room.settings.size)
    tallies = score.tallies.get(size, {})
    racers = [
        m.RacerScore(s.number, s.name, t.races, t.wins, t.best_ms, t.fewest_steps, ao5(t.latest))
        for s in room.seats
        if (t := tallies.get(s.number))
    ]
    racers.sort(key=lambda racer: (-racer.wins, racer.best_ms is None, racer.best_ms))
    races = [m.PastRace(r.number, r.id, r.size, r.chosen, r.winner, r.time_ms) for r in score.races]
    return m.Score(size, sorted(score.tallies, key=_sides), racers, races)


def ao5(latest: Sequence[int | None]) -> int | Literal["dnf"] | None:
    """The mean of the middle three of five. One DNF is the worst, and two make it a DNF."""
    if len(latest) < _AVERAGED:
        return None
    times = sorted(time for time in latest if time is not None)
    return round(sum(times[1:4]) / 3) if len(times) >= _AVERAGED - 1 else "dnf"


def _least(*values: int | None) -> int | None:
    return min((value for value in values if value is not None), default=None)


def _sides(size: str) -> list[int]:
    return [int(side) for side in size.split("x")]
