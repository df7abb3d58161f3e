import pytest
from msgspec.structs import replace

from tests.support.rooms import (
    CLOSES_AT,
    DRAW,
    STARTS_AT,
    TIMINGS,
    Progress,
    a_race,
    a_room,
    a_seat,
    at,
    finished,
    racing,
)
from tests.support.wire import BOARD
from tilerace import Size, scramble
from tilerace_server.rules import races
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Settings


def test_start_sets_the_deadlines_and_scrambles_the_drawn_seed():
    room = a_room(a_seat(0), settings=Settings(countdown_s=5, time_limit_s=60))
    race = races.start(room, DRAW, at(1000)).race
    assert (race.phase, race.starts_at, race.closes_at) == ("countdown", 6000, 66_000)
    assert (race.id, race.board) == (DRAW.race_id, str(scramble(Size(4, 4), DRAW.seed)))


def test_start_uses_a_chosen_board_once_and_names_its_blank_truly():
    room = a_room(a_seat(0), settings=Settings("3x3", "corner", board=BOARD))
    room = races.start(room, DRAW, at(0))
    assert (room.race.board, room.race.blank, room.race.seed) == (BOARD, "anywhere", None)
    assert room.settings == Settings("3x3", "corner")


def test_start_forgets_those_who_left_and_the_last_race_s_marks():
    stayed = a_seat(0, ready=True, entered=True, gave_up=True)
    room = a_room(stayed, a_seat(1, token_hash=None), race=a_race(phase="finished"))
    room = races.start(room, DRAW, at(0))
    assert (room.seats, room.race.number) == ((a_seat(0),), 2)


def test_the_countdown_ends_at_its_time_and_enters_even_those_away():
    room = a_room(a_seat(0), a_seat(1, away_since=0), race=a_race(phase="countdown"))
    assert races.deadline(room) == STARTS_AT
    assert races.advance(room, at(STARTS_AT - 1)) is room
    room = races.advance(room, at(STARTS_AT))
    assert (room.phase, [seat.entered for seat in room.seats]) == ("racing", [True, True])
    assert races.deadline(room) == CLOSES_AT


def test_a_race_that_is_ended_late_lasted_only_until_its_limit():
    room = racing()
    assert races.advance(room, at(CLOSES_AT - 1)) is room
    room = races.advance(room, at(CLOSES_AT + 5000))
    assert (room.phase, room.race.lasted_ms) == ("finished", CLOSES_AT - STARTS_AT)
    assert races.deadline(room) is None


def test_a_race_ends_when_all_have_finished_or_given_up():
    room, facts = racing(), at(STARTS_AT + 900, finished(1, 901), Progress())
    assert races.advance(room, facts) is room
    room = races.advance(races.give_up(room, room.seats[1], None, facts), facts)
    assert (room.phase, room.race.lasted_ms, room.previous.id) == ("finished", 901, "race id")


@pytest.mark.parametrize(("seat", "race"), [(0, None), (1, 2)], ids=["finished", "another race"])
def test_only_one_who_is_running_that_race_can_give_up(seat, race):
    room = racing()
    with pytest.raises(Refusal, match="not racing"):
        races.give_up(room, room.seats[seat], race, at(STARTS_AT, finished(1, 0), Progress()))


def test_absence_ends_a_race_only_after_a_finish_and_a_wait_that_leaves_out_outages():
    room = replace(
        racing(), seats=(racing().seats[0], a_seat(1, entered=True, away_since=STARTS_AT))
    )
    due, progress = STARTS_AT + TIMINGS.racers_away, (finished(1, 5), Progress())
    assert races.advance(room, at(due - 1, *progress)) is room
    assert races.advance(room, at(due, *progress, asleep=1)) is room
    assert races.advance(room, at(due, *progress)).phase == "finished"
    nobody_here = room.with_seat(room.seats[0], away=room.seats[1].away)
    assert races.advance(nobody_here, at(due, Progress(), Progress())) is nobody_here


def test_time_away_in_a_race_does_not_count_toward_freeing_the_seat():
    room = a_room(a_seat(0, entered=True, away_since=0), race=a_race(called_awake=7000))
    (seat,) = races.advance(room, at(CLOSES_AT)).seats
    assert seat.away.freed_at == CLOSES_AT + TIMINGS.seat_away - 7000
