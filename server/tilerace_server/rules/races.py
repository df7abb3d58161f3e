"""A race from its countdown to its end."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from tilerace import read_size, scramble
from tilerace_server.rules import even, standings
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import (
    EndReason,
    FinishedRace,
    MatchState,
    MoveRun,
    Race,
    RoomState,
    Seat,
)


class Draw(NamedTuple):
    """The random values that a new race needs."""

    race_id: str
    seed: str


class Deadline(NamedTuple):
    at: int
    reason: EndReason | None  # None for the end of a countdown


def start(room: RoomState, draw: Draw, lag_ms: int, facts: Facts) -> RoomState:
    """`lag_ms` is the round trip of whoever starts the race."""
    settings, match, second = room.settings, room.match, facts.timings.second
    if all(seat.sit_out for seat in room.seated):
        raise Refusal("wrong_phase", "Everyone sits out, so nobody would race.", reason="no_racers")
    origin = settings.challenge or settings
    if settings.board:
        seed, board = origin.seed, settings.board
    else:
        seed = settings.seed or draw.seed
        board = str(scramble(read_size(settings.size), seed, settings.blank, settings.shuffle))
    # Even with no countdown, the starter's board gets its round trip before the clock runs.
    starts_at = facts.now + (settings.countdown_s * second or lag_ms)
    race = Race(
        number=room.race.number + 1 if room.race else 1,
        id=draw.race_id,
        phase="countdown",
        size=settings.size,
        blank=origin.blank if board.endswith(" 0") else "anywhere",
        chosen=settings.chosen,
        seed=seed,
        board=board,
        called_awake=facts.awake,
        starts_at=starts_at,
        closes_at=starts_at + settings.time_limit_s * second,
        finish_window_s=settings.finish_window_s,
        challenge=even.next_challenge(room, facts),
        even=settings.even,
        waits=even.next_waits(room, facts),
        shuffle=origin.shuffle if seed else "full",
        hints=settings.hints,
    )
    return replace(
        room,
        race=race,
        seats=tuple(replace(s, ready=False, entered=False, gave_up=False) for s in room.seated),
        settings=replace(settings, seed=None, board=None, challenge=None),
        match=MatchState(match.rounds) if match and match.over else match,
        challenge_gone=False,
    )


def give_up(room: RoomState, seat: Seat, number: int | None, facts: Facts) -> RoomState:
    if not _current(room, number) or seat not in _solving(room, facts):
        raise not_racing()
    return room.with_seat(seat, gave_up=True)


def end(room: RoomState, number: int | None, facts: Facts) -> RoomState:
    """Only closes the race to moves. Once that is stored its results are final, and it finishes."""
    race = _current(room, number)
    if not race or race.phase != "racing":
        raise Refusal("wrong_phase", "That race is not running.")
    closes_at = min(facts.now, race.closes_at - 1)
    return replace(room, race=replace(race, closes_at=closes_at, end_reason="host"))


def advance(room: RoomState, facts: Facts) -> RoomState:
    """Takes the race one stage on, if that is due."""
    room = _note_bots(room, facts)
    race, due = room.race, deadline(room, facts)
    if not race or not due:
        return room
    if race.phase == "countdown":
        if facts.now < due.at:
            return room
        people = {seat.number for seat in room.seats if not seat.sit_out and not seat.bot}
        seats = tuple(
            replace(seat, entered=not seat.sit_out, member=seat.member or seat.number in people)
            for seat in room.seats
        )
        lasting = room.lasting or len(people) > 1
        return replace(room, seats=seats, race=replace(race, phase="racing"), lasting=lasting)
    if any(not each.distance and not each.place for each in facts.progress.values()):
        return room  # the store is holding back a place, and the results need it
    if not _solving(room, facts):
        return _finish(room, race, "all_done", facts)
    if race.finish_window_s and (finishes := facts.finishes):
        window = race.finish_window_s * facts.timings.second
        last_start = max(race.start_of(seat.number) for seat in room.seats if seat.entered)
        opens_at = max(race.starts_at + min(finishes.values()), last_start)
        if (closes_at := opens_at + window) < race.closes_at:
            closing = replace(race, closes_at=closes_at, end_reason="finish_window")
            return replace(room, race=closing)
    if facts.now >= due.at:
        return _finish(room, race, due.reason, facts)
    return even.shorten_waits(room, _solving(room, facts), facts)


def payers(room: RoomState) -> list[Seat]:
    """Those whose addresses' allowances a race's record draws on: its racers, and its starter."""
    if room.phase == "racing":
        return [seat for seat in room.seats if seat.entered]
    return [seat for seat in room.seats if not seat.sit_out or seat.number == room.host]


def drop_record(room: RoomState, facts: Facts) -> RoomState:
    """When there is no room for a race's record, the race goes on without one."""
    if room.race and room.in_race and room.race.recorded and facts.no_record:
        return replace(room, race=replace(room.race, no_record=facts.no_record))
    return room


def deadline(room: RoomState, facts: Facts) -> Deadline | None:
    """When the clock alone will next change the phase."""
    race = room.race
    if not race or race.phase == "finished":
        return None
    if race.phase == "countdown":
        return Deadline(race.starts_at, None)
    at, reason = race.closes_at, race.end_reason or "time_limit"
    if reason == "host":
        at = min(at, facts.now)  # due even on a node whose estimate of the time is a little behind
    if (abandoned_at := _abandoned_at(room, facts)) is not None and abandoned_at < at:
        at, reason = abandoned_at, "absence"
    if race.bots_only_since is not None:
        bots_at = facts.on_store_clock(race.bots_only_since + facts.timings.bots_awaited)
        at, reason = (bots_at, "bots") if bots_at < at else (at, reason)
    if race.starts_at < facts.outage_ended:
        # Someone may have solved in time during the outage, so the race waits for them to return.
        at = max(at, facts.outage_ended + facts.timings.places_held)
    return Deadline(at, reason)


def counts(progress: Mapping[int, MoveRun]) -> bool:
    """A race in which nobody moved counts for nothing. One of a lone racer leaves no record."""
    return any(each.steps for each in progress.values())


def not_racing() -> Refusal:
    return Refusal("not_racing", "You are not racing in that race.")


def _current(room: RoomState, number: int | None) -> Race | None:
    return room.race if room.race and number in (None, room.race.number) else None


def _solving(room: RoomState, facts: Facts) -> list[Seat]:
    """Those who may still move."""
    solved = {seat for seat, progress in facts.progress.items() if not progress.distance}
    racing = room.seats if room.phase == "racing" else ()
    return [seat for seat in racing if seat.may_move and seat.number not in solved]


def _abandoned_at(room: RoomState, facts: Facts) -> int | None:
    """When a race that has a finisher stops waiting for the rest, if all of them are away."""
    solving = _solving(room, facts) if facts.finishes else []
    absences = [seat.away.since for seat in solving if seat.away]
    if not absences or len(absences) < len(solving):
        return None
    return facts.on_store_clock(max(absences) + facts.timings.racers_away)


def _note_bots(room: RoomState, facts: Facts) -> RoomState:
    """Notes when only bots began to hold up the race, in a room that does not wait for them."""
    if not room.race or room.phase != "racing" or room.settings.wait_for_bots:
        return room
    solving, finishes = _solving(room, facts), facts.finishes
    decided = any(seat.number in finishes and not seat.bot for seat in room.seats)
    held_up = bool(solving) and all(seat.bot and (decided or seat.away) for seat in solving)
    if held_up == (room.race.bots_only_since is not None):
        return room
    return replace(room, race=replace(room.race, bots_only_since=facts.awake if held_up else None))


def _finish(room: RoomState, race: Race, reason: EndReason | None, facts: Facts) -> RoomState:
    def after_the_race(seat: Seat) -> Seat:
        """One who has left gave up, and time away in the race does not count toward freeing."""
        if seat.left or not seat.away:
            return replace(seat, gave_up=seat.gave_up or seat.left)
        missed = facts.awake - max(seat.away.since, race.called_awake)
        return replace(seat, away=replace(seat.away, freed_at=seat.away.freed_at + missed))

    lasted = max(min(facts.now, race.closes_at) - race.starts_at, 0, *facts.finishes.values())
    race = replace(race, phase="finished", end_reason=reason, lasted_ms=lasted)
    if len(facts.progress) < 2 and not counts(facts.progress):
        race = replace(race, no_record="untouched")
    room = replace(room, race=race, seats=tuple(map(after_the_race, room.seats)))
    if race.recorded:
        room = replace(room, previous=FinishedRace(race.number, race.id))
    if (match := room.match) and counts(facts.progress):
        room = replace(room, match=replace(match, played=match.played + 1, race=race.number))
    results = standings.results(room, facts.progress)
    if room.try_of:  # a racer who left in the countdown has no result, and is credited as unplayed
        own = [replace(each, record=race.id if race.recorded else None) for each in results]
        room = replace(
            room, try_of=replace(room.try_of, result=own[0] if own else room.try_of.unplayed)
        )
    elif race.challenge:
        first = standings.winner([each for each in results if not each.helped], race.ghosts)
        if not first or first.ghost:  # it stays the next race until someone beats it unaided
            challenge = replace(race.challenge, ghosts=standings.as_ghosts(race.ghosts))
            again = replace(room.settings, challenge=challenge, board=race.board)
            room = replace(room, settings=again)
    return room
