"""Who is connected, and through which node.

There is no rule for a disconnect. Instead each node says which of its sockets are open, and every
other seat of that node is marked away. So it does no harm if a node notices a close late or twice.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from tilerace_server.config import flag_for
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Away, NodePresence, RoomState


@dataclass(frozen=True, slots=True)
class LocalSockets:
    """The sockets that one node has open in a room."""

    node: str
    racers: Container[str]  # the ids of their connections
    watchers: int
    # When anything last came from each socket that has since closed, on the store's clock.
    last_heard: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Leases:
    """The nodes that were alive at the time `read_at`."""

    nodes: Container[str]
    read_at: int


def reconcile(room: RoomState, here: LocalSockets, leases: Leases, facts: Facts) -> RoomState:
    """Forgets dead nodes, and marks away every seat whose node is dead or whose socket is gone."""
    if not room.exists:
        return room
    nodes = {
        node: presence
        for node, presence in room.nodes.items()
        # A node that entered after the leases were read may have only just started, so it stays.
        if node != here.node and (node in leases.nodes or presence.since >= leases.read_at)
    }
    seated_here = False
    for seat in room.seats:
        if not seat.connected or seat.connection.node in nodes:
            continue
        if seat.connection.id in here.racers:
            seated_here = True
        else:
            silent_ms = facts.now - here.last_heard.get(seat.connection.id, facts.now)
            away = Away(facts.awake, facts.awake + facts.timings.seat_away, facts.awake - silent_ms)
            room = room.with_seat(seat, away=away)
    if seated_here or here.watchers:
        since = room.nodes.get(here.node, NodePresence(facts.now)).since
        nodes[here.node] = NodePresence(since, here.watchers)
    return room if nodes == room.nodes else replace(room, nodes=nodes)


def add_node(room: RoomState, node: str, now: int, new_watchers: int = 0) -> RoomState:
    old = room.nodes.get(node, NodePresence(now))
    presence = NodePresence(old.since, old.watchers + new_watchers)
    return replace(room, nodes={**room.nodes, node: presence})


def add_watcher(room: RoomState, node: str, now: int, most: int) -> RoomState:
    if room.watchers >= most:
        message = f"This room has its {most} watchers ({flag_for('max_watchers')})."
        raise Refusal("room_full", message, reason="watchers")
    return add_node(room, node, now, new_watchers=1)
