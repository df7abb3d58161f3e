"""A room's racers as standings and results. `tilerace.standings` gives their order."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

import tilerace.standings
from tilerace.messages import Status
from tilerace.record import DnfReason
from tilerace.standings import Standing, beats_nobody, sort_key
from tilerace.standings import placings as placings
from tilerace_server.rules.state import MoveRun, Result, RoomState, Seat

Placing = tilerace.standings.Placing[Result]


def of_room(room: RoomState, progress: Mapping[int, MoveRun]) -> list[Standing]:
    """Every seat that the room lists, in order."""
    standings = (_standing(room, seat, progress.get(seat.number)) for seat in room.seats)
    return sorted(standings, key=sort_key)


def results(room: RoomState, progress: Mapping[int, MoveRun]) -> tuple[Result, ...]:
    """How each racer did in the room's finished race, in order."""
    seats = {seat.number: seat for seat in room.seats}
    return tuple(
        _result(room, seats[each.seat], progress[each.seat])
        for each in of_room(room, progress)
        if each.status != "waiting"
    )


def winner(live: Sequence[Result], ghosts: Sequence[Result]) -> Placing | None:
    """The first finisher, who may be a ghost."""
    return next((placing for placing in placings(live, ghosts) if placing.place), None)


def as_ghosts(results: Sequence[Result]) -> tuple[Result, ...]:
    """A challenge is to beat own times, so the waits of an even start are taken out."""
    finishers = sorted((each for each in results if each.place), key=lambda each: each.own_ms or 0)
    placed = (replace(each, place=place) for place, each in enumerate(finishers, 1))
    unplaced = (each for each in results if not each.place)
    return tuple(replace(each, time_ms=each.own_ms, wait_ms=0) for each in (*placed, *unplaced))


def strength(result: Result) -> tuple[int, int]:
    """Greater for a result that beats another. One who gave up or never moved beats nobody."""
    if result.place:
        return 2, -result.place
    if beats_nobody(result.steps, result.dnf_reason):
        return 0, 0
    return 1, -result.distance


def best_results(results: Iterable[Result], merged: Mapping[int, int]) -> dict[int, Result]:
    """By the seat that each racer has now. Of two seats that were merged, the better stands."""
    strongest_last = sorted(results, key=lambda result: (strength(result), result.steps))
    return {merged.get(result.seat, result.seat): result for result in strongest_last}


def status(room: RoomState, seat: Seat, progress: MoveRun | None) -> Status:
    if not seat.entered:
        return "waiting"
    if progress and progress.place:
        return "finished"
    return "racing" if seat.may_move and room.phase == "racing" else "dnf"


def dnf_reason(room: RoomState, seat: Seat, progress: MoveRun | None) -> DnfReason | None:
    if status(room, seat, progress) != "dnf":
        return None
    return "gave_up" if seat.gave_up or room.phase == "racing" else "out_of_time"


def waited_ms(room: RoomState, seat: Seat, progress: MoveRun) -> int:
    """A node ends a wait and the store times a finish, and their clocks may be a little apart."""
    wait_ms = room.race.waits.get(seat.number, 0) if room.race else 0
    return wait_ms if progress.time_ms is None else min(wait_ms, progress.time_ms)


def _result(room: RoomState, seat: Seat, progress: MoveRun) -> Result:
    figures = progress.place, progress.time_ms, progress.steps, progress.slides, progress.distance
    marks = dnf_reason(room, seat, progress), progress.helped, waited_ms(room, seat, progress)
    return Result(seat.number, seat.name, seat.bot, *figures, *marks)


def _standing(room: RoomState, seat: Seat, progress: MoveRun | None) -> Standing:
    if not progress:
        return Standing(seat.number, status(room, seat, None))
    figures = progress.steps, progress.distance, progress.place, progress.time_ms
    reason = dnf_reason(room, seat, progress)
    return Standing(seat.number, status(room, seat, progress), *figures, False, reason)
