import csv
import io

import pytest

from tests.support.evening import Evening
from tests.support.rooms import moved
from tilerace import messages as m
from tilerace import read_board
from tilerace_server.export import sheets
from tilerace_server.net import preview
from tilerace_server.rules import records
from tilerace_server.rules.commands import SeatCommand, decide
from tilerace_server.rules.races import Draw


def change(evening, **settings):
    evening.as_host(m.ChangeSettings(settings))


@pytest.fixture
def family():
    """After one race, the parent waits 81 s for the child."""
    evening = Evening("parent", "child", even=True)
    assert evening.waits == {"parent": 0, "child": 0}
    evening.race_at(parent=10, child=100)
    return evening


def test_the_wait_is_nine_tenths_of_the_gap_and_the_first_to_solve_wins(family):
    assert family.waits == {"parent": 81, "child": 0}
    family.race_at(parent=12, child=90)
    shown = [(r.name, r.place, r.time_ms, r.own_ms) for r in family.seen.racers]
    assert shown == [("child", 1, 90_000, 90_000), ("parent", 2, 93_000, 12_000)]
    assert family.waits == {"parent": 75.6, "child": 0}  # for the next race, from 11 s and 95 s


def test_the_usual_time_is_the_median_of_the_last_three_with_or_without_the_setting():
    evening = Evening("A", "B")
    for seconds in (1, 40, 10, 20):
        change(evening, seed="chosen boards count too")
        evening.race_at(A=seconds, B=120)
    assert evening.waits == {"A": 0, "B": 0}
    change(evening, even=True)
    assert evening.waits == {"A": 90, "B": 0}
    change(evening, even=False)
    assert evening.waits == {"A": 0, "B": 0}


@pytest.mark.parametrize(("time_limit_s", "longest"), [(3600, 180), (100, 50)])
def test_a_wait_is_at_most_three_minutes_and_half_the_time_limit(time_limit_s, longest):
    evening = Evening("A", "B")
    evening.race_at(A=10, B=1000)
    change(evening, even=True, time_limit_s=time_limit_s)
    assert evening.waits["A"] == longest


@pytest.mark.parametrize(
    ("left", "had_s", "counts_s"),
    [(1 / 2, 150, 300), (1, 100, 400), (2, 100, 400), (0.1, 85, None), (None, 200, None)],
)
def test_an_unfinished_race_counts_as_the_whole_board_at_that_pace_if_that_is_slower_than_usual(
    left, had_s, counts_s
):
    """`left` is the share of the distance that is left, or None for one who has not moved."""
    family = Evening("parent", "child", even=True)
    family.race_at(parent=10, child=100)
    change(family, board="5 1 2 3/9 6 7 4/13 10 11 8/14 0 15 12")
    family.start()
    assert read_board(family.room.race.board).distance == 10
    if left:
        family.move("child", round(10 * left))
    family.wait(had_s * 1000 - 1)
    family.end()
    usual_s = (100 + (counts_s or 100)) / 2
    assert family.room.usual_ms[family.seat("child")] == pytest.approx(1000 * usual_s, abs=5)


def test_one_who_is_four_times_slower_and_gives_up_once_beaten_soon_gets_a_fair_start():
    evening = Evening("A", "B", even=True, size="4x4")
    evening.start()
    evening.move("B", round(read_board(evening.room.race.board).distance * (1 - 6 / 16)))
    evening.solve("A", 4000)
    evening.wait(2000)
    evening.send("B", m.GiveUp())
    assert evening.waits["A"] == pytest.approx(0.9 * (16 - 4), abs=0.5)


def test_nobody_waits_for_one_who_has_been_away_for_a_minute(family):
    family.hang_up("child")
    family.wait(59_999)
    assert family.waits["parent"] == 81
    family.wait(1)
    assert family.waits["parent"] == 0


def test_when_nobody_earlier_is_racing_the_waits_shrink_alike_to_a_countdown():
    evening = Evening("fast", "middle", "slow", even=True)
    evening.race_at(fast=10, middle=50, slow=110)
    change(evening, countdown_s=3)
    evening.as_host(m.Start())
    evening.progress = {seat: moved() for seat in range(3)}
    evening.wait(3000)
    assert evening.waits == {"fast": 90, "middle": 54, "slow": 0}
    evening.wait(1000)
    evening.send("slow", m.GiveUp())
    assert evening.waits == {"fast": 40, "middle": 4, "slow": 0}


@pytest.mark.parametrize(("outage_began_s", "wait_s"), [(70, 86.5), (82, 81)])
def test_a_wait_that_ends_in_an_outage_lasts_until_its_racer_is_back(
    family, outage_began_s, wait_s
):
    family.start()
    starts_at = family.room.race.starts_at
    family.outage = starts_at + 1000 * outage_began_s, starts_at + 86_000
    family.now = starts_at + 86_500
    family.resume("parent")
    assert family.waits["parent"] == wait_s


def test_each_shuffle_has_its_own_usual_times(family):
    change(family, shuffle="easy")
    assert family.waits["parent"] == 0
    family.race_at(parent=1, child=11)
    assert family.waits["parent"] == 9
    change(family, shuffle="full")
    assert family.waits["parent"] == 81


def test_a_newcomer_has_no_wait_and_nobody_waits_for_one_who_sits_out_or_has_left(family):
    family.join("aunt")
    assert family.waits == {"parent": 81, "child": 0, "aunt": 0}
    family.send("child", m.SitOut(True))
    assert family.waits["parent"] == 0
    family.send("child", m.SitOut(False))
    family.send("child", m.Leave())
    assert family.waits["parent"] == 0


def test_sitting_out_until_the_countdown_does_not_dodge_the_wait(family):
    change(family, countdown_s=3)
    family.send("parent", m.SitOut(True))
    family.as_host(m.Start())
    assert family.waits["parent"] == 0
    family.send("parent", m.SitOut(False))
    assert family.waits["parent"] == 81


def test_each_size_has_its_own_usual_times_even_if_start_comes_with_the_change(family):
    host = family.sockets["parent"]
    asked = m.ChangeSettings({"size": "3x3"}), m.Start()
    rules = [SeatCommand(message, host, Draw("id", "seed")) for message in asked]
    assert decide(family.room, rules, family._facts)[1] == [None]  # the start is decided later
    change(family, size="3x3")
    assert family.waits["parent"] == 0
    change(family, size="4x4")
    assert family.waits["parent"] == 81


def test_a_seat_that_is_handed_over_keeps_its_wait_through_a_restart(family):
    family.join("laptop")
    family.hand_over("parent", "laptop")
    family.restart()
    assert family.waits == {"parent": 81, "child": 0}


def test_bests_files_and_previews_have_own_times(family):
    change(family, rounds=2)
    family.race_at(parent=8, child=80)
    score, head = family.running_score, family.heads[-1]
    assert {racer.name: racer.best_ms for racer in score.racers} == {"parent": 8000, "child": 80000}
    sheet = b"".join(sheets.race_sheet(head, {0: [], 1: []})).decode("utf-8-sig")
    columns = "name", "time_ms", "wait_ms", "own_ms"
    rows = [tuple(row[name] for name in columns) for row in csv.DictReader(io.StringIO(sheet))]
    assert rows == [("child", "80000", "0", "80000"), ("parent", "88500", "80500", "8000")]
    assert [row["round 1 (4x4) own_ms"] for row in family.sheet] == ["80000", "8000"]
    assert family.table == [(1, "child", 2), (2, "parent", 1)]
    assert preview.challenge(head, None).title == "parent solved this 4×4 in 8.00 s"
    assert preview.replay(head).text == "1. child 1:20.00 · 2. parent 8.00 s after waiting 80.5 s"


def test_ghosts_bring_their_own_times_and_wait_as_racers_do(family):
    family.race_at(parent=10, child=100)
    challenged = family.heads[-1]
    change_to = m.ChangeSettings({"challenge": challenged.race.id})
    family._apply(SeatCommand(change_to, family.sockets["parent"], Draw("", ""), 0, challenged))
    for seconds, beaten in ((11, False), (9, True)):
        family.race_at(parent=seconds, child=100)
        ghosts = [(g.name, g.wait_ms, g.time_ms) for g in records.ghosts(family.room.race)]
        assert ghosts == [("parent", 81_000, 91_000), ("child", 0, 100_000)]
        assert family.running_score.races[0].ghost is not beaten
        assert (family.seen.settings.challenge is None) is beaten


def test_a_finish_window_leaves_the_last_to_start_all_of_its_time(family):
    change(family, finish_window_s=20)
    family.start()
    family.solve("child", 5000)
    assert family.room.race.closes_at - family.room.race.starts_at == 81_000 + 20_000


def test_it_is_offered_once_after_three_wins_running_by_a_wide_gap():
    evening, offers = Evening("A", "B"), []
    for a, b in [(10, 20), (10, 20), (10, 14), (10, 20), (10, 20), (10, 20), (10, 20), (10, 20)]:
        evening.race_at(A=a, B=b)
        offers.append(evening.seen.offer_even)
    assert offers == [False] * 5 + [True, False, False]


def test_it_is_not_offered_to_one_who_only_beats_bots():
    evening = Evening("A")
    evening.join("B", bot=True)
    for _ in range(3):
        evening.race_at(A=10, B=50)
    assert not evening.seen.offer_even
