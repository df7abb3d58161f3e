"""What each message other than a move does to a room, and who may send it when."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from tilerace import messages as m
from tilerace_server.rules import hosts, league, presence, races, results, seats, settings
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.records import Head
from tilerace_server.rules.refusal import CodeTaken, Refusal, no_such_room
from tilerace_server.rules.state import Connection, RoomState

Rule = Callable[[RoomState, Facts], RoomState]

_OWNERS = {"title", "league"}  # the settings that a stand-in cannot change
_ANY_PHASE = {"locked", *_OWNERS}  # the settings that do not touch a race


@dataclass(frozen=True, slots=True)
class EntryCommand:
    """The rule for a socket that asks to enter."""

    message: m.Entry
    connection: Connection
    token_hash: str
    max_watchers: int
    challenged: Head | None = None  # the record that the message's settings name
    ticket: league.Ticket | None = None  # for a try

    def __call__(self, room: RoomState, facts: Facts) -> RoomState:
        message, connection = self.message, self.connection
        if self.ticket:
            room = league.enter(room, self.ticket, self.token_hash, connection, facts)
        elif isinstance(message, m.Create):
            if room.exists or room.closed:
                raise CodeTaken
            room = replace(room, opened_at=facts.now)
            room = seats.join(room, message.name, message.bot, self.token_hash, connection, facts)
            room = settings.change(room, message.settings or {}, self.challenged)
        elif not room.exists:
            raise no_such_room(room)
        elif not isinstance(message, m.Join) or room.try_of:  # which takes nobody new
            room = seats.resume(room, self.token_hash, connection, facts)
        elif message.watch:
            return presence.add_watcher(room, connection.node, facts.now, self.max_watchers)
        else:
            name = message.name or ""
            room = seats.join(room, name, message.bot, self.token_hash, connection, facts)
        return presence.add_node(room, connection.node, facts.now)


@dataclass(frozen=True, slots=True)
class SeatCommand:
    """The rule for a message from a seat. `draw` and `lag_ms` matter only to `start`."""

    message: m.Command
    connection: Connection
    draw: races.Draw
    lag_ms: int = 0
    challenged: Head | None = None  # the record that the message's settings name

    def __call__(self, room: RoomState, facts: Facts) -> RoomState:
        message = self.message
        seat = next((seat for seat in room.seated if seat.connection == self.connection), None)
        if not seat:
            raise Refusal("not_in_room", "You no longer have a seat in this room.")
        if room.try_of and not isinstance(message, m.Ready | m.GiveUp | m.End | m.Leave):
            raise Refusal("wrong_phase", "A try is one race, for one racer.", reason="try")
        match message:
            case m.Ready():
                return room.with_seat(seat, ready=message.ready)
            case m.GiveUp():
                return races.give_up(room, seat, message.race, facts)
            case m.Leave():
                return seats.free(room, seat, "left")
            case m.SitOut():
                return room.with_seat(seat, sit_out=message.sit_out, ready=False)
            case m.Rename():
                number = seat.number if message.seat is None else message.seat
                return hosts.rename(room, seat, number, message.name)
            case _ if seat.number != room.host:
                raise hosts.not_host()
            case m.Kick():
                return hosts.kick(room, message.seat)
            case m.Readmit():
                return hosts.readmit(room, message.seat)
            case m.HandOver():
                return hosts.hand_over(room, message.seat, message.to, facts)
            case m.End():
                return races.end(room, message.race, facts)
            case m.ChangeSettings() if room.standing_in and message.settings.keys() & _OWNERS:
                raise hosts.only_standing_in()
            case m.ChangeSettings() if message.settings and message.settings.keys() <= _ANY_PHASE:
                return settings.change(room, message.settings)
            case _ if room.in_race:
                raise Refusal("wrong_phase", "A race is under way. Wait until it is over.")
            case m.ChangeSettings():
                return settings.change(room, message.settings, self.challenged)
            case m.Start():
                return races.start(room, self.draw, self.lag_ms, facts)


def refuse_watcher(message: m.Command) -> Refusal:
    if isinstance(message, m.Ready | m.SitOut | m.Rename):
        return Refusal("not_in_room", "A watcher has no seat. Join to race.")
    return races.not_racing() if isinstance(message, m.GiveUp) else hosts.not_host()


def decide(
    room: RoomState, rules: Iterable[Rule], facts: Facts
) -> tuple[RoomState, list[Refusal | None]]:
    """Applies what time has made due, then the rules in order, and gives each one's outcome.

    It stops when the race reaches a new stage, because `facts.progress` may then be out of date,
    and likewise when the room's copies from its score are. The rules that are left get no outcome,
    and are to be tried again once the room is stored.
    """
    before, stage = room, room.stage

    def apply_due(room: RoomState) -> RoomState:
        room = races.drop_record(room, facts)
        if room.stage == stage:
            room = races.advance(room, facts)
        return hosts.choose_host(seats.free_abandoned(room, facts), facts)

    room = apply_due(room)
    outcomes: list[Refusal | None] = []
    for rule in rules:
        if room.stage != stage or results.is_outdated(before, room):
            break
        try:
            room = apply_due(rule(room, facts))
            outcomes.append(None)
        except Refusal as refusal:
            outcomes.append(refusal)
    return room, outcomes
