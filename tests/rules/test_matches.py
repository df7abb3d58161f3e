import itertools

from hypothesis import given
from hypothesis import strategies as st

from tests.support.rooms import a_result
from tilerace_server.rules import matches, standings
from tilerace_server.rules.matches import Round
from tilerace_server.rules.state import Match

SEATS = range(8)


@st.composite
def races(draw):
    """A race's results in standings order, and the seats that gave up or left."""
    seats = draw(st.lists(st.sampled_from(SEATS), min_size=1, unique=True))
    finishers = draw(st.integers(0, len(seats)))
    results = [
        a_result(seat, place, 100 * place) for place, seat in enumerate(seats[:finishers], 1)
    ]
    for seat in seats[finishers:]:
        results.append(
            a_result(seat, steps=draw(st.integers(0, 2)), distance=draw(st.integers(1, 3)))
        )
    by_standing = {standings.of_result(result): result for result in results}
    ordered = tuple(by_standing[each] for each in standings.in_order(by_standing))
    return ordered, draw(st.sets(st.sampled_from(seats)))


def a_round(results, quitters=()):
    winner = results[0].seat if results[0].place else None
    return Round("3x3", tuple(results), matches.points(results, quitters), winner)


def played(*rounds, seated=SEATS):
    match = Match(25)
    for each in rounds:
        match = matches.add_round(match, each, seated)
    return match


def beats(one, other, quitters):
    """The rule as the protocol words it, for one pair."""

    def out(result):
        return not result.place and (result.seat in quitters or result.steps == 0)

    if one.place:
        return not other.place or one.place < other.place
    if other.place or out(one):
        return False
    return out(other) or one.distance < other.distance


@given(races())
def test_a_racer_scores_one_for_each_racer_beaten_and_one_for_solving(race):
    results, quitters = race
    assert matches.points(results, quitters) == tuple(
        sum(beats(one, other, quitters) for other in results) + bool(one.place) for one in results
    )


@given(races())
def test_a_finisher_s_points_depend_only_on_place_and_field_and_pass_all_others(race):
    scored = list(zip(race[0], matches.points(*race), strict=True))
    finishers = [points for result, points in scored if result.place]
    assert finishers == list(range(len(scored), len(scored) - len(finishers), -1))
    others = [points for result, points in scored if not result.place]
    assert all(mine > theirs for mine, theirs in itertools.product(finishers, others))


@given(st.lists(races(), min_size=1, max_size=5))
def test_the_table_adds_up_the_rounds_and_goes_by_points_then_wins(results):
    rounds = [a_round(*each) for each in results]
    before, match = played(*rounds[:-1]), played(*rounds)
    gains = [
        {r.seat: points for r, points in zip(each.results, each.points, strict=True)}
        for each in rounds
    ]
    assert {e.seat for e in match.table} == {seat for each in gains for seat in each}
    lines_before = [entry.seat for entry in before.table]
    for line, entry in enumerate(match.table):
        assert entry.points == sum(each.get(entry.seat, 0) for each in gains)
        assert entry.wins == sum(each.winner == entry.seat for each in rounds)
        assert entry.gained == gains[-1].get(entry.seat, 0)
        if entry.seat in lines_before:
            assert lines_before.index(entry.seat) == line + entry.rose
    ranks = [(entry.points, entry.wins) for entry in match.table]
    assert (ranks, match.played) == (sorted(ranks, reverse=True), len(rounds))


def in_finishing_order(*seats):
    return a_round([a_result(seat, place, place) for place, seat in enumerate(seats, 1)])


def test_a_tie_in_points_goes_to_more_wins():
    match = played(in_finishing_order(0, 1, 2, 3), in_finishing_order(3, 1, 0, 2))
    assert [(e.seat, e.points) for e in match.table] == [(0, 6), (1, 6), (3, 5), (2, 3)]


def test_a_tie_in_points_and_wins_goes_to_the_latest_round():
    match = played(in_finishing_order(0, 1), in_finishing_order(1, 0))
    assert [(e.seat, e.points, e.rose) for e in match.table] == [(1, 3, 1), (0, 3, -1)]


def test_the_table_is_bounded_and_keeps_everyone_who_is_seated():
    rounds = [in_finishing_order(*range(first, first + 100)) for first in (0, 100, 200)]
    listed = {entry.seat for entry in played(*rounds, seated=range(200, 300)).table}
    assert listed == {*range(50), *range(100, 150), *range(200, 300)}
