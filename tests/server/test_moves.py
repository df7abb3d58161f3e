"""A room's buffer of moves, with no socket and no store."""

from time import monotonic
from unittest.mock import Mock

import pytest

from tests.support.rooms import STARTS_AT, racing
from tilerace.messages import Move
from tilerace_server.node.peer import Member
from tilerace_server.node.room.moves import MoveBuffer
from tilerace_server.node.room.replica import RoomReplica
from tilerace_server.store.contract import Clock, Update

ROOM = racing(3)
MEMBERS = [Member(None, seat.connection, "token", None, seat.number) for seat in ROOM.seats]


@pytest.fixture
def replica():
    replica = RoomReplica(ROOM.code, None, changed=lambda *_: None, lagging=pytest.fail)
    replica.take(Update(ROOM.code, 0, 1, ROOM))
    return replica


@pytest.fixture
def buffer(replica):
    (clock := Clock()).observe(STARTS_AT, monotonic())
    buffer = MoveBuffer(replica, clock, most_pending=100, solved=Mock())
    buffer.follow_room()
    return buffer


def play(buffer, seat, at, moves):
    """True if the buffer asked for it to be stored at once."""
    hurried = buffer._solved.call_count
    buffer.accept(MEMBERS[seat], Move(1, at, moves), monotonic())
    return buffer._solved.call_count > hurried


def batched(buffer):
    batch = buffer.batch()
    return [(each.run.seat, each.run.moves) for each in batch.appends] if batch else []


def test_those_who_solve_within_one_batch_are_in_the_order_in_which_they_solved(buffer):
    assert [play(buffer, seat, 0, "LL") for seat in (0, 1, 2)] == [False] * 3
    assert [play(buffer, seat, 2, "U") for seat in (2, 0, 1)] == [True] * 3
    assert batched(buffer) == [(2, "LLU"), (0, "LLU"), (1, "LLU")]


def test_moves_are_offered_again_until_the_replica_shows_them(buffer, replica):
    play(buffer, 0, 0, "UD")
    (sent,) = buffer.batch().appends
    play(buffer, 0, 2, "L")
    assert batched(buffer) == [(0, "UDL")]
    replica.take(Update(ROOM.code, 1, 2, runs=[sent.run]))
    assert batched(buffer) == [(0, "L")]


def test_an_empty_batch_asks_for_a_place_that_is_held_back(buffer, replica):
    play(buffer, 0, 0, "LLU")
    replica.take(Update(ROOM.code, 1, 2, runs=[buffer.batch().appends[0].run]))
    assert buffer.batch().appends == []


def test_the_moves_of_one_who_gave_up_are_dropped(buffer, replica):
    for seat in (0, 1):
        play(buffer, seat, 0, "L")
    replica.take(Update(ROOM.code, 1, 2, ROOM.with_seat(ROOM.seats[0], gave_up=True)))
    assert buffer.follow_room() == []
    assert batched(buffer) == [(1, "L")]
