"""A room's running score. It is stored beside the state, so that `room` does not carry it."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from tilerace import messages as m
from tilerace_server.rules.progress import Lane
from tilerace_server.rules.state import Race, Room

_RACES_LISTED = 100
_AVERAGED = 5


class Tally(Struct, frozen=True):
    """One seat on one size. `latest` has the last five times, with None for a DNF."""

    races: int = 0
    wins: int = 0
    best_ms: int | None = None
    fewest_steps: int | None = None
    latest: tuple[int | None, ...] = ()

    def after(self, lane: Lane, chosen: bool) -> "Tally":
        races, wins = self.races + 1, self.wins + (lane.place == 1)
        if chosen:  # someone may have practised this board
            return Tally(races, wins, self.best_ms, self.fewest_steps, self.latest)
        best = _least(self.best_ms, lane.time_ms)
        fewest = _least(self.fewest_steps, len(lane.moves) if lane.place else None)
        return Tally(races, wins, best, fewest, (*self.latest, lane.time_ms)[-_AVERAGED:])


class Score(Struct, frozen=True):
    """Part of stored format 1."""

    tallies: dict[str, dict[int, Tally]] = {}  # by size, then seat
    races: tuple[m.PastRace, ...] = ()  # the latest first


def add(score: Score, room: Room, race: Race, lanes: Mapping[int, Lane]) -> Score:
    """Counts a finished race, and forgets the seats that the room no longer lists."""
    names = {seat.number: seat.name for seat in room.seats}
    tallies = {
        size: {seat: tally for seat, tally in by_seat.items() if seat in names}
        for size, by_seat in {race.size: {}, **score.tallies}.items()
    }
    past = m.PastRace(race.number, race.record, race.size, race.chosen, None, None)
    for seat, lane in lanes.items():
        tallies[race.size][seat] = tallies[race.size].get(seat, Tally()).after(lane, race.chosen)
        if lane.place == 1:
            past.winner, past.time_ms = names[seat], lane.time_ms
    return Score(tallies, (past, *score.races)[:_RACES_LISTED])


def view(score: Score, room: Room, size: str | None) -> m.Score:
    size = size or (score.races[0].size if score.races else room.settings.size)
    tallies = score.tallies.get(size, {})
    racers = [
        m.RacerScore(s.number, s.name, t.races, t.wins, t.best_ms, t.fewest_steps, ao5(t.latest))
        for s in room.seats
        if (t := tallies.get(s.number))
    ]
    racers.sort(key=lambda racer: (-racer.wins, racer.best_ms is None, racer.best_ms))
    return m.Score(size, sorted(score.tallies, key=_sides), racers, list(score.races))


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
