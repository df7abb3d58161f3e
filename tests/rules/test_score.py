import pytest

from tests.support.evening import Evening
from tilerace import messages as m
from tilerace_server.rules import score


@pytest.mark.parametrize(
    ("latest", "expected"),
    [
        ([1, 2, 3, 4], None),
        ([900, 100, 300, 200, 400], 300),
        ([None, 100, 300, 200, 401], 300),
        ([None, 100, None, 200, 400], "dnf"),
        ([9000, 10_000, 10_010, 10_010, 12_000], 10_010),
        ([9000, 10_009, 10_009, 10_019, 12_000], 10_000),
    ],
)
def test_ao5_cuts_each_time_and_rounds_their_mean(latest, expected):
    assert score.ao5(latest) == expected


def test_the_list_of_past_races_is_bounded():
    evening = Evening("A")
    for _ in range(150):
        evening.race("A")
    assert [past.race for past in evening.running_score.races] == list(range(150, 50, -1))


def test_a_win_needs_someone_to_beat():
    evening = Evening("A")
    for _ in range(2):
        evening.race("A")
    evening.join("B")
    evening.race("B")
    assert [(racer.name, racer.wins) for racer in evening.running_score.racers] == [
        ("B", 1),
        ("A", 0),
    ]


def test_beating_a_ghost_is_a_win_and_a_ghost_that_wins_is_marked():
    origin = Evening("Ghost")
    origin.race("Ghost", after_ms=500)
    evening = Evening("A", challenge="race 0", challenged=origin.heads[0])
    evening.race("A", after_ms=600)
    evening.race("A", after_ms=400)
    running = evening.running_score
    assert [(past.winner, past.ghost) for past in running.races] == [("A", False), ("Ghost", True)]
    assert running.racers[0].wins == 1


def test_a_solve_with_help_sets_no_best():
    evening = Evening("A")
    evening.race("A", after_ms=900)
    evening.race("A", after_ms=100, helped=True)
    running = evening.running_score
    assert (running.racers[0].races, running.racers[0].best_ms) == (2, 901)
    assert [past.helped for past in running.races] == [True, False]


def test_a_dead_phone_s_dnfs_leave_the_average_once_its_seat_is_handed_over():
    evening = Evening("A", "phone")
    for time_ms in (1000, 2000, 3000):
        evening.race("phone", after_ms=time_ms)
    evening.join("laptop")
    for time_ms in (4000, 5000):
        evening.race("laptop", after_ms=time_ms)
    assert evening.running_score.racers[0].ao5_ms == "dnf"
    evening.hand_over("phone", "laptop")
    best = evening.running_score.racers[0]
    assert (best.races, best.wins, best.best_ms, best.ao5_ms) == (5, 5, 1001, 3000)


def test_past_races_follow_a_name_that_the_host_gave():
    evening = Evening("A", "Rude")
    evening.race("Rude")
    evening.send("Rude", m.Leave())
    evening.as_host(m.Rename("Polite", 1))
    assert evening.running_score.races[0].winner == "Polite"


def test_a_race_in_which_nobody_moved_changes_no_score():
    evening = Evening("A", "B")
    for _ in range(5):
        evening.race("A", "B")
    before = evening.running_score
    for _ in range(2):
        evening.race()
    assert (evening.running_score, before.racers[0].ao5_ms) == (before, 1000)
