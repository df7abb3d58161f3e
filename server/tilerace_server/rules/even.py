"""An even start: everyone solves the same board, but the faster racers get it later."""

from collections.abc import Callable, Collection, Sequence
from statistics import median

from msgspec.structs import replace

from tilerace_server.rules.state import Challenge, Race, Result, RoomState, Seat

RECENT = 3  # the races that a racer's usual time is taken from

# Slow racers' times spread more, so with the whole gap the slowest would win most often.
_SHARE_OF_GAP = 0.9
_LONGEST_WAIT_S = 180
_WIDE_GAP = 1.5  # the runner-up's time, as a multiple of the winner's


def usual_ms(recent: Collection[int]) -> int:
    return round(median(recent)) if recent else 0


def pace_ms(race: Race, result: Result, usual: int) -> int | None:
    """What a race adds to a racer's recent times, if it says anything about their pace."""
    if result.place:
        return result.own_ms
    had = (race.lasted_ms or 0) - result.wait_ms
    return had if result.steps and had > usual else None


def next_waits(room: RoomState, second: int) -> dict[int, int]:
    """By seat. Those who are not racing get theirs too, since they may join in the countdown."""
    wait_for = _waiting_rule(room, second)
    return {seat: wait for seat, usual in room.usual_ms.items() if (wait := wait_for(usual))}


def next_challenge(room: RoomState, second: int) -> Challenge | None:
    """A ghost waits as a racer would whose usual time is the ghost's. Nobody waits for a ghost."""
    challenge, wait_for = room.settings.challenge, _waiting_rule(room, second)

    def waiting(ghost: Result) -> Result:
        if ghost.time_ms is None:
            return ghost
        wait_ms = wait_for(ghost.time_ms)
        return replace(ghost, time_ms=ghost.time_ms + wait_ms, wait_ms=wait_ms)

    return challenge and replace(challenge, ghosts=tuple(map(waiting, challenge.ghosts)))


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


def _waiting_rule(room: RoomState, second: int) -> Callable[[int], int]:
    """From a usual time to a wait. Without `even` the room has no usual times, so all are 0."""
    racing = (seat.number for seat in room.seated if not seat.sit_out)
    longest = max((room.usual_ms.get(seat, 0) for seat in racing), default=0)
    most = min(_LONGEST_WAIT_S * second, room.settings.time_limit_s * second // 2)
    return lambda usual: min(round(_SHARE_OF_GAP * max(longest - usual, 0)), most)
