"""What clients may see of a room: no token, no board before the race, no seed before its end."""

from collections.abc import Mapping

from tilerace import messages as m
from tilerace_server.rules import standings
from tilerace_server.rules.facts import Progress
from tilerace_server.rules.standings import Standing
from tilerace_server.rules.state import Room, Seat, Settings


def view(room: Room, progress: Mapping[int, Progress], now: int) -> m.Room:
    race, previous = room.race, room.previous
    seats = {seat.number: seat for seat in room.seats}
    seen = m.Room(
        room=room.code,
        phase=room.phase,
        host=room.host,
        watchers=room.watchers,
        settings=_settings(room.settings),
        previous=m.Previous(previous.number, previous.id) if previous else None,
        racers=[
            _racer(seats[standing.seat], standing, progress.get(standing.seat))
            for standing in standings.of_room(room, progress)
        ],
    )
    if not race:
        return seen
    seen.race, seen.size, seen.blank, seen.chosen = race.number, race.size, race.blank, race.chosen
    if race.phase == "countdown":
        seen.starts_in_ms = max(race.starts_at - now, 0)
        return seen
    seen.board = race.board
    if race.phase == "racing":
        seen.elapsed_ms = max(min(now, race.closes_at) - race.starts_at, 0)
    else:
        seen.elapsed_ms, seen.seed, seen.record = race.lasted_ms, race.seed, race.id
    return seen


def _settings(settings: Settings) -> m.Settings:
    return m.Settings(
        size=settings.size,
        blank=settings.blank,
        chosen=settings.chosen,
        countdown_s=settings.countdown_s,
        time_limit_s=settings.time_limit_s,
        max_racers=settings.max_racers,
    )


def _racer(seat: Seat, standing: Standing, progress: Progress | None) -> m.Racer:
    return m.Racer(
        seat=seat.number,
        name=seat.name,
        bot=seat.bot,
        connected=seat.connected,
        left=seat.left,
        ready=seat.ready,
        status=standing.status,
        steps=standing.steps,
        distance=standing.distance,
        board=progress.board_text if progress else None,
        place=standing.place,
        time_ms=standing.time_ms,
        slides=progress.slides if progress and standing.status != "racing" else None,
    )
