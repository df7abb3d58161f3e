"""How long a room is kept, and what a server's host does to one: close, clear or move it."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from tilerace_server.config import DAY, Timings
from tilerace_server.rules.state import RoomState

FORGOTTEN = "???"  # stands where a name was

_Value = TypeVar("_Value")


def idle_ms(room: RoomState, timings: Timings) -> int:
    """How long it is kept after its last use."""
    return timings.room_lasts if room.lasting or room.settings.league else timings.room_kept


def kept_days(room: RoomState, timings: Timings) -> int:
    return max(idle_ms(room, timings) // DAY, 1)


def is_busy(room: RoomState) -> bool:
    """Whether it has a race to end, or a try's result to hand in, with or without any socket."""
    return room.in_race or bool(room.try_of and not room.try_of.credited)


def is_spare(room: RoomState) -> bool:
    """Whether it makes way when storage is short: no person has raced in it, or tried a day."""
    return not any(seat.member for seat in room.known.values())


def makes_way(room: RoomState) -> bool:
    """Whether it can do so at this moment."""
    return is_spare(room) and not room.nodes and not is_busy(room)


def closed(room: RoomState) -> RoomState:
    """It still lists its nodes, since that is how they hear of it."""
    return RoomState(room.code, nodes=room.nodes, closed=True)


def without_names(stored: _Value, picks: Callable[[str], bool]) -> _Value:
    """Goes through all of a stored value, so that no seat, table, ghost or title is missed."""

    def cleared(value: Any, field: str = "") -> Any:
        if isinstance(value, Struct):
            return replace(
                value, **{name: cleared(each, name) for name, each in asdict(value).items()}
            )
        if isinstance(value, tuple):
            return tuple(map(cleared, value))
        if isinstance(value, dict):
            return {key: cleared(each) for key, each in value.items()}
        return FORGOTTEN if field in ("name", "title") and value and picks(value) else value

    result: _Value = cleared(stored)
    return result


def carried(room: RoomState, shift_ms: int) -> RoomState:
    """The room for a store whose clock is this far ahead, and that has none of its nodes.

    Awake times mean nothing in another store, so every absence starts again there.
    """
    race = room.race and replace(
        room.race,
        starts_at=room.race.starts_at + shift_ms,
        closes_at=room.race.closes_at + shift_ms,
        called_awake=0,
        bots_only_since=None,
    )
    seats = tuple(replace(seat, away=None, arrived=0) for seat in room.seats)
    opened_at = room.opened_at and room.opened_at + shift_ms
    attempts = tuple(replace(each, claimed_at=each.claimed_at + shift_ms) for each in room.attempts)
    return replace(room, race=race, seats=seats, attempts=attempts, nodes={}, opened_at=opened_at)
