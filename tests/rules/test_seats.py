import pytest
from msgspec.structs import replace

from tests.support.rooms import TIMINGS, a_race, a_room, a_seat, at
from tilerace_server.rules import seats
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Connection, RoomSettings

NEW = Connection("new", "here", 9)
LATER = at(TIMINGS.seat_yields + 10)


def full(*seated, **fields):
    return a_room(*seated, settings=RoomSettings(max_racers=len(seated)), **fields)


def join(room, facts, token_hash="new hash"):
    return seats.join(room, "New", False, token_hash, NEW, facts)


def numbers(room):
    return [seat.number for seat in room.seats]


def test_a_full_room_gives_away_the_seat_away_longest():
    room = full(a_seat(0), a_seat(1, away_since=10), a_seat(2, away_since=5))
    assert numbers(join(room, LATER)) == [0, 1, 3]


@pytest.mark.parametrize(
    "room",
    [
        full(a_seat(0), a_seat(1, away_since=11)),
        full(a_seat(0), a_seat(1, away_since=0), host=1),
        full(a_seat(0, away_since=0), a_seat(1), host=1),
        full(a_seat(0), a_seat(1, away_since=0), race=a_race()),
    ],
    ids=["after a short absence", "the host's", "the creator's", "in a race"],
)
def test_a_full_room_does_not_give_a_seat_away(room):
    with pytest.raises(Refusal, match="room is full"):
        join(room, LATER)


def test_one_whose_seat_was_given_away_gets_it_back_when_there_is_space():
    room = join(full(a_seat(0), a_seat(1, away_since=0)), LATER)
    with pytest.raises(Refusal, match="room is full"):
        seats.resume(room, "hash 1", NEW, LATER)
    room = seats.resume(seats.free(room, room.seats[1], "left"), "hash 1", NEW, LATER)
    assert (room.seats[1].number, room.seats[1].name, room.next_seat) == (1, "Racer 1", 3)


def test_the_latest_hundred_freed_seats_are_remembered_and_absent_ones_longest():
    room = a_room(a_seat(0), a_seat(1, away_since=0), race=a_race(phase="finished"))
    room = seats.free_abandoned(room, at(TIMINGS.seat_away))
    for visitor in range(150):
        room = join(room, LATER, f"visitor {visitor}")
        room = seats.free(room, room.seats[-1], "left")
    assert [seat.number for seat in room.freed] == [1, *range(53, 152)]


def test_one_who_sits_out_still_does_after_a_long_absence():
    room = a_room(a_seat(0), replace(a_seat(1, away_since=0), sit_out=True))
    room = seats.free_abandoned(room, at(TIMINGS.seat_away))
    assert (room.seat(1), seats.resume(room, "hash 1", NEW, LATER).seat(1).sit_out) == (None, True)
