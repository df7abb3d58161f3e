"""What clients may see of a room: no token, no board before the race, no seed before its end."""

from functools import lru_cache

from msgspec.structs import replace

from tilerace import Board, read_size
from tilerace import messages as m
from tilerace_server.rules import even, matches, races, records, standings, upkeep
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.state import FreedSeat, MatchState, RoomState, Seat


def view(room: RoomState, facts: Facts) -> m.Room:
    race, previous = room.race, room.previous
    seen = m.Room(
        room=room.code,
        phase=room.phase,
        host=room.host,
        watchers=room.watchers,
        settings=_settings(room),
        previous=m.Previous(previous.number, previous.id) if previous else None,
        racers=_racers(room, facts),
        match=_match(room.match, room) if room.match else None,
        creator=room.creator,
        kept_days=upkeep.kept_days(room, facts.timings),
        absent=[_absent(seat) for seat in room.freed if seat.why != "handed_over"],
        locked_by=room.locked_by,
        league_changes=room.league_changes,
        try_of=m.TryOf(room.try_of.group, room.try_of.day) if room.try_of else None,
        challenge_gone=room.challenge_gone,
        offer_even=bool(race and race.phase == "finished" and race.number == room.even_offered),
    )
    if not race:
        return seen
    seen.race, seen.size, seen.blank, seen.chosen = race.number, race.size, race.blank, race.chosen
    seen.shuffle, seen.hints, seen.even = race.shuffle, race.hints, race.even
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


def while_waiting(seen: m.Room, seat: int | None) -> m.Room:
    """The room as one sees it who waits out an even start.

    They are not `racing` yet, since clients count on a racer with that status having a board.
    """
    racers = [
        replace(racer, board=None, status="waiting" if racer.seat == seat else racer.status)
        for racer in seen.racers
    ]
    return replace(seen, board=None, racers=racers)


def _settings(room: RoomState) -> m.Settings:
    settings, challenge, boards = room.settings, room.settings.challenge, room.settings.league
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
        locked=settings.locked,
        wait_for_bots=settings.wait_for_bots,
        even=settings.even,
        title=settings.title,
        league=m.LeagueSettings(boards.size, boards.shuffle) if boards else None,
        shuffle=settings.shuffle,
        hints=settings.hints,
    )


def _match(match: MatchState, room: RoomState) -> m.Match:
    champions = [line.seat for line in matches.leaders(match.table) if match.over]
    champion = champions[0] if len(champions) == 1 else None
    racers = matches.view(match.table, room)
    return m.Match(match.rounds, match.played, champion, racers, champions, match.race)


def _absent(seat: FreedSeat) -> m.AbsentRacer:
    left, removed = seat.why == "left", seat.why == "kicked"
    return m.AbsentRacer(
        seat.number, seat.name, seat.bot, seat.member, left, removed, seat.removed_by
    )


def _racers(room: RoomState, facts: Facts) -> list[m.Racer]:
    """Once a race is over, one who had two seats in it is listed once, with the better result."""
    seats = {seat.number: seat for seat in room.seats}
    raced_in = {number: number for number in seats}
    if room.phase == "finished" and room.merged:
        merged = {old: new for old, new in room.merged.items() if new in seats}
        best = standings.best_results(standings.results(room, facts.progress), merged)
        raced_in |= {number: result.seat for number, result in best.items()}
        raced_in = {number: each for number, each in raced_in.items() if number not in merged}
    shown_as = {each: seats[number] for number, each in raced_in.items()}
    race = room.race
    waits = race.waits if race and room.in_race else even.next_waits(room, facts)
    return [
        _racer(room, shown_as[standing.seat], seats[standing.seat], waits, facts)
        for standing in standings.of_room(room, facts.progress)
        if standing.seat in shown_as
    ]


def _racer(
    room: RoomState, seat: Seat, raced_in: Seat, waits: dict[int, int], facts: Facts
) -> m.Racer:
    takes_part = seat.entered if room.phase == "racing" else not (seat.sit_out or seat.left)
    progress = facts.progress.get(raced_in.number)
    racer = m.Racer(
        seat=seat.number,
        name=seat.name,
        bot=seat.bot,
        connected=seat.connected,
        left=seat.left,
        ready=seat.ready,
        status=standings.status(room, raced_in, progress),
        sit_out=seat.sit_out,
        dnf_reason=standings.dnf_reason(room, raced_in, progress),
        named_by_host=seat.named_by_host,
        removed=seat.number in room.removed,
        wait_ms=waits.get(seat.number, 0) if takes_part else 0,
        usual_ms=room.usual_ms.get(seat.number),
        member=seat.member,
    )
    if progress and room.race:
        racer.steps, racer.distance = progress.steps, progress.distance
        racer.place, racer.time_ms = progress.place, progress.time_ms
        racer.board, racer.helped = _board_text(room.race.size, progress.tiles), progress.helped
        racer.slides = None if racer.status == "racing" else progress.slides
        if progress.time_ms is not None:
            racer.own_ms = progress.time_ms - standings.waited_ms(room, raced_in, progress)
    return racer


@lru_cache(maxsize=1024)
def _board_text(size: str, tiles: str) -> str:
    """Most boards are the same from one `room` to the next, and a full room has a hundred."""
    return str(Board(read_size(size), bytes.fromhex(tiles)))
