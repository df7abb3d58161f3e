"""Who is host and owner, and what a host may do to other people's seats."""

from msgspec.structs import replace

from tilerace_server.rules import seats
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Away, RoomState, Seat

_KICKS_REMEMBERED = 100


def choose_host(room: RoomState, facts: Facts) -> RoomState:
    """The role passes to the first person who has waited long enough for a host who is away."""
    if not room.exists:
        return room
    host = room.seat(room.host) or room.seat(room.creator)

    def has_waited(guest: Seat) -> bool:
        if not host or not host.away:
            return not host
        # The host has then probably stepped out to send the link.
        if guest.arrived > (host.away.last_heard or host.away.since):
            return facts.awake - guest.arrived >= facts.timings.host_awaited
        return facts.awake - host.away.since >= facts.timings.host_away

    heir = next((s for s in room.seats if has_waited(s) and s.connected and not s.bot), host)
    number = heir.number if heir else None
    return _choose_owner(room if number == room.host else replace(room, host=number), facts)


def _choose_owner(room: RoomState, facts: Facts) -> RoomState:
    """The host takes over from an owner who has left, or has long been away."""
    host, owner, gone_at = room.seat(room.host), room.creator, room.owner_gone_at
    long_gone = gone_at is not None and facts.calendar - gone_at >= facts.timings.owner_away
    if owner is None or (long_gone and host and host.connected):
        owner = room.host
    if owner is None and room.settings.locked:  # nobody could ever unlock it
        room = replace(room, settings=replace(room.settings, locked=False), locked_by=None)
    seat = room.seat(owner)
    gone_at = None if owner is None or (seat and seat.connected) else gone_at or facts.calendar
    if (owner, gone_at) == (room.creator, room.owner_gone_at):
        return room
    return replace(room, creator=owner, owner_gone_at=gone_at)


def kick(room: RoomState, number: int) -> RoomState:
    """Takes a racer off the table and the score, even one who has left, and bars their token."""
    seat = room.seat(number)
    returning = any(freed.number == number and freed.may_return for freed in room.freed)
    on_table = room.match and any(line.seat == number for line in room.match.table)
    leads = any(leader.seat == number for leaders in room.leaders.values() for leader in leaders)
    if number in room.removed or not (seat or returning or on_table or leads):
        raise seats.no_such_seat()
    if number == room.creator and room.standing_in:
        raise only_standing_in()
    if seat:
        kicked = (*room.kicked, seat.connection.id)[-_KICKS_REMEMBERED:]
        room = replace(seats.free(room, seat, "left"), kicked=kicked)
    freed = (
        replace(s, why="kicked", removed_by=room.host) if s.number == number and s.may_return else s
        for s in room.freed
    )
    return replace(room, freed=tuple(freed), removed=(*room.removed, number))


def readmit(room: RoomState, number: int) -> RoomState:
    """Undoes a removal. The racer is then as one who is absent."""
    if number not in room.removed:
        raise Refusal("bad_message", "Nobody was removed from that seat.", reason="no_such_seat")
    freed = (
        replace(s, why="absent", removed_by=None) if (s.number, s.why) == (number, "kicked") else s
        for s in room.freed
    )
    removed = tuple(each for each in room.removed if each != number)
    return replace(room, freed=tuple(freed), removed=removed)


def rename(room: RoomState, by: Seat, number: int, name: str) -> RoomState:
    """The host may rename anyone. Others may rename themselves, unless the host has done it."""
    own, hosting = number == by.number, by.number == room.host
    if not own and not hosting:
        raise not_host()
    if not own and number == room.creator:
        raise only_standing_in()
    changes = {"name": seats.checked_name(name), "named_by_host": not own}
    if own and by.named_by_host and by.number != room.creator:
        raise Refusal("not_host", "The host chose your name.", reason="named_by_host")
    if number not in room.known:
        raise seats.no_such_seat()
    return replace(
        room,
        seats=tuple(replace(s, **changes) if s.number == number else s for s in room.seats),
        freed=tuple(replace(s, **changes) if s.number == number else s for s in room.freed),
        league_changes=room.league_changes + bool(room.leaders),
    )


def hand_over(room: RoomState, number: int, to: int, facts: Facts) -> RoomState:
    """The token of the seat `to` opens the seat `number` from now on, and its own seat is freed.

    The seat is away until then. So both devices' sockets are closed, as for any seat that is gone,
    and only the newcomer's can resume.
    """
    newcomer, held = seats.taken(room, to), room.seat(number)
    old = held or next((s for s in room.freed if s.number == number and s.why == "absent"), None)
    if not old or number == to:
        message = "Only another seat can be handed over, and not one whose racer has left."
        raise Refusal("bad_message", message, reason="not_away")
    if room.standing_in and room.creator in (number, to):
        raise only_standing_in()
    host, creator = (number if role == to else role for role in (room.host, room.creator))
    room = seats.forget(seats.free(room, newcomer, "left"), newcomer.token_hash, old.token_hash)
    room = seats.remember(room, old, "handed_over")
    merged = {each: number if into == to else into for each, into in room.merged.items()}
    room = replace(room, host=host, creator=creator, merged=merged | {to: number})
    away = Away(facts.awake, facts.awake + facts.timings.seat_away)
    seat = held or replace(newcomer, entered=False, gave_up=False, **old.profile)
    seat = replace(seat, token_hash=newcomer.token_hash, bot=newcomer.bot, away=away)
    seat = replace(seat, member=old.member or newcomer.member)
    return room.with_seat(seat) if held else seats.add(room, seat)


def not_host() -> Refusal:
    return Refusal("not_host", "Only the host can do that.")


def only_standing_in() -> Refusal:
    message = "Only the room's owner can do that, and not a host who stands in."
    return Refusal("not_host", message, reason="creator")
