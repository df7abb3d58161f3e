import pytest
from msgspec.structs import replace

from tests.support.evening import Evening
from tests.support.rooms import (
    CLOSES_AT,
    DRAW,
    STARTS_AT,
    TIMINGS,
    a_race,
    a_room,
    a_seat,
    at,
    finished,
    moved,
    racing,
)
from tests.support.wire import BOARD
from tilerace import Size, scramble
from tilerace import messages as m
from tilerace_server.rules import races, records
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import RoomSettings


def test_start_sets_the_deadlines_and_scrambles_the_drawn_seed():
    room = a_room(a_seat(0), settings=RoomSettings(countdown_s=5, time_limit_s=60))
    race = races.start(room, DRAW, 0, at(1000)).race
    assert (race.phase, race.starts_at, race.closes_at) == ("countdown", 6000, 66_000)
    assert (race.id, race.board) == (DRAW.race_id, str(scramble(Size(4, 4), DRAW.seed)))


def test_start_uses_a_chosen_board_once_and_names_its_blank_truly():
    room = a_room(a_seat(0), settings=RoomSettings("3x3", "corner", board=BOARD))
    room = races.start(room, DRAW, 0, at(0))
    assert (room.race.board, room.race.blank, room.race.seed) == (BOARD, "anywhere", None)
    assert room.settings == RoomSettings("3x3", "corner")


def test_start_forgets_those_who_left_and_the_last_race_s_marks():
    stayed = a_seat(0, ready=True, entered=True, gave_up=True)
    room = a_room(stayed, a_seat(1, token_hash=None), race=a_race(phase="finished"))
    room = races.start(room, DRAW, 0, at(0))
    assert (room.seats, room.race.number) == ((a_seat(0),), 2)


def test_the_countdown_ends_at_its_time_and_enters_even_those_away():
    room = a_room(a_seat(0), a_seat(1, away_since=0), race=a_race(phase="countdown"))
    assert races.deadline(room, at(0)) == (STARTS_AT, None)
    assert races.advance(room, at(STARTS_AT - 1)) is room
    room = races.advance(room, at(STARTS_AT))
    assert (room.phase, [seat.entered for seat in room.seats]) == ("racing", [True, True])
    assert races.deadline(room, at(STARTS_AT)) == (CLOSES_AT, "time_limit")


def test_a_race_that_is_ended_late_lasted_only_until_its_limit():
    room = racing()
    assert races.advance(room, at(CLOSES_AT - 1)) is room
    room = races.advance(room, at(CLOSES_AT + 5000, moved(), moved()))
    assert (room.phase, room.race.lasted_ms) == ("finished", CLOSES_AT - STARTS_AT)
    assert races.deadline(room, at(CLOSES_AT)) is None


def test_a_race_ends_when_all_have_finished_or_given_up():
    room, facts = racing(), at(STARTS_AT + 900, finished(1, 901), moved())
    assert races.advance(room, facts) is room
    room = races.advance(races.give_up(room, room.seats[1], None, facts), facts)
    assert (room.phase, room.race.lasted_ms, room.previous.id) == ("finished", 901, "race id")


@pytest.mark.parametrize(("seat", "race"), [(0, None), (1, 2)], ids=["finished", "another race"])
def test_only_one_who_is_running_that_race_can_give_up(seat, race):
    room = racing()
    with pytest.raises(Refusal, match="not racing"):
        races.give_up(room, room.seats[seat], race, at(STARTS_AT, finished(1, 0), moved()))


def test_absence_ends_a_race_only_after_a_finish_and_a_wait_that_leaves_out_outages():
    room = replace(
        racing(), seats=(racing().seats[0], a_seat(1, entered=True, away_since=STARTS_AT))
    )
    due, progress = STARTS_AT + TIMINGS.racers_away, (finished(1, 5), moved())
    assert races.advance(room, at(due - 1, *progress)) is room
    assert races.advance(room, at(due, *progress, asleep=1)) is room
    assert races.advance(room, at(due, *progress)).phase == "finished"
    nobody_here = room.with_seat(room.seats[0], away=room.seats[1].away)
    assert races.advance(nobody_here, at(due, moved(), moved())) is nobody_here


def test_time_away_in_a_race_does_not_count_toward_freeing_the_seat():
    room = a_room(a_seat(0, entered=True, away_since=0), race=a_race(called_awake=7000))
    (seat,) = races.advance(room, at(CLOSES_AT, moved())).seats
    assert seat.away.freed_at == CLOSES_AT + TIMINGS.seat_away - 7000


@pytest.mark.parametrize(("countdown_s", "starts_at"), [(0, 1300), (3, 4000)])
def test_with_no_countdown_the_clock_starts_one_lag_after_the_start(countdown_s, starts_at):
    room = a_room(a_seat(0), settings=RoomSettings(countdown_s=countdown_s))
    assert races.start(room, DRAW, 300, at(1000)).race.starts_at == starts_at


def test_one_who_sits_out_is_not_entered_and_someone_must_race():
    room = a_room(a_seat(0, sit_out=True), a_seat(1), race=a_race(phase="countdown"))
    assert [seat.entered for seat in races.advance(room, at(STARTS_AT)).seats] == [False, True]
    with pytest.raises(Refusal, match="Everyone sits out"):
        races.start(a_room(room.seats[0]), DRAW, 0, at(0))


def test_the_host_s_end_first_closes_the_race_and_then_finishes_it():
    facts = at(STARTS_AT + 700, moved(), moved())
    closed = races.end(racing(), None, facts)
    assert (closed.phase, closed.race.closes_at) == ("racing", facts.now)
    race = races.advance(closed, at(facts.now - 1, moved(), moved())).race
    assert (race.phase, race.end_reason) == ("finished", "host")


@pytest.mark.parametrize(
    ("window_s", "expected"),
    [(30, (STARTS_AT + 34_000, "finish_window")), (3600, (CLOSES_AT, "time_limit"))],
)
def test_the_finish_window_runs_from_the_first_finish_unless_the_limit_is_sooner(
    window_s, expected
):
    progress = finished(2, 9000), finished(1, 4000), moved()
    room = races.advance(racing(3, finish_window_s=window_s), at(STARTS_AT + 9000, *progress))
    assert races.deadline(room, at(STARTS_AT + 9000, *progress)) == expected
    assert races.advance(room, at(expected[0], *progress)).race.end_reason == expected[1]


def test_a_limit_that_passed_in_an_outage_waits_for_those_who_solved_meanwhile():
    room, back = racing(), CLOSES_AT + 5000
    due = back + TIMINGS.places_held
    assert races.advance(room, at(due - 1, moved(), moved(), outage_ended=back)) is room
    unplaced = moved(steps=3, distance=0)
    assert races.advance(room, at(due, unplaced, moved(), outage_ended=back)) is room
    placed = finished(1, 900)
    assert races.advance(room, at(due, placed, moved(), outage_ended=back)).phase == "finished"


@pytest.mark.parametrize(
    ("progress", "recorded"),
    [([moved()], False), ([moved(steps=1)], True), ([moved()] * 2, True)],
)
def test_only_a_solo_board_that_nobody_touched_leaves_no_record(progress, recorded):
    room = races.advance(racing(len(progress)), at(CLOSES_AT, *progress))
    assert (room.race.recorded, bool(room.previous)) == (recorded, recorded)


def against_a_bot(wait_for_bots=False):
    evening = Evening("A", "B", wait_for_bots=wait_for_bots)
    evening.join("Bot", bot=True)
    evening.start()
    return evening


def ends_after_the_wait_for_bots(evening):
    evening.wait(TIMINGS.bots_awaited - 1)
    assert evening.room.phase == "racing"
    evening.wait(1)
    return evening.room.phase == "finished" and evening.seen.end_reason == "bots"


@pytest.mark.parametrize("wait_for_bots", [False, True])
def test_a_race_stops_waiting_for_bots_once_a_person_has_solved_and_the_rest_are_done(
    wait_for_bots,
):
    evening = against_a_bot(wait_for_bots)
    evening.solve("A")
    assert not ends_after_the_wait_for_bots(evening)
    evening.send("B", m.GiveUp())
    assert ends_after_the_wait_for_bots(evening) != wait_for_bots


def test_with_no_person_s_solve_a_race_stops_waiting_only_for_bots_that_stay_away():
    evening = against_a_bot()
    for device in "AB":
        evening.send(device, m.GiveUp())
    evening.hang_up("Bot")
    evening.resume("Bot")
    assert not ends_after_the_wait_for_bots(evening)
    evening.hang_up("Bot")
    assert ends_after_the_wait_for_bots(evening)


def test_a_challenge_stays_the_next_race_until_it_is_beaten_unaided():
    origin = Evening("Ghost", size="3x3")
    origin.race("Ghost", after_ms=500)
    evening = Evening("A", challenge="race 0", challenged=origin.heads[0])
    for finishers, ms, helped in (("", 0, 0), ("A", 500, 0), ("A", 9, True), ("A", 499, False)):
        assert evening.seen.settings.challenge == "race 0"
        evening.race(*finishers, after_ms=ms, helped=bool(helped))
        assert (evening.seen.board, evening.seen.seed) == (origin.seen.board, origin.seen.seed)
    assert evening.seen.settings.choice is None


def test_each_who_did_not_finish_is_said_to_have_given_up_or_run_out_of_time():
    evening = Evening("Slow", "Quits", "Leaves", "Leaves later")
    evening.start()
    evening.send("Quits", m.GiveUp())
    evening.send("Leaves", m.Leave())
    assert [racer.dnf_reason for racer in evening.seen.racers] == [None, None, "gave_up", "gave_up"]
    evening.end()
    evening.send("Leaves later", m.Leave())
    evening.join("Leaves later")
    reasons = ["out_of_time", "gave_up", "gave_up", "out_of_time"]
    for racers in (evening.seen.racers, evening.heads[0].results):
        assert [racer.dnf_reason for racer in racers] == reasons


def test_a_challenge_that_is_passed_on_keeps_up_to_20_of_its_ghosts_each_with_its_record():
    def challenged_by(head, *racers):
        evening = Evening(*racers, challenge=head.race.id, challenged=head)
        evening.heads.append(head)  # so that its race gets another id
        return evening

    origin = Evening("A")
    origin.race("A", after_ms=500)
    second = challenged_by(origin.heads[0], "B")
    second.race(quitting="B")
    third = challenged_by(second.heads[-1], *map(str, range(30)))
    third.race(*map(str, range(30)))
    ghosts = [(each.name, each.place, each.record) for each in third.seen.ghosts]
    assert ghosts == [("A", 1, "race 0"), ("B", None, "race 1")]
    assert len(records.challenge_of(third.heads[-1]).ghosts) == 20


@pytest.mark.parametrize("shuffle", ["easy", "medium"])
def test_a_shuffle_holds_for_every_round_and_its_challenge_and_sets_no_best(shuffle):
    evening, board = (
        Evening("A", "B", shuffle=shuffle),
        scramble(Size(4, 4), "seed", shuffle=shuffle),
    )
    for _ in range(2):
        evening.race("A")
        assert (evening.seen.board, evening.seen.shuffle) == (str(board), shuffle)
    assert [(r.wins, r.best_ms) for r in evening.running_score.racers] == [(2, None), (0, None)]
    challenge = Evening("C", challenge="race 1", challenged=evening.heads[-1])
    challenge.race("C")
    assert (challenge.seen.board, challenge.seen.shuffle) == (str(board), shuffle)
