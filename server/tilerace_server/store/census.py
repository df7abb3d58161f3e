"""What is in a Redis store, counted for `tilerace status`."""

from contextlib import suppress

from msgspec import Struct

from tilerace_server.config import Timings
from tilerace_server.store import formats, keys
from tilerace_server.store.calls import Calls
from tilerace_server.store.contract import Unreadable


class Census(Struct):
    """Rooms in use have a socket on a node that is running. Racers and watchers are in those."""

    nodes: int
    rooms: int = 0
    rooms_in_use: int = 0
    racers: int = 0
    watchers: int = 0


async def take_census(calls: Calls, timings: Timings) -> Census:
    leased = await calls.script("nodes", even_if_full=True)([keys.LEASES], [timings.lease])
    nodes = {node.decode() for node in leased}
    census = Census(len(nodes))
    for key in {key async for key in calls.scan(keys.ANY_ROOM)}:
        census.rooms += 1
        with suppress(Unreadable):
            listed, state = await calls.fields(key, "nodes", "state")
            if here := nodes.intersection((listed or b"").decode().split()):
                room = formats.read_room(state)
                census.rooms_in_use += 1
                census.racers += sum(s.connected and s.connection.node in here for s in room.seats)
                census.watchers += sum(room.nodes[n].watchers for n in here & room.nodes.keys())
    return census
