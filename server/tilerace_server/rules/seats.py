"""Taking, keeping and freeing seats."""

import hashlib
from contextlib import suppress

from msgspec.structs import replace

from tilerace.text import read_name
from tilerace_server.rules import even
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import Refusal, refusing
from tilerace_server.rules.state import Connection, FreedSeat, RoomState, Seat, WhyFreed

_MEMBERS, _OTHERS = 200, 100  # whom a room remembers
_LOST_TOKEN = {
    "kicked": "The host removed you.",
    "handed_over": "The host handed your seat to another device.",
}


def hash_token(token: str) -> str:
    """Only this is stored, so a copy of the store opens no seat. Random tokens need no salt."""
    return hashlib.sha256(token.encode()).hexdigest()


def join(
    room: RoomState, name: str, bot: bool, token_hash: str, connection: Connection, facts: Facts
) -> RoomState:
    """A token that the room knows gets its own seat again, so that nobody is listed twice."""
    name = checked_name(name)
    if seat := holder(room, token_hash):
        room = room if seat.named_by_host else room.with_seat(seat, name=name)
        return _reconnect(room, seat.number, connection, facts)
    freed = _freed_seat(room, token_hash)
    if not freed and room.settings.locked:
        message = "The host has locked this room. You can still watch."
        raise Refusal("room_full", message, reason="locked")
    seat = Seat(room.next_seat, name, bot, token_hash, connection)
    if freed:  # who comes to race, under the name that they give unless the host has given one
        name = freed.name if freed.named_by_host else name
        seat = replace(seat, **freed.profile | {"name": name, "bot": bot, "sit_out": False})
    return _sit(room, seat, facts)


def resume(room: RoomState, token_hash: str, connection: Connection, facts: Facts) -> RoomState:
    who = opened_by(room, token_hash)
    if isinstance(who, Seat):
        return _reconnect(room, who.number, connection, facts)
    return _sit(room, Seat(**who.profile, token_hash=token_hash, connection=connection), facts)


def opened_by(room: RoomState, token_hash: str) -> Seat | FreedSeat:
    """The seat that a token has, or would get back with no `join`."""
    who = holder(room, token_hash) or _freed_seat(room, token_hash)
    if not who or (isinstance(who, FreedSeat) and who.why == "left"):
        raise Refusal("bad_token", "No seat in this room has that token. Join again.")
    return who


def profile_for(room: RoomState, token: str | None) -> Seat | FreedSeat | None:
    """The seat that a token has, or could come back to in any way."""
    with suppress(Refusal):
        if token:
            return holder(room, hash_token(token)) or _freed_seat(room, hash_token(token))
    return None


def require_insider(room: RoomState, token: str | None) -> None:
    """A locked room's past is for those who hold a token of it."""
    if room.settings.locked and not profile_for(room, token):
        raise Refusal(
            "not_in_room", "This room is locked, so only its racers see that.", reason="locked"
        )


def note_try(room: RoomState, who: Seat | FreedSeat, facts: Facts) -> RoomState:
    """A try makes a person a member, and counts as a visit, though it needs no seat."""
    if who.number == room.creator and room.owner_gone_at:
        room = replace(room, owner_gone_at=facts.calendar)
    if isinstance(who, Seat):
        return room.with_seat(who, member=not who.bot)
    return remember(forget(room, who.token_hash), replace(who, member=not who.bot), who.why)


def free(room: RoomState, seat: Seat, why: WhyFreed) -> RoomState:
    """One who is in the current race, in this seat or one merged into it, stays listed as left."""
    room = remember(room, seat, why)
    if seat.number == room.creator and why != "absent":
        room = replace(room, creator=None)
    merged_into = (room.merged.get(other.number) for other in room.seats)
    if seat.entered or seat.number in merged_into:
        return room.with_seat(seat, token_hash=None, ready=False)
    return replace(room, seats=tuple(other for other in room.seats if other.number != seat.number))


def free_abandoned(room: RoomState, facts: Facts) -> RoomState:
    if not room.in_race:
        for seat in room.seats:
            if seat.away and not seat.left and facts.awake >= seat.away.freed_at:
                room = free(room, seat, "absent")
    return room


def add(room: RoomState, seat: Seat) -> RoomState:
    """If the current race still lists the seat as left, it keeps its result there."""
    if listed := next((other for other in room.seats if other.number == seat.number), None):
        seat = replace(seat, entered=listed.entered, gave_up=listed.gave_up or room.in_race)
    others = (other for other in room.seats if other is not listed)
    return replace(room, seats=tuple(sorted([*others, seat], key=lambda each: each.number)))


def remember(room: RoomState, seat: Seat | FreedSeat, why: WhyFreed) -> RoomState:
    def claim_to_stay(each: FreedSeat) -> tuple[bool, bool]:
        """First goes the earliest who left of their own accord, and under their own name."""
        return each.number == room.creator, each.why != "left" or each.named_by_host

    freed = [*room.freed, FreedSeat(**seat.profile, token_hash=seat.token_hash or "", why=why)]
    members = [each for each in freed if each.member and each.why != "handed_over"]
    others = [each for each in freed if not each.member or each.why == "handed_over"]
    seated = sum(each.member and each.number != seat.number for each in room.seated)
    for group, most in ((members, _MEMBERS - seated), (others, _OTHERS)):
        if len(group) > most:
            freed.remove(min(group, key=claim_to_stay))
    return replace(room, freed=tuple(freed))


def forget(room: RoomState, *token_hashes: str | None) -> RoomState:
    return replace(room, freed=tuple(s for s in room.freed if s.token_hash not in token_hashes))


def holder(room: RoomState, token_hash: str) -> Seat | None:
    return next((seat for seat in room.seats if seat.token_hash == token_hash), None)


def is_full(room: RoomState, facts: Facts) -> bool:
    return len(room.seated) >= room.settings.max_racers and not _yielding(room, facts)


def taken(room: RoomState, number: int) -> Seat:
    if seat := room.seat(number):
        return seat
    raise no_such_seat()


def no_such_seat() -> Refusal:
    return Refusal("bad_message", "Nobody has that seat.", reason="no_such_seat")


def checked_name(text: str) -> str:
    with refusing("bad_name"):
        return read_name(text)


def _sit(room: RoomState, seat: Seat, facts: Facts) -> RoomState:
    if is_full(room, facts):
        raise Refusal("room_full", "This room is full. You can still watch.")
    room = forget(room, seat.token_hash)
    if len(room.seated) >= room.settings.max_racers and (yielding := _yielding(room, facts)):
        room = free(room, yielding, "absent")
    room = add(room, replace(seat, arrived=facts.awake))
    room = replace(room, next_seat=max(room.next_seat, seat.number + 1))
    return _reconnect(room, seat.number, seat.connection, facts)


def _reconnect(room: RoomState, number: int, connection: Connection, facts: Facts) -> RoomState:
    room = even.after_outage(room, taken(room, number), facts)
    room = room.with_seat(taken(room, number), connection=connection, away=None)
    return replace(room, host=number) if number == room.creator else room


def _yielding(room: RoomState, facts: Facts) -> Seat | None:
    """The seat that a full room would give to a newcomer: the one that has been away longest."""
    long_ago, kept = facts.awake - facts.timings.seat_yields, (room.host, room.creator)
    absences = {
        seat: seat.away.since
        for seat in ([] if room.in_race else room.seated)
        if seat.away and seat.away.since <= long_ago and seat.number not in kept
    }
    return min(absences, key=absences.__getitem__, default=None)


def _freed_seat(room: RoomState, token_hash: str) -> FreedSeat | None:
    """The seat that this token may come back to. A token that the host took away is refused."""
    freed = next((seat for seat in room.freed if seat.token_hash == token_hash), None)
    if freed and not freed.may_return:
        raise Refusal("bad_token", _LOST_TOKEN[freed.why], reason=freed.why)
    return freed
