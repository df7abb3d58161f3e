"""An even start: everyone solves the same board, but the faster racers get it later."""

from collections.abc import Callable, Collection, Sequence
from statistics import median

from msgspec.structs import replace

from tilerace import read_board
from tilerace.messages import MAX_LAG_MS
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.state import Challenge, Race, Result, RoomState, Seat

RECENT = 3  # the races that a racer's usual time is taken from

# Slow racers' times spread more, so with the whole gap the slowest would win most often.
_SHARE_OF_GAP = 0.9
_LONGEST_WAIT_S = 180
_MOST_STRETCH = 4  # an unfinished race counts as at most this many times the time that it took
_WIDE_GAP = 1.5  # the runner-up's time, as a multiple of the winner's


def usual_ms(recent: Collection[int]) -> int:
    return round(median(recent)) if recent else 0


def pace_ms(race: Race, result: Result, usual: int) -> int | None:
    """What a race adds to a racer's recent times, if it says anything about their pace."""
    if result.place:
        return result.own_ms
    had = (race.lasted_ms or 0) - result.wait_ms
    closed = 1 - result.distance / read_board(race.board).distance
    whole = round(had / max(closed, 1 / _MOST_STRETCH))
    return whole if result.steps and whole > usual else None


def next_waits(room: RoomState, facts: Facts) -> dict[int, int]:
    """By seat. Those who are not racing get theirs too, since they may join in the countdown."""
    wait_for = _waiting_rule(room, facts)
    return {seat: wait for seat, usual in room.usual_ms.items() if (wait := wait_for(usual))}


def next_challenge(room: RoomState, facts: Facts) -> Challenge | None:
    """A ghost waits as a racer would whose usual time is the ghost's. Nobody waits for a ghost."""
    challenge, wait_for = room.settings.challenge, _waiting_rule(room, facts)
    ghosts = challenge.ghosts if challenge else ()
    waiting = tuple(
        _with_wait(each, wait_for(each.time_ms)) if each.time_ms is not None else each
        for each in ghosts
    )
    return challenge and replace(challenge, ghosts=waiting)


def shorten_waits(room: RoomState, solving: Sequence[Seat], facts: Facts) -> RoomState:
    """Once nobody who started earlier is racing, the next start is only a countdown away."""
    race = room.race
    if not race or not race.waits:
        return room
    countdown_ms = max(room.settings.countdown_s * facts.timings.second, MAX_LAG_MS)
    soonest = facts.now + countdown_ms - race.starts_at
    waits = (race.waits.get(seat.number, 0) for seat in solving if not _is_long_away(seat, facts))
    if (cut := min(waits, default=0) - soonest) <= 0:
        return room

    def shorter(wait: int) -> int:
        return max(wait - cut, min(wait, soonest))

    challenge = race.challenge and replace(
        race.challenge,
        ghosts=tuple(_with_wait(each, shorter(each.wait_ms)) for each in race.ghosts),
    )
    shortened = {seat: shorter(wait) for seat, wait in race.waits.items()}
    return replace(room, race=replace(race, waits=shortened, challenge=challenge))


def after_outage(room: RoomState, seat: Seat, facts: Facts) -> RoomState:
    """A wait that ended while the server was away lasts until this seat is back for its board."""
    race, progress = room.race, facts.progress.get(seat.number)
    if not race or race.phase != "racing" or seat.number not in race.waits:
        return room
    if not progress or progress.steps or seat.connection.since >= facts.outage_ended:
        return room
    # Until a little after the last heartbeat, a node may still have sent the board.
    last_dealt = facts.outage_began + facts.timings.heartbeat + MAX_LAG_MS
    back_at = min(facts.now, facts.outage_ended + facts.timings.racers_away)
    if not last_dealt < race.start_of(seat.number) < back_at:
        return room
    waits = race.waits | {seat.number: back_at - race.starts_at}
    return replace(room, race=replace(race, waits=waits))


def is_waiting(room: RoomState, seat: Seat, now: int) -> bool:
    """Whether the race has begun, but not yet for this seat."""
    race = room.race
    if not race or race.phase != "racing" or seat.number not in race.waits:
        return False
    return seat.may_move and now < race.start_of(seat.number)


def won_by_far(results: Sequence[Result]) -> bool:
    """Whether a person won, and the next person who tried took much longer or did not finish."""
    people = [result for result in results if result.steps and not result.bot]
    if len(people) < 2 or people[0].place != 1:
        return False
    first, second = (result.time_ms for result in people[:2])
    return second is None or second >= _WIDE_GAP * (first or 0)


def _waiting_rule(room: RoomState, facts: Facts) -> Callable[[int], int]:
    """From a usual time to a wait. Without `even` the room has no usual times, so all are 0."""
    second = facts.timings.second
    racing = (s.number for s in room.seated if not s.sit_out and not _is_long_away(s, facts))
    longest = max((room.usual_ms.get(seat, 0) for seat in racing), default=0)
    most = min(_LONGEST_WAIT_S * second, room.settings.time_limit_s * second // 2)
    return lambda usual: min(round(_SHARE_OF_GAP * max(longest - usual, 0)), most)


def _is_long_away(seat: Seat, facts: Facts) -> bool:
    return bool(seat.away and facts.awake - seat.away.since >= facts.timings.racers_away)


def _with_wait(ghost: Result, wait_ms: int) -> Result:
    own_ms = ghost.own_ms
    return ghost if own_ms is None else replace(ghost, time_ms=own_ms + wait_ms, wait_ms=wait_ms)
