"""What clients may see of a room. Tokens, and boards and seeds before their time, stop here."""

from collections.abc import Mapping

from tilerace import messages as m
from tilerace_server.rules.progress import Lane
from tilerace_server.rules.state import Room, Seat

_WAITING_RANK = (3,)


def view(room: Room, lanes: Mapping[int, Lane], now: int) -> m.Room:
    settings, race = room.settings, room.race
    racers = [_racer(room, seat, lanes.get(seat.number)) for seat in room.seats]

    def rank(racer: m.Racer) -> tuple[int, ...]:
        lane = lanes.get(racer.seat)
        return lane.rank(racer.status == "racing") if lane else _WAITING_RANK

    seen = m.Room(
        room=room.code,
        phase=room.phase,
        host=room.host,
        watchers=room.watchers,
        settings=m.Settings(
            settings.size,
            settings.blank,
            settings.chosen,
            settings.countdown_s,
            settings.time_limit_s,
            settings.max_racers,
        ),
        previous=room.previous,
        racers=sorted(racers, key=rank),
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
        seen.elapsed_ms, seen.seed, seen.record = race.lasted_ms, race.seed, race.record
    return seen


def _racer(room: Room, seat: Seat, lane: Lane | None) -> m.Racer:
    status = room.status(seat, finished=bool(lane and lane.place))
    racer = m.Racer(seat.number, seat.name, seat.bot, seat.connected, seat.left, seat.ready, status)
    if lane:
        racer.steps, racer.distance = len(lane.moves), lane.distance
        racer.board, racer.place, racer.time_ms = str(lane.board), lane.place, lane.time_ms
        racer.slides = None if status == "racing" else lane.slides
    return racer
