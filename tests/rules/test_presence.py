import pytest

from tests.support.rooms import TIMINGS, a_room, a_seat, at
from tilerace_server.rules.presence import Leases, LocalSockets, add_watcher, reconcile
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Away, NodePresence, RoomState

NOW, LEASES_READ = 5000, 4000


def reconciled(room, open_seats=(), watchers=0, alive=("here", "there"), asleep=0):
    here = LocalSockets("here", {f"connection {seat}" for seat in open_seats}, watchers)
    return reconcile(room, here, Leases(alive, LEASES_READ), at(NOW, asleep=asleep))


def split_room(there_since=0):
    nodes = {"here": NodePresence(0), "there": NodePresence(there_since, watchers=2)}
    return a_room(a_seat(0), a_seat(1, node="there"), nodes=nodes)


def test_a_room_that_agrees_with_the_sockets_is_left_as_it_is():
    room = split_room()
    assert reconciled(room, open_seats=[0]) is room


def test_a_seat_whose_socket_is_gone_is_away_from_now_in_awake_time():
    room = reconciled(split_room(), asleep=1000)
    assert [seat.away for seat in room.seats] == [Away(4000, 4000 + TIMINGS.seat_away, 4000), None]
    assert list(room.nodes) == ["there"]


def test_a_seat_that_is_away_already_keeps_its_time():
    room = a_room(a_seat(0, away_since=7))
    assert reconciled(room) is room


def test_a_dead_node_s_seats_are_away_and_its_watchers_forgotten():
    room = reconciled(split_room(), open_seats=[0], alive=["here"])
    assert ([seat.connected for seat in room.seats], room.watchers) == ([True, False], 0)


@pytest.mark.parametrize(("since", "kept"), [(LEASES_READ - 1, False), (LEASES_READ, True)])
def test_a_node_that_came_after_the_leases_were_read_is_not_taken_for_dead(since, kept):
    room = reconciled(split_room(since), open_seats=[0], alive=["here"])
    assert (room.seats[1].connected, "there" in room.nodes) == (kept, kept)


def test_a_node_with_only_watchers_stays_in_the_room():
    assert reconciled(split_room(), watchers=3).nodes["here"] == NodePresence(0, 3)


def test_a_room_that_does_not_exist_gains_no_node():
    assert reconciled(RoomState("K7QF2M"), watchers=1).nodes == {}


def test_watchers_are_bounded_over_all_nodes():
    room = add_watcher(split_room(), "here", NOW, most=3)
    with pytest.raises(Refusal, match="its 3 watchers"):
        add_watcher(room, "here", NOW, most=3)
