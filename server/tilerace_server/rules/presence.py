"""Who is connected, and through which node.

No rule handles a disconnect. A node instead states which of its sockets are open, and whoever is
not among them is away. That holds however the news came, late, twice or not at all.
"""

from collections.abc import Container
from dataclasses import dataclass

from msgspec.structs import replace

from tilerace_server.config import flag_for
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Away, Facts, Post, Room


@dataclass(frozen=True, slots=True)
class Roll:
    """One node's knowledge of a room's sockets, and of which nodes held a lease at `leases_at`."""

    node: str
    links: Container[str]
    watchers: int
    leases: Container[str]
    leases_at: int


def call(room: Room, roll: Roll, facts: Facts) -> Room:
    """Drops the posts of dead nodes, and marks away every seat whose socket is gone."""
    if not room.exists:
        return room
    posts = {
        node: post
        for node, post in room.posts.items()
        # A post newer than the list of leases may be that of a node that has just started.
        if node != roll.node and (node in roll.leases or post.since >= roll.leases_at)
    }
    seated_here = False
    for seat in room.seats:
        if not seat.connected or seat.link.node in posts:
            continue
        if seat.link.id in roll.links:
            seated_here = True
        else:
            away = Away(facts.awake, facts.awake + facts.timings.seat_away)
            room = room.with_seat(seat, away=away)
    if seated_here or roll.watchers:
        posts[roll.node] = Post(room.posts.get(roll.node, Post(facts.now)).since, roll.watchers)
    return room if posts == room.posts else replace(room, posts=posts)


def post(room: Room, node: str, now: int, new_watchers: int = 0) -> Room:
    old = room.posts.get(node, Post(now))
    return replace(room, posts={**room.posts, node: Post(old.since, old.watchers + new_watchers)})


def watch(room: Room, node: str, now: int, most: int) -> Room:
    if room.watchers >= most:
        message = f"This room has its {most} watchers ({flag_for('max_watchers')})."
        raise Refusal("room_full", message, reason="watchers")
    return post(room, node, now, new_watchers=1)
