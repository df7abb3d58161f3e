"""A race from its countdown to its end."""

from typing import NamedTuple

from msgspec.structs import replace

from tilerace import read_size, scramble
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.standings import status
from tilerace_server.rules.state import Away, FinishedRace, Race, Room, Seat


class Draw(NamedTuple):
    """The random values that a new race needs."""

    race_id: str
    seed: str


def start(room: Room, draw: Draw, facts: Facts) -> Room:
    settings, second = room.settings, facts.timings.second
    if settings.board:
        seed, board = None, settings.board
    else:
        seed = settings.seed or draw.seed
        board = str(scramble(read_size(settings.size), seed, settings.blank))
    starts_at = facts.now + settings.countdown_s * second
    race = Race(
        number=room.race.number + 1 if room.race else 1,
        id=draw.race_id,
        phase="countdown",
        size=settings.size,
        blank=settings.blank if board.endswith(" 0") else "anywhere",
        chosen=settings.chosen,
        seed=seed,
        board=board,
        called_awake=facts.awake,
        starts_at=starts_at,
        closes_at=starts_at + settings.time_limit_s * second,
    )
    seats = tuple(replace(seat, ready=False, entered=False, gave_up=False) for seat in room.seated)
    return replace(room, race=race, seats=seats, settings=replace(settings, seed=None, board=None))


def give_up(room: Room, seat: Seat, number: int | None, facts: Facts) -> Room:
    if not _current(room, number) or seat not in _racing(room, facts):
        raise not_racing()
    return room.with_seat(seat, gave_up=True)


def end(room: Room, number: int | None, facts: Facts) -> Room:
    race = _current(room, number)
    if not race or race.phase != "racing":
        raise Refusal("wrong_phase", "That race is not running.")
    return _finish(room, race, facts)


def advance(room: Room, facts: Facts) -> Room:
    """Takes the race into its next phase, if that is due."""
    race = room.race
    if race and race.phase == "countdown" and facts.now >= race.starts_at:
        seats = tuple(replace(seat, entered=True) for seat in room.seats)
        return replace(room, seats=seats, race=replace(race, phase="racing"))
    if race and race.phase == "racing" and _is_over(room, race, facts):
        return _finish(room, race, facts)
    return room


def deadline(room: Room) -> int | None:
    """When the clock alone will next change the phase."""
    if not room.race or not room.in_race:
        return None
    return room.race.starts_at if room.phase == "countdown" else room.race.closes_at


def not_racing() -> Refusal:
    return Refusal("not_racing", "You are not racing in that race.")


def _current(room: Room, number: int | None) -> Race | None:
    return room.race if room.race and number in (None, room.race.number) else None


def _racing(room: Room, facts: Facts) -> list[Seat]:
    return [s for s in room.seats if status(room, s, facts.progress.get(s.number)) == "racing"]


def _is_over(room: Room, race: Race, facts: Facts) -> bool:
    racing = _racing(room, facts)
    if not racing or facts.now >= race.closes_at:
        return True
    long_ago = facts.awake - facts.timings.racers_away
    return bool(facts.finishes) and all(s.away and s.away.since <= long_ago for s in racing)


def _finish(room: Room, race: Race, facts: Facts) -> Room:
    def excused(seat: Seat) -> Seat:
        """Time away during the race does not count toward freeing the seat."""
        if not seat.away:
            return seat
        missed = facts.awake - max(seat.away.since, race.called_awake)
        return replace(seat, away=Away(seat.away.since, seat.away.freed_at + missed))

    lasted = max(min(facts.now, race.closes_at) - race.starts_at, 0, *facts.finishes.values())
    return replace(
        room,
        race=replace(race, phase="finished", lasted_ms=lasted),
        previous=FinishedRace(race.number, race.id),
        seats=tuple(map(excused, room.seats)),
    )
