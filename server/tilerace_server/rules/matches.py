"""Matches: the points of a round, and the one table that every screen and file shows."""

from bisect import bisect_left
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

from msgspec.structs import asdict, replace

from tilerace import messages as m
from tilerace_server.rules import standings
from tilerace_server.rules.state import Line, Race, Result, RoomState, Stored

_Named = TypeVar("_Named", Line, Result)


class Round(Stored, frozen=True):
    """A round as it was raced. `results` are in standings order, and `points` goes with them."""

    size: str
    results: tuple[Result, ...]
    points: tuple[int, ...]
    winner: int | None  # a seat. None if nobody finished, or if a ghost came first.


class Gain(NamedTuple):
    """What one round brought one line of the table."""

    result: Result
    points: int
    won: bool


class _Total(NamedTuple):
    """Of two totals, the greater has the better rank."""

    points: int
    wins: int
    latest_first: tuple[int, ...]  # each round's points


def round_of(race: Race, results: tuple[Result, ...]) -> Round:
    first = standings.winner(results, race.ghosts)
    winner = first.result.seat if first and not first.ghost else None
    return Round(race.size, results, points(results), winner)


def points(results: Sequence[Result]) -> tuple[int, ...]:
    """One point for each racer beaten, and one for solving."""
    strengths = sorted(map(standings.strength, results))
    return tuple(
        bisect_left(strengths, standings.strength(each)) + bool(each.place) for each in results
    )


def gains(played: Round, merged: Mapping[int, int], removed: Container[int]) -> dict[int, Gain]:
    """By the seat that each racer has now. No racer's points change when another is removed.

    One who raced in two seats has the better result, and nobody scores for beating the other.
    """
    best = standings.best_results(played.results, merged)
    scores = zip(played.results, played.points, points_off_doubles(played, best), strict=True)
    scored = {result.seat: points - unearned for result, points, unearned in scores}
    return {
        seat: Gain(result, scored[result.seat], result.seat == played.winner)
        for seat, result in best.items()
        if seat not in removed
    }


def points_off_doubles(played: Round, best: Mapping[int, Result]) -> list[int]:
    """What each result scored for beating the lesser of two seats that are now one racer's.

    `best` has the result that stands for each racer.
    """
    standing = {each.seat for each in best.values()}
    doubles = sorted(standings.strength(r) for r in played.results if r.seat not in standing)
    return [bisect_left(doubles, standings.strength(each)) for each in played.results]


def table(
    rounds: Iterable[Round], merged: Mapping[int, int], removed: Container[int]
) -> list[Line]:
    """The leader comes first. Lines that tie share a rank, and are listed by seat."""
    by_round = [gains(each, merged, removed) for each in rounds]
    latest = {seat: gain.result for each in by_round for seat, gain in each.items()}
    totals = _totals(by_round)
    ranks, ranks_before = _ranks(totals), _ranks(_totals(by_round[:-1]))
    lines = [
        Line(
            seat=seat,
            name=latest[seat].name,
            bot=latest[seat].bot,
            rank=ranks[seat],
            points=total.points,
            wins=total.wins,
            gained=total.latest_first[0],
            rose=ranks_before.get(seat, ranks[seat]) - ranks[seat],
        )
        for seat, total in totals.items()
    ]
    lines.sort(key=lambda line: (line.rank, line.seat))
    return lines[:1] + [_explained(line, above) for above, line in pairwise(lines)]


def _explained(line: Line, above: Line) -> Line:
    if line.points != above.points or line.rank == above.rank:
        return line
    return replace(line, behind_on="wins" if line.wins < above.wins else "later_round")


def leaders(lines: Iterable[Line]) -> list[Line]:
    """The champions, once there are no more rounds."""
    return [line for line in lines if line.rank == 1 and line.points]


def named_now(stored: _Named, seat: int, room: RoomState) -> _Named:
    """A seat may have been renamed since it raced, or handed from a bot to a person."""
    known = room.known.get(seat)
    return replace(stored, name=known.name, bot=known.bot) if known else stored


def view(lines: Iterable[Line], room: RoomState) -> list[m.MatchRacer]:
    return [m.MatchRacer(**asdict(named_now(line, line.seat, room))) for line in lines]


def _totals(by_round: Sequence[Mapping[int, Gain]]) -> dict[int, _Total]:
    def total(seat: int) -> _Total:
        own = [each.get(seat) for each in reversed(by_round)]
        scored = tuple(gain.points if gain else 0 for gain in own)
        return _Total(sum(scored), sum(gain.won for gain in own if gain), scored)

    return {seat: total(seat) for seat in {seat for each in by_round for seat in each}}


def _ranks(totals: Mapping[int, _Total]) -> dict[int, int]:
    first_line: dict[_Total, int] = {}
    for line, total in enumerate(sorted(totals.values(), reverse=True), 1):
        first_line.setdefault(total, line)
    return {seat: first_line[total] for seat, total in totals.items()}
