"""Taking, keeping and freeing seats, and who is host."""

import hashlib

from msgspec.structs import replace

from tilerace.text import read_name
from tilerace_server.rules import matches
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import Refusal, refusing
from tilerace_server.rules.state import Away, Connection, FreedSeat, Room, Seat, WhyFreed

_CREATOR = 0
_REMEMBERED = 100  # freed seats, and likewise merged seats and kicked connections
_LOST_TOKEN = {
    "kicked": "The host removed you.",
    "handed_over": "The host handed your seat to another device.",
}


def hash_token(token: str) -> str:
    """Only this is stored, so a copy of the store opens no seat. Random tokens need no salt."""
    return hashlib.sha256(token.encode()).hexdigest()


def join(
    room: Room, name: str, bot: bool, token_hash: str, connection: Connection, facts: Facts
) -> Room:
    """A token that the room knows gets its own seat again, so that nobody is listed twice."""
    name = _name(name)
    if seat := holder(room, token_hash):
        return _reconnect(room.with_seat(seat, name=name), seat.number, connection)
    freed = _freed(room, token_hash)
    number = freed.number if freed and freed.why in ("absent", "left") else room.next_seat
    return _sit(room, Seat(number, name, bot, token_hash, connection), facts)


def resume(room: Room, token_hash: str, connection: Connection, facts: Facts) -> Room:
    if seat := holder(room, token_hash):
        return _reconnect(room, seat.number, connection)
    freed = _freed(room, token_hash)
    if freed and freed.why == "absent":
        seat = Seat(freed.number, freed.name, freed.bot, token_hash, connection)
        return _sit(room, replace(seat, sit_out=freed.sit_out), facts)
    if freed and freed.why in _LOST_TOKEN:
        raise Refusal("bad_token", _LOST_TOKEN[freed.why], reason=freed.why)
    raise Refusal("bad_token", "No seat in this room has that token. Join again.")


def free(room: Room, seat: Seat, why: WhyFreed) -> Room:
    """A seat that is in the current race stays in its results, marked as left."""
    if why != "left" or room.race:  # before the first race there is no score to come back to
        room = _remember(room, seat, why)
    if seat.entered:
        return room.with_seat(seat, token_hash=None, ready=False)
    return replace(room, seats=tuple(other for other in room.seats if other.number != seat.number))


def kick(room: Room, number: int) -> Room:
    seat = _taken(room, number)
    kicked = (*room.kicked, seat.connection.id)[-_REMEMBERED:]
    return replace(free(room, seat, "kicked"), kicked=kicked)


def rename(room: Room, number: int, name: str) -> Room:
    return room.with_seat(_taken(room, number), name=_name(name))


def hand_over(room: Room, number: int, to: int, facts: Facts) -> Room:
    """The token of the seat `to` opens the absent seat from now on, and its own seat is freed.

    Its socket is closed, as for any seat that is gone, and it then resumes into the other seat.
    """
    newcomer, held = _taken(room, to), room.seat(number)
    freed = next((s for s in room.freed if s.number == number and s.why == "absent"), None)
    absent = held if held and held.away else None if held else freed
    if not absent or number == to:
        raise Refusal("bad_message", "That seat is not an absent racer's.", reason="not_away")
    room = _merge(free(room, newcomer, "left"), to, into=number)
    forgotten = (newcomer.token_hash, absent.token_hash)
    room = replace(room, freed=tuple(s for s in room.freed if s.token_hash not in forgotten))
    room = _remember(room, absent, "handed_over")
    away = Away(facts.awake, facts.awake + facts.timings.seat_away)
    room = replace(room, host=number) if room.host == to else room
    if held:
        return room.with_seat(held, token_hash=newcomer.token_hash, away=away)
    seat = Seat(number, absent.name, absent.bot, newcomer.token_hash, newcomer.connection, away)
    return _list(room, seat)


def free_abandoned(room: Room, facts: Facts) -> Room:
    if not room.in_race:
        for seat in room.seats:
            if seat.away and not seat.left and facts.awake >= seat.away.freed_at:
                room = free(room, seat, "absent")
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


def is_full(room: Room, facts: Facts) -> bool:
    return len(room.seated) >= room.settings.max_racers and not _yielding(room, facts)


def _merge(room: Room, number: int, into: int) -> Room:
    """What one seat has scored in a match counts for another, which the same racer now has."""
    merged = [(old, into if new == number else new) for old, new in room.merged.items()]
    match = room.match and matches.merge_lines(room.match, number, into)
    return replace(room, match=match, merged=dict([*merged, (number, into)][-_REMEMBERED:]))


def _sit(room: Room, seat: Seat, facts: Facts) -> Room:
    if is_full(room, facts):
        raise Refusal("room_full", "This room is full. You can still watch.")
    room = replace(room, freed=tuple(s for s in room.freed if s.token_hash != seat.token_hash))
    if len(room.seated) >= room.settings.max_racers and (yielding := _yielding(room, facts)):
        room = free(room, yielding, "absent")
    room = replace(_list(room, seat), next_seat=max(room.next_seat, seat.number + 1))
    return _reconnect(room, seat.number, seat.connection)


def _list(room: Room, seat: Seat) -> Room:
    """Adds a seat. One that the current race still lists as left keeps its result there."""
    others = [other for other in room.seats if other.number != seat.number]
    if len(others) < len(room.seats):
        seat = replace(seat, entered=True, gave_up=True)
    return replace(room, seats=tuple(sorted([*others, seat], key=lambda each: each.number)))


def _reconnect(room: Room, number: int, connection: Connection) -> Room:
    room = room.with_seat(_taken(room, number), connection=connection, away=None)
    return replace(room, host=_CREATOR) if number == _CREATOR else room


def _yielding(room: Room, facts: Facts) -> Seat | None:
    """The seat that a full room would give to a newcomer: the one that has been away longest."""
    long_ago = facts.awake - facts.timings.seat_yields
    absences = {
        seat: seat.away.since
        for seat in ([] if room.in_race else room.seated)
        if seat.away and seat.away.since <= long_ago and seat.number not in (room.host, _CREATOR)
    }
    return min(absences, key=absences.__getitem__, default=None)


def _remember(room: Room, seat: Seat | FreedSeat, why: WhyFreed) -> Room:
    latest = FreedSeat(seat.number, seat.name, seat.bot, seat.token_hash or "", why, seat.sit_out)
    freed = [*room.freed, latest]
    if len(freed) > _REMEMBERED:
        # Those who are only absent are forgotten last, as they are the likeliest to come back.
        freed.remove(next((each for each in freed if each.why != "absent"), freed[0]))
    return replace(room, freed=tuple(freed))


def _freed(room: Room, token_hash: str) -> FreedSeat | None:
    return next((seat for seat in room.freed if seat.token_hash == token_hash), None)


def _taken(room: Room, number: int) -> Seat:
    if seat := room.seat(number):
        return seat
    raise Refusal("bad_message", "Nobody has that seat.", reason="no_such_seat")


def _name(text: str) -> str:
    with refusing("bad_name"):
        return read_name(text)
