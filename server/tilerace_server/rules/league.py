"""A room's league: one secret board for each date, one try at it for each member, a table a week.

A try is an ordinary race, in a room of its own. The two rooms may be on different shards, so no
one write covers both. A try is first claimed in the group's room, with the code of its own. Its
result is then credited by a rule that can be repeated, and filed in its week, which is kept apart.
"""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from msgspec import field
from msgspec.structs import replace

from tilerace import messages as m
from tilerace.scramble import Shuffle
from tilerace.standings import sort_key, standing_of
from tilerace_server.config import DAY, HOUR
from tilerace_server.rules import matches, races, seats
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import CodeTaken, Refusal
from tilerace_server.rules.state import (
    Attempt,
    Challenge,
    Connection,
    DayBoard,
    Leader,
    Result,
    RoomSettings,
    RoomState,
    Seat,
    Stored,
)

WEEKS_KEPT = 52

_MOST_GHOSTS = 7
_EPOCH = date(1970, 1, 1)
# A date begins first at UTC+14, and ends last at UTC-12.
_EARLIEST_ZONE, _LATEST_ZONE = 14 * HOUR, 12 * HOUR


class PlayedDay(Stored, frozen=True):
    size: str
    shuffle: Shuffle
    results: tuple[Result, ...] = ()  # as they were filed


class Week(Stored, frozen=True):
    days: dict[date, PlayedDay] = field(default_factory=dict)


class Ticket(NamedTuple):
    """All that a try's own room needs of the group's."""

    attempt: Attempt
    settings: RoomSettings
    draw: races.Draw
    ghosts: tuple[Result, ...]


# The calendar


def today(facts: Facts) -> date:
    """In UTC."""
    return _EPOCH + timedelta(days=facts.calendar // DAY)


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def open_days(monday: date, facts: Facts) -> list[date]:
    """Those of a week that have begun anywhere on Earth."""
    begun = (facts.calendar + _EARLIEST_ZONE) // DAY - (monday - _EPOCH).days + 1
    return [monday + timedelta(days=number) for number in range(min(begun, 7))]


def _has_ended(monday: date, facts: Facts) -> bool:
    return facts.calendar >= ((monday - _EPOCH).days + 7) * DAY + _LATEST_ZONE


def is_closed(room: RoomState, monday: date, facts: Facts) -> bool:
    """A try that began in time still counts, so its week is final only once that has ended."""
    return _has_ended(monday, facts) and all(monday_of(a.day) != monday for a in room.attempts)


# A try, in the group's room


def tried_days(room: RoomState, seat: int) -> list[date]:
    """Of the weeks that are open. A seat has had the tries of any that was merged into it."""
    own = {seat, *(old for old, new in room.merged.items() if new == seat)}
    return sorted(day for day, board in room.days.items() if not own.isdisjoint(board.tried))


def running(room: RoomState, seat: int) -> dict[date, Attempt]:
    own = (each for each in room.attempts if room.merged.get(each.seat, each.seat) == seat)
    return {each.day: each for each in own if not each.result}


def claim(
    room: RoomState, token_hash: str, day: date, code: str, seed: str, facts: Facts
) -> RoomState:
    """Notes that a seat's try will be in the room `code`. One that is running is left as it is."""
    who, boards, monday = seats.opened_by(room, token_hash), room.settings.league, monday_of(day)
    if day in running(room, who.number):
        return room
    if not boards:
        raise no_league()
    if day not in open_days(monday, facts) or _has_ended(monday, facts):
        raise Refusal("wrong_phase", "That day is not open.", reason="day_not_open")
    if day in tried_days(room, who.number):
        raise tried()
    days = {d: each for d, each in room.days.items() if not is_closed(room, monday_of(d), facts)}
    board = days.get(day) or DayBoard(boards.size, boards.shuffle, seed)
    attempt = Attempt(room.code, day, who.number, who.name, who.bot, code, facts.now)
    return replace(
        seats.note_try(room, who, facts),
        days=days | {day: replace(board, tried=(*board.tried, who.number))},
        attempts=(*room.attempts, attempt),
        lasting=True,
        league_changes=room.league_changes + 1,
    )


def move_claim(room: RoomState, old_code: str, code: str) -> RoomState:
    """For a try whose code turned out to be another room's."""
    moved = (replace(each, code=code) if each.code == old_code else each for each in room.attempts)
    return replace(room, attempts=tuple(moved))


def credit(room: RoomState, ended: Attempt) -> RoomState:
    """It does nothing the second time."""
    credited = (
        replace(each, result=ended.result) if is_same(each, ended) and not each.result else each
        for each in room.attempts
    )
    return replace(room, attempts=tuple(credited))


def outcome(claimed: Attempt, own_room: RoomState, facts: Facts) -> Attempt | None:
    """The try as it ended, if it has. One whose room was never opened ends when its time is up."""
    if own_room.try_of and is_same(own_room.try_of, claimed):
        return own_room.try_of if own_room.try_of.result else None
    if facts.now < claimed.claimed_at + RoomSettings().time_limit_s * facts.timings.second:
        return None
    return replace(claimed, result=claimed.unplayed)


def is_same(one: Attempt, other: Attempt) -> bool:
    return (one.group, one.day, one.seat) == (other.group, other.day, other.seat)


def ticket(room: RoomState, attempt: Attempt, week: Week, race_id: str) -> Ticket:
    board, group = room.days[attempt.day], room.settings
    settings = RoomSettings(
        size=board.size,
        shuffle=board.shuffle,
        countdown_s=group.countdown_s,
        hints=group.hints,
        title=group.title,
        max_racers=1,
    )
    played = week.days.get(attempt.day)
    return Ticket(attempt, settings, races.Draw(race_id, board.seed), _ghosts(room, played))


def _ghosts(room: RoomState, played: PlayedDay | None) -> tuple[Result, ...]:
    """Finishers from the fastest to the slowest. If they are few, others who moved fill up."""
    gains = matches.gains(_round_of(played, room), room.merged, room.removed) if played else {}
    named = (matches.named_now(gain.result, seat, room) for seat, gain in gains.items())
    results = sorted(named, key=lambda result: sort_key(standing_of(result)))
    finishers = [each for each in results if each.place]
    if (last := len(finishers) - 1) >= _MOST_GHOSTS:
        return tuple(finishers[round(n * last / (_MOST_GHOSTS - 1))] for n in range(_MOST_GHOSTS))
    return tuple(each for each in results if each.steps)[:_MOST_GHOSTS]


def no_league() -> Refusal:
    return Refusal("wrong_phase", "This room has no league.", reason="no_league")


def tried() -> Refusal:
    return Refusal("wrong_phase", "You have had your try at that day's board.", reason="tried")


# A try, in its own room


def enter(
    room: RoomState, ticket: Ticket, token_hash: str, connection: Connection, facts: Facts
) -> RoomState:
    """Opens the room with its countdown begun, or takes the racer back into it."""
    attempt = ticket.attempt
    if not room.exists and not room.closed:
        seat = Seat(attempt.seat, attempt.name, attempt.bot, token_hash, connection)
        room = RoomState(room.code, ticket.settings, (seat,), seat.number + 1, try_of=attempt)
        room = replace(room, host=seat.number, creator=seat.number, opened_at=facts.now)
        room = races.start(room, ticket.draw, 0, facts)
        ghosts = Challenge(None, ticket.ghosts) if ticket.ghosts else None
        return replace(room, race=room.race and replace(room.race, challenge=ghosts))
    if not room.closed and not (room.try_of and is_same(room.try_of, attempt)):
        raise CodeTaken
    if not room.in_race or not room.seated:
        raise tried()
    # The group's room says whose try this is. Its seat may have been handed to another device.
    return seats.resume(
        room.with_seat(room.seats[0], token_hash=token_hash), token_hash, connection, facts
    )


def mark_credited(room: RoomState) -> RoomState:
    return replace(room, try_of=replace(room.try_of, credited=True)) if room.try_of else room


# Weeks


def weeks_to_file(room: RoomState) -> set[date]:
    return {monday_of(each.day) for each in room.attempts if each.result}


def file(room: RoomState, monday: date, week: Week) -> tuple[RoomState, Week]:
    """Moves the week's credited tries into it, and notes who leads it now."""
    days, still_open = dict(week.days), []
    for attempt in room.attempts:
        if attempt.result and monday_of(attempt.day) == monday:
            board = room.days[attempt.day]
            played = days.get(attempt.day) or PlayedDay(board.size, board.shuffle)
            days[attempt.day] = replace(played, results=(*played.results, attempt.result))
        else:
            still_open.append(attempt)
    week = Week(dict(sorted(days.items())))
    lines = matches.table(rounds(week, room).values(), room.merged, room.removed)
    leaders = room.leaders | {monday: tuple(Leader(x.seat, x.name) for x in matches.leaders(lines))}
    room = replace(
        room,
        attempts=tuple(still_open),
        leaders=dict(sorted(leaders.items())[-WEEKS_KEPT:]),
        league_changes=room.league_changes + 1,
    )
    return room, week


def rounds(week: Week, room: RoomState) -> dict[date, matches.Round]:
    return {day: _round_of(played, room) for day, played in week.days.items()}


def _round_of(played: PlayedDay, room: RoomState) -> matches.Round:
    """Each try was a race of one. Here they are placed by their times, and equal ones tie.

    Of two seats that are now one member's, the earlier try stands, or a hand-over would give two.
    """
    firsts = {room.merged.get(each.seat, each.seat): each for each in reversed(played.results)}
    ordered = sorted(firsts.values(), key=lambda result: sort_key(standing_of(result)))
    places: dict[int | None, int] = {}
    results = []
    for number, result in enumerate(ordered, 1):
        results.append(
            replace(result, place=result.place and places.setdefault(result.time_ms, number))
        )
    winner = results[0].seat if results[0].place else None
    return matches.Round(played.size, tuple(results), matches.points(results), winner)


def view(room: RoomState, monday: date, week: Week, facts: Facts) -> m.League:
    """With every record's id. `as_seen_by` takes out those that someone may not know yet."""
    by_day, closed = rounds(week, room), is_closed(room, monday, facts)
    lines = matches.table(by_day.values(), room.merged, room.removed)
    days = []
    for day in open_days(monday, facts):
        board = week.days.get(day) or room.days.get(day) or room.settings.league
        size, shuffle = (board.size, board.shuffle) if board else (None, None)
        days.append(m.LeagueDay(day, _day_results(room, day, by_day.get(day)), size, shuffle))
    champions = [line.seat for line in matches.leaders(lines) if closed]
    mondays = {*room.leaders, *(monday_of(each.day) for each in room.attempts)}
    weeks = [
        m.LeagueWeek(
            each, _champions(room, room.leaders[each]) if is_closed(room, each, facts) else []
        )
        for each in sorted(mondays, reverse=True)[:WEEKS_KEPT]
    ]
    return m.League(monday, closed, matches.view(lines, room), champions, days, weeks)


def as_seen_by(league: m.League, room: RoomState, seat: int | None) -> m.League:
    known = [] if seat is None else tried_days(room, seat)
    days = [
        each
        if league.closed or each.day in known
        else replace(each, results=[replace(result, record=None) for result in each.results])
        for each in league.days
    ]
    return replace(league, days=days)


def _champions(room: RoomState, leaders: Sequence[Leader]) -> list[m.Champion]:
    return [m.Champion(each.seat, room.known.get(each.seat, each).name) for each in leaders]


def _day_results(room: RoomState, day: date, played: matches.Round | None) -> list[m.DayResult]:
    gains = matches.gains(played, room.merged, room.removed) if played else {}
    results = []
    for seat, gain in sorted(gains.items(), key=lambda each: sort_key(standing_of(each[1].result))):
        own = matches.named_now(gain.result, seat, room)
        figures = own.place, own.time_ms, own.steps, gain.points, own.record, own.bot, own.helped
        results.append(m.DayResult(seat, own.name, "finished" if own.place else "dnf", *figures))
    for attempt in room.attempts:
        seat = room.merged.get(attempt.seat, attempt.seat)
        if attempt.day == day and seat not in gains and seat not in room.removed:
            who = room.known.get(seat, attempt)
            results.append(m.DayResult(seat, who.name, "racing", None, None, 0, 0, None, who.bot))
    return results
