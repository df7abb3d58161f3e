"""Keeps what a room has copied from its score true: the match's table, and the usual times.

The score is stored apart, and rules see only the room. So when they end a race, or change what
those copies depend on, the node fetches the score, and stores the room as `with_score` gives it.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from tilerace_server.rules import matches
from tilerace_server.rules.score import Score, is_one_sided, usual_times
from tilerace_server.rules.state import RoomState

_MOST_LINES = 200  # twice a full room. Past it, the lowest of those who have left are not shown.


def race_has_ended(before: RoomState, room: RoomState) -> bool:
    return before.phase == "racing" and room.phase == "finished"


def is_reseated(before: RoomState, room: RoomState) -> bool:
    return (before.merged, before.removed) != (room.merged, room.removed)


def is_outdated(before: RoomState, room: RoomState) -> bool:
    def evened_on(room: RoomState) -> object:
        return room.settings.even and (room.settings.size, room.settings.shuffle)

    return is_reseated(before, room) or evened_on(before) != evened_on(room)


def with_score(room: RoomState, score: Score) -> RoomState:
    return _with_table(_with_even_start(room, score), score)


def _with_even_start(room: RoomState, score: Score) -> RoomState:
    if room.settings.even:  # a host who has found the switch is never offered it
        return replace(room, usual_ms=usual_times(score, room), even_offered=0)
    if room.even_offered is None and is_one_sided(score):
        room = replace(room, even_offered=score.races[0].number)
    return replace(room, usual_ms={})


def _with_table(room: RoomState, score: Score) -> RoomState:
    if not room.match:
        return room
    lines = matches.table(score.rounds[: room.match.played], room.merged, room.removed)
    seated = {seat.number for seat in room.seated}
    gone = [line.seat for line in lines if line.seat not in seated]
    hidden = set(gone[_MOST_LINES - (len(lines) - len(gone)) :])
    table = tuple(line for line in lines if line.seat not in hidden)
    return replace(room, match=replace(room.match, table=table))


def without_unused_seats(room: RoomState, score: Score, in_weeks: Iterable[int]) -> RoomState:
    """Bounds the lists of merged and removed seats, to those that some result still names."""
    named = {*room.known, *in_weeks}.union(*score.tallies.values())
    named.update(*(board.tried for board in room.days.values()))
    named |= {result.seat for each in score.rounds for result in each.results}
    merged = {old: new for old, new in room.merged.items() if old in named}
    named.update(merged.values())
    return replace(room, merged=merged, removed=tuple(s for s in room.removed if s in named))
