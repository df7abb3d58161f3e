"""Taking, keeping and freeing seats, and who is host."""

import hashlib

from msgspec.structs import replace

from tilerace.text import read_name
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import Refusal, refusing
from tilerace_server.rules.state import Connection, Room, Seat

_CREATOR = 0
_KICKS_REMEMBERED = 100


def hash_token(token: str) -> str:
    """Only this is stored, so a copy of the store opens no seat. Random tokens need no salt."""
    return hashlib.sha256(token.encode()).hexdigest()


def join(room: Room, name: str, bot: bool, token_hash: str, connection: Connection) -> Room:
    with refusing("bad_name"):
        name = read_name(name)
    # A join that was answered `unavailable` may still have been stored. Its retry gets that seat.
    if holder(room, token_hash):
        return resume(room, token_hash, connection)
    if len(room.seated) >= room.settings.max_racers:
        room = _make_space(room)
    seat = Seat(room.next_seat, name, bot, token_hash, connection)
    host = _CREATOR if seat.number == _CREATOR else room.host
    return replace(room, seats=(*room.seats, seat), next_seat=seat.number + 1, host=host)


def resume(room: Room, token_hash: str, connection: Connection) -> Room:
    seat = holder(room, token_hash)
    if not seat:
        raise Refusal("bad_token", "No seat in this room has that token. Join again.")
    room = room.with_seat(seat, connection=connection, away=None)
    return replace(room, host=_CREATOR) if seat.number == _CREATOR else room


def leave(room: Room, seat: Seat) -> Room:
    if seat.entered:
        return room.with_seat(seat, token_hash=None, ready=False)
    return replace(room, seats=tuple(other for other in room.seats if other.number != seat.number))


def kick(room: Room, number: int) -> Room:
    seat = room.seat(number)
    if not seat:
        raise Refusal("bad_message", "Nobody has that seat.", reason="no_such_seat")
    return replace(
        leave(room, seat), kicked=(*room.kicked, seat.connection.id)[-_KICKS_REMEMBERED:]
    )


def free_abandoned(room: Room, facts: Facts) -> Room:
    if not room.in_race:
        for seat in room.seats:
            if seat.away and not seat.left and facts.awake >= seat.away.freed_at:
                room = leave(room, seat)
    return room


def choose_host(room: Room, facts: Facts) -> Room:
    host = room.seat(room.host)
    if host and not (host.away and facts.awake - host.away.since >= facts.timings.host_away):
        return room
    heir = next((seat for seat in room.seats if seat.connected and not seat.bot), host)
    number = heir.number if heir else None
    return room if number == room.host else replace(room, host=number)


def holder(room: Room, token_hash: str) -> Seat | None:
    return next((seat for seat in room.seats if seat.token_hash == token_hash), None)


def _make_space(room: Room) -> Room:
    away = {seat: seat.away.since for seat in room.seated if seat.away}
    if room.in_race or not away:
        raise Refusal("room_full", "This room is full. You can still watch.")
    return leave(room, min(away, key=away.__getitem__))
