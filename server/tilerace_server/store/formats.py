"""Reading rooms and records in any release's format, and their fields in Redis and in a backup.

Format 1 kept a race's moves as lines of JSON, and a record's head had no results. Format 2 differs
from format 3 only in a room's state and score. Format 3 had no members, and kept every room for a
day. Its ghosts did not name their record.
"""

import itertools
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.json import decode
from msgspec.structs import replace

from tilerace import read_board
from tilerace_server.config import DAY, FOR_EVER, Timings
from tilerace_server.export import move_log
from tilerace_server.rules import even, matches, standings
from tilerace_server.rules.league import Week
from tilerace_server.rules.records import MOVE_BYTES, Head
from tilerace_server.rules.results import with_score
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Challenge, MoveRun, Race, Result, RoomState
from tilerace_server.store.contract import Gate, SavedRecord, SavedRoom, Unreadable
from tilerace_server.store.shards import RACE_ID

Fields = Mapping[str, str]

FORMAT = 4

_NUMBER_FIELDS = re.compile(r"version|revision|closes_at|bytes|expiry|spare|(steps|place|last):\w+")
_TEXT_FIELDS = re.compile(
    r"state|score|nodes|gate|race|logged|held:solves|(lane|fence):\d+|week:[\d-]+|head|head_2|log|par"
)


class _Format(Struct):
    format: int = 1


@contextmanager
def reading(what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = str(error)[:200]
        raise Unreadable(f"its {what} is damaged, or from a later release: {cause}") from None


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


# One value at a time


def format_of(state: bytes | str) -> int:
    with reading("state"):
        return decode(state, type=_Format).format


def read_room(state: bytes | str) -> RoomState:
    """One of an earlier format lacks what rests on its score, which only `room_from` works out."""
    found = format_of(state)
    with reading("state"):
        if found >= FORMAT:
            return decode(state, type=RoomState)
        fields = decode(state, type=dict[str, Any])
        fields["format"] = FORMAT
        if found == 1:
            fields.update(room=fields.pop("code", None), posts={})
        if found < 3:  # its table could differ from its rounds, so it is worked out anew
            fields["match"] = fields.get("match") and {**fields["match"], "table": []}
        room = msgspec.convert(fields, RoomState, str_keys=True)
        return _room_of_format_2(room) if found < 3 else room


def read_week(week: bytes | str | None) -> Week:
    with reading("league"):
        return Week() if week is None else decode(week, type=Week)


def read_score(score: bytes | str | None) -> Score:
    if score is None:
        return Score()
    with reading("score"):
        if _has(score, "format"):
            return decode(score, type=Score)
        fields = decode(score, type=dict[str, Any])
        for tally in (each for by_seat in fields["tallies"].values() for each in by_seat.values()):
            # Their races were not noted, so they get numbers from before the first.
            tally["latest"] = dict(enumerate(tally["latest"], -len(tally["latest"])))
            solves = [(race, ms) for race, ms in tally["latest"].items() if ms is not None]
            tally["recent"] = dict(solves[-even.RECENT :])
        for past in fields["races"]:
            name, time_ms = past["winner"], past.pop("time_ms")
            past["winner"] = name and [name, time_ms]
        return msgspec.convert(fields, Score, str_keys=True)


def read_head(head: bytes | str) -> Head:
    """It must not be of format 1, whose head can be made only from the whole record."""
    with reading("record"):
        found = decode(head, type=Head)
        return replace(found, race=replace(found.race, challenge=_sourced(found.race.challenge)))


def is_format_1_head(head: bytes | str) -> bool:
    with reading("record"):
        return not _has(head, "started_at")


# A whole room or record, as the fields of a hash


def room_from(
    fields: Fields, log: bytes, left_ms: int, lasts_ms: int = Timings.room_lasts
) -> SavedRoom:
    """Checks all that a node would rely on. A room of format 1 has its own kind of `log`."""
    _check_kinds(fields)
    with reading("room"):
        room, score = read_room(fields["state"]), read_score(fields.get("score"))
        if (found := format_of(fields["state"])) < FORMAT:
            score = _score_of_format_3(score, room)
            room = _room_of_format_3(with_score(room, score), score)
            if room.lasting or room.in_race:
                left_ms = max(left_ms, min(left_ms + lasts_ms - DAY, FOR_EVER))
        weeks = {monday: read_week(fields[f"week:{monday}"]) for monday in room.leaders}
        runs = [decode(text, type=MoveRun) for name, text in fields.items() if name[:5] == "lane:"]
        held = decode(fields.get("held:solves", "[]"), type=list[tuple[MoveRun, int]])
        if room.race:
            entered = [seat.number for seat in room.seats if seat.entered]
            if found == 1:
                runs, log = _log_of_format_1(room.race, entered, log)
            log = log if Gate.of(room).logged else b""
            _check_progress(room.race, entered, runs)
            if Gate.of(room).logged:
                steps = dict.fromkeys(entered, 0) | {run.seat: run.steps for run in runs}
                _check_log(log, steps)
        solves = [(run.seat, time_ms) for run, time_ms in held]
        unplaced = [run.seat for run in runs if not run.distance and not run.place]
        if sorted(seat for seat, _ in solves) != sorted(unplaced) or (runs and not room.race):
            raise ValueError("its places do not fit its moves")
        return SavedRoom(int(fields["version"]), room, score, runs, solves, log, left_ms, weeks)


def fields_of_room(saved: SavedRoom) -> dict[str, str]:
    """As `write.lua` and `append.lua` would have left them."""
    gate, runs = Gate.of(saved.state), {run.seat: run for run in saved.runs}
    fields: dict[str, object] = {
        "version": saved.version,
        "revision": saved.version,
        "state": as_json(saved.state),
        "score": as_json(saved.score),
        "nodes": " ".join(saved.state.nodes),
        "gate": as_json(gate),
        "race": gate.race_id,
        "closes_at": gate.closes_at,
        "logged": as_json(gate.logged),
        "last:place": max((run.place or 0 for run in saved.runs), default=0),
        "last:time": max((run.time_ms or 0 for run in saved.runs), default=0),
        "held:solves": as_json([(runs[seat], time_ms) for seat, time_ms in saved.held]),
    }
    fields |= {f"week:{monday}": as_json(week) for monday, week in saved.weeks.items()}
    fields |= {f"fence:{seat}": connection for seat, connection in gate.fences.items()}
    for seat, run in runs.items():
        fields |= {f"lane:{seat}": as_json(run), f"steps:{seat}": run.steps}
        if not run.distance:
            fields |= {f"place:{seat}": run.place or 0, f"fence:{seat}": ""}
    return {name: str(value) for name, value in fields.items()}


def record_from(fields: Fields, log: bytes, left_ms: int) -> SavedRecord:
    """Checks all that a download would rely on."""
    _check_kinds(fields)
    with reading("record"):
        if is_format_1_head(fields["head"]):
            head, log = _record_of_format_1(fields["head"], fields.get("log", ""))
        else:
            head = read_head(fields["head"])
        _check_progress(head.race, (), ())
        _check_log(log, {result.seat: result.steps for result in head.results})
        if not 0 <= head.started_at < 10 * FOR_EVER:
            raise ValueError("its date is out of range")
        read_board(head.race.board).play(fields.get("par", ""))
        return SavedRecord(head, fields.get("par"), log, left_ms)


def fields_of_record(saved: SavedRecord) -> dict[str, str]:
    fields = {"head": as_json(saved.head), "bytes": str(saved.head.stored_bytes)}
    return fields | ({"par": saved.par} if saved.par else {})


def _check_kinds(fields: Fields) -> None:
    for name, value in fields.items():
        with reading(f"field {name[:24]!r}"):
            if _NUMBER_FIELDS.fullmatch(name) and not 0 <= int(value) < 2**53:
                raise ValueError("it is out of range")
            if not _NUMBER_FIELDS.fullmatch(name) and not _TEXT_FIELDS.fullmatch(name):
                raise ValueError("it is not known")


def _check_progress(race: Race, seats: Iterable[int], runs: Iterable[MoveRun]) -> None:
    tiles = sorted(read_board(race.board).tiles)
    if not RACE_ID.fullmatch(race.id):
        raise ValueError("its race's id is not one")
    if any(run.seat not in seats or sorted(bytes.fromhex(run.tiles)) != tiles for run in runs):
        raise ValueError("a racer's board is not of its race")


def _check_log(log: bytes, steps: Mapping[int, int]) -> None:
    """`steps` is by seat."""
    wanted = Counter({lane: steps[seat] for seat, lane in move_log.lanes_of(steps).items()})
    fits = len(log) == wanted.total() * MOVE_BYTES
    if not fits or Counter(dict(enumerate(map(len, move_log.by_lane(log, len(steps)))))) != wanted:
        raise ValueError("its log does not have the racers' steps")


# Earlier formats


def _has(json: bytes | str, field: str) -> bool:
    return field in decode(json, type=dict[str, msgspec.Raw])


def _sourced(challenge: Challenge | None) -> Challenge | None:
    """Up to format 3, all of a challenge's ghosts were of its own record, and none said so."""
    if not challenge or any(ghost.record for ghost in challenge.ghosts):
        return challenge
    return replace(
        challenge, ghosts=tuple(replace(g, record=challenge.race_id) for g in challenge.ghosts)
    )


def _room_of_format_3(room: RoomState, score: Score) -> RoomState:
    """Its members are the people who have a score, or are in its race."""
    raced = {seat.number for seat in room.seats if seat.entered}.union(*score.tallies.values())
    members = {number for number, seat in room.known.items() if number in raced and not seat.bot}
    return replace(
        room,
        seats=tuple(replace(seat, member=seat.number in members) for seat in room.seats),
        freed=tuple(replace(seat, member=seat.number in members) for seat in room.freed),
        lasting=len(members) > 1,
        race=room.race and replace(room.race, challenge=_sourced(room.race.challenge)),
        settings=replace(room.settings, challenge=_sourced(room.settings.challenge)),
    )


def _score_of_format_3(score: Score, room: RoomState) -> Score:
    """Its table gave points for beating both of two merged seats. Points once shown are kept."""

    def kept(played: matches.Round) -> matches.Round:
        best = standings.best_results(played.results, room.merged)
        taken_back = matches.points_off_doubles(played, best)
        return replace(played, points=tuple(map(operator.add, played.points, taken_back)))

    return replace(score, rounds=tuple(map(kept, score.rounds)))


def _room_of_format_2(room: RoomState) -> RoomState:
    """Works out what format 2 did not store."""
    race, match = room.race, room.match
    absent = any(seat.number == 0 and seat.why == "absent" for seat in room.freed)
    counted = race and race.phase == "finished" and race.no_record != "untouched"
    if match and match.played and race and counted:
        match = replace(match, race=race.number)
    return replace(
        room,
        match=match,
        creator=0 if room.seat(0) or absent else None,
        removed=tuple(seat.number for seat in room.freed if seat.why == "kicked"),
        seats=tuple(replace(seat, gave_up=seat.gave_up or seat.left) for seat in room.seats),
    )


class _Format1Line(Struct, array_like=True, gc=False):
    """It may repeat moves of the seat's line before."""

    seat: int
    at: int
    moves: str
    times_ms: list[int]
    distance: int
    place: int | None = None
    time_ms: int | None = None


class _Format1Entrant(Struct):
    seat: int
    name: str
    bot: bool


class _Format1Head(Struct):
    race: Race
    entrants: list[_Format1Entrant]


def _log_of_format_1(
    race: Race, seats: Iterable[int], lines: bytes | str
) -> tuple[list[MoveRun], bytes]:
    """Gives the latest run of each seat that has moved, and all moves as `move_log` packs them."""
    lanes, log, runs = move_log.lanes_of(seats), bytearray(), []
    latest: dict[int, _Format1Line] = {}
    played: dict[int, str] = defaultdict(str)
    for line in msgspec.json.Decoder(_Format1Line).decode_lines(lines):
        known = len(played[line.seat]) - line.at
        for letter, time in zip(line.moves[known:], line.times_ms[known:], strict=True):
            log += move_log.pack(lanes[line.seat], letter, time)
        played[line.seat] += line.moves[known:]
        latest[line.seat] = line
    for seat, line in latest.items():
        board, slides = read_board(race.board), len(list(itertools.groupby(played[seat])))
        board.play(played[seat])
        after = line.distance, slides, bytes(board.tiles).hex(), line.place, line.time_ms
        runs.append(MoveRun(seat, line.at, line.moves, *after))
    return runs, bytes(log)


def _record_of_format_1(head: str, lines: str) -> tuple[Head, bytes]:
    old = decode(head, type=_Format1Head)
    runs, log = _log_of_format_1(old.race, (entrant.seat for entrant in old.entrants), lines)
    unmoved = MoveRun(0, 0, "", read_board(old.race.board).distance, 0, "")
    results = []
    for entrant in old.entrants:
        run = next((each for each in runs if each.seat == entrant.seat), unmoved)
        figures = run.place, run.time_ms, run.steps, run.slides, run.distance
        results.append(Result(entrant.seat, entrant.name, entrant.bot, *figures))
    ordered = tuple(placing.result for placing in standings.placings(results, ghosts=()))
    return Head(old.race, ordered, old.race.starts_at), log
