from tests.support.evening import Evening
from tests.support.rooms import a_result, a_room, a_seat
from tilerace import messages as m
from tilerace_server.rules import matches, results
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import MatchState


def test_a_racer_scores_one_for_each_racer_beaten_and_one_for_solving():
    evening = Evening("Solves", "Near", "Far", "As far", "Quits", "Idle", rounds=2)
    evening.start()
    for device, distance in (("Near", 1), ("Far", 9), ("As far", 9), ("Quits", 1)):
        evening.move(device, distance)
    evening.send("Quits", m.GiveUp())
    evening.solve("Solves")
    evening.end()
    assert [(rank, points) for rank, _, points in evening.table] == [
        (1, 6), (2, 4), (3, 2), (3, 2), (5, 0), (5, 0),
    ]  # fmt: skip


def test_a_tie_in_points_goes_to_more_wins():
    evening = Evening(*"ABCD", rounds=3)
    evening.race(*"ABCD")
    evening.race(*"DBAC")
    assert evening.table == [(1, "A", 6), (2, "B", 6), (3, "D", 5), (4, "C", 3)]
    assert [line.behind_on for line in evening.seen.match.racers] == [None, "wins", None, None]


def test_a_tie_in_points_and_wins_goes_to_the_latest_round_that_differs():
    evening = Evening("A", "B", rounds=3)
    evening.race("A", "B")
    evening.race("B", "A")
    assert [(line.name, line.rose) for line in evening.seen.match.racers] == [("B", 1), ("A", -1)]
    evening.race(moving="AB")
    assert (evening.table, evening.seen.match.champion) == ([(1, "B", 3), (2, "A", 3)], 1)
    assert [row["behind_on"] for row in evening.sheet] == ["", "later_round"]


def test_racers_who_do_exactly_the_same_share_the_title():
    evening = Evening("A", "B", "C", rounds=3)
    for _ in range(3):
        assert evening.seen.match.champions == []
        evening.race(moving="AB")
    assert evening.table == [(1, "A", 3), (1, "B", 3), (3, "C", 0)]
    assert (evening.seen.match.champions, evening.seen.match.champion) == ([0, 1], None)
    assert [row["rank"] for row in evening.sheet] == ["1", "1", "3"]


def test_nobody_is_champion_on_no_points():
    evening = Evening("A", "B", rounds=2)
    for _ in range(2):
        evening.race(quitting="AB")
    assert (evening.seen.match.champions, evening.seen.match.champion) == ([], None)


def test_a_round_in_which_nobody_moved_is_played_again():
    evening = Evening("A", "B", rounds=2)
    evening.race("A")
    evening.race()
    assert (evening.seen.match.played, evening.seen.match.race, evening.seen.race) == (1, 1, 2)
    evening.race("B")
    assert (evening.seen.match.played, len(evening.score.rounds)) == (2, 2)


def test_after_a_hand_over_the_room_and_its_file_name_one_champion():
    evening = Evening("A", "B", rounds=2)
    evening.race("A", "B")
    evening.hang_up("B")
    evening.join("laptop")
    evening.race("laptop", "A")
    evening.hand_over("B", "laptop")
    assert (evening.table, evening.seen.match.champions) == ([(1, "B", 3), (2, "A", 3)], [1])
    assert [(row["rank"], row["name"]) for row in evening.sheet] == [("1", "B"), ("2", "A")]


def test_one_who_won_on_a_new_device_has_one_line_with_that_time_everywhere():
    evening = Evening("A", "B", rounds=3)
    evening.race("B")
    evening.join("laptop", "B")
    evening.race("laptop", after_ms=700)
    evening.hand_over("B", "laptop")
    listed = [(r.seat, r.status, r.time_ms, r.steps, r.connected) for r in evening.seen.racers]
    assert listed == [(1, "finished", 701, 5, True), (0, "dnf", None, 0, True)]
    running = evening.running_score
    assert [(r.name, r.races, r.wins) for r in running.racers] == [("B", 2, 2), ("A", 2, 0)]
    assert [past.seat for past in running.races] == [1, 1]


def test_of_two_merged_seats_that_raced_one_round_the_better_stands_and_the_other_gives_no_points():
    evening = Evening("A", "B", "C", rounds=2)
    evening.race("C", "B", "A")
    evening.hand_over("B", "C")
    assert evening.table == [(1, "B", 2), (2, "A", 1)]


def test_a_removed_leader_is_off_the_table_and_the_score_and_the_others_keep_their_points():
    evening = Evening("A", "B", rounds=3)
    for _ in range(2):
        evening.race("B", "A")
    evening.as_host(m.Kick(1))
    assert evening.table == [(1, "A", 2)]
    assert [racer.name for racer in evening.running_score.racers] == ["A"]
    assert [racer.removed for racer in evening.seen.racers] == [True, False]
    evening.race("A")
    assert (evening.seen.match.champions, len(evening.sheet)) == ([0], 1)


def test_the_file_tells_namesakes_and_bots_apart_and_says_why_each_did_not_finish():
    evening = Evening("A", rounds=2)
    evening.join("one", "Expert", bot=True)
    evening.join("other", "Expert", bot=True)
    evening.race("A", quitting=["one"], moving=["other"])
    assert [(r["label"], r["bot"], r["round 1 (4x4) outcome"]) for r in evening.sheet] == [
        ("A", "no", "solved"),
        ("Expert #3 (bot)", "yes", "out_of_time"),
        ("Expert #2 (bot)", "yes", "gave_up"),
    ]


def test_the_room_s_table_is_bounded_and_keeps_everyone_who_is_seated():
    def a_round(seats):
        raced = tuple(a_result(seat, place, place) for place, seat in enumerate(seats, 1))
        return matches.Round("3x3", raced, matches.points(raced), seats[0])

    rounds = tuple(a_round(range(first, first + 100)) for first in (0, 100, 200))
    room = a_room(*map(a_seat, range(200, 300)), match=MatchState(25, 3))
    listed = {line.seat for line in results.with_score(room, Score(rounds=rounds)).match.table}
    assert listed == {*range(50), *range(100, 150), *range(200, 300)}


def test_merged_and_removed_seats_are_forgotten_once_no_result_names_them():
    evening = Evening("A", "B", "C", "D", rounds=2)
    evening.race("A")
    evening.hand_over("B", "C")
    evening.as_host(m.Kick(3))
    assert (evening.room.merged, evening.room.removed) == ({2: 1}, (3,))
    evening.as_host(m.ChangeSettings({"rounds": 2}))
    evening.race("A")
    for visitor in map(str, range(101)):
        evening.join(visitor)
        evening.as_host(m.Kick(evening.seat(visitor)))
    assert (evening.room.merged, len(evening.room.removed)) == ({}, 100)
