"""What clients may see of a room: no token, no board before the race, no seed before its end."""

from tilerace import messages as m
from tilerace_server.rules import races, records, standings
from tilerace_server.rules.facts import Facts, Progress
from tilerace_server.rules.standings import Standing
from tilerace_server.rules.state import Match, Room, Seat


def view(room: Room, facts: Facts) -> m.Room:
    race, previous = room.race, room.previous
    seats = {seat.number: seat for seat in room.seats}
    seen = m.Room(
        room=room.code,
        phase=room.phase,
        host=room.host,
        watchers=room.watchers,
        settings=_settings(room),
        previous=m.Previous(previous.number, previous.id) if previous else None,
        racers=[
            _racer(seats[standing.seat], standing, facts.progress.get(standing.seat))
            for standing in standings.of_room(room, facts.progress)
        ],
        match=_match(room.match, room.names) if room.match else None,
    )
    if not race:
        return seen
    seen.race, seen.size, seen.blank, seen.chosen = race.number, race.size, race.blank, race.chosen
    seen.no_record = race.no_record
    if race.challenge:
        seen.challenge, seen.ghosts = race.challenge.race_id, records.ghosts(race)
    if race.phase == "countdown":
        seen.starts_in_ms = max(race.starts_at - facts.now, 0)
        return seen
    seen.board = race.board
    if deadline := races.deadline(room, facts):
        seen.elapsed_ms = max(min(facts.now, race.closes_at) - race.starts_at, 0)
        seen.ends_in_ms, seen.end_reason = max(deadline.at - facts.now, 0), deadline.reason
    else:
        seen.elapsed_ms, seen.end_reason, seen.seed = race.lasted_ms, race.end_reason, race.seed
        seen.record = race.id if race.recorded else None
    return seen


def _settings(room: Room) -> m.Settings:
    settings, challenge = room.settings, room.settings.challenge
    choices = {"challenge": challenge, "board": settings.board, "seed": settings.seed}
    return m.Settings(
        size=settings.size,
        blank=settings.blank,
        chosen=settings.chosen,
        countdown_s=settings.countdown_s,
        time_limit_s=settings.time_limit_s,
        max_racers=settings.max_racers,
        choice=next((name for name, value in choices.items() if value), None),
        challenge=challenge.race_id if challenge else None,
        rounds=room.match.rounds if room.match else None,
        finish_window_s=settings.finish_window_s,
    )


def _match(match: Match, names: dict[int, str]) -> m.Match:
    racers = [
        m.MatchRacer(e.seat, e.points, e.wins, names.get(e.seat, e.name), e.gained, e.rose)
        for e in match.table
    ]
    return m.Match(match.rounds, match.played, racers[0].seat if match.over else None, racers)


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
        sit_out=seat.sit_out,
    )
