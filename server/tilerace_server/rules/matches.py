"""Matches: the points of a round, and the table that adds them up."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence

from msgspec.structs import replace

from tilerace_server.rules import standings
from tilerace_server.rules.state import Match, MatchEntry, Race, Result, Room, Stored

_TABLE_LINES = 200  # twice a full room. Past it, the lowest of those who have left are dropped.


class Round(Stored, frozen=True):
    """`results` are in standings order, and `points` has an item for each."""

    size: str
    results: tuple[Result, ...]
    points: tuple[int, ...]
    winner: int | None  # a seat. None if nobody finished, or if a ghost came first.


def round_of(room: Room, race: Race, results: tuple[Result, ...]) -> Round:
    quitters = {seat.number for seat in room.seats if seat.gave_up or seat.left}
    first = standings.winner(race, results)
    won = results[0].seat if first is results[0] else None
    return merge_seats(Round(race.size, results, points(results, quitters), won), room.merged)


def merge_seats(played: Round, merged: Mapping[int, int]) -> Round:
    """Credits what was raced in one seat to the seat that its racer was handed later."""
    results: dict[int, Result] = {}
    gains: Counter[int] = Counter()
    for result, gained in zip(played.results, played.points, strict=True):
        seat = merged.get(result.seat, result.seat)
        results.setdefault(seat, replace(result, seat=seat))  # the better of the two comes first
        gains[seat] += gained
    winner = None if played.winner is None else merged.get(played.winner, played.winner)
    return Round(played.size, tuple(results.values()), tuple(gains.values()), winner)


def merge_lines(match: Match, seat: int, into: int) -> Match:
    """Adds one seat's line of the table to another's."""
    entries = {entry.seat: entry for entry in match.table}
    if not (moved := entries.pop(seat, None)):
        return match
    own = entries.get(into) or MatchEntry(into, moved.name)
    sums = own.points + moved.points, own.wins + moved.wins, own.gained + moved.gained
    entries[into] = MatchEntry(into, own.name, *sums)
    table = sorted(entries.values(), key=lambda entry: (-entry.points, -entry.wins))
    return replace(match, table=tuple(table))


def points(results: Sequence[Result], quitters: Container[int]) -> tuple[int, ...]:
    """One point for each racer beaten, and one for solving."""

    def strength(result: Result) -> tuple[int, int]:
        if result.place:
            return 2, -result.place
        if result.seat in quitters or not result.steps:
            return 0, 0
        return 1, -result.distance

    strengths = list(map(strength, results))
    return tuple(
        sum(other < own for other in strengths) + bool(result.place)
        for result, own in zip(results, strengths, strict=True)
    )


def add_round(match: Match, latest: Round, seated: Container[int]) -> Match:
    before = {entry.seat: line for line, entry in enumerate(match.table)}
    finish = {result.seat: line for line, result in enumerate(latest.results)}
    entries = {e.seat: MatchEntry(e.seat, e.name, e.points, e.wins) for e in match.table}
    for result, gained in zip(latest.results, latest.points, strict=True):
        old = entries.get(result.seat) or MatchEntry(result.seat, result.name)
        wins = old.wins + (result.seat == latest.winner)
        entries[old.seat] = MatchEntry(old.seat, result.name, old.points + gained, wins, gained)
    # The sort is stable, so those who tie and all missed this round keep their order.
    ordered = sorted(
        entries.values(), key=lambda e: (-e.points, -e.wins, finish.get(e.seat, len(finish)))
    )
    gone = [entry.seat for entry in ordered if entry.seat not in seated]
    dropped = set(gone[_TABLE_LINES - (len(ordered) - len(gone)) :])
    table = tuple(
        MatchEntry(e.seat, e.name, e.points, e.wins, e.gained, before.get(e.seat, line) - line)
        for line, e in enumerate(entry for entry in ordered if entry.seat not in dropped)
    )
    return Match(match.rounds, match.played + 1, table)
