"""Results as files for a spreadsheet.

They have a BOM, or Excel would garble names, and only whole numbers, which every locale reads.
"""

import csv
import io
import re
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime

from tilerace import counted
from tilerace.standings import labels
from tilerace_server.export import move_log
from tilerace_server.rules import league, matches, standings
from tilerace_server.rules.records import Head
from tilerace_server.rules.state import Result, RoomState

_Row = Sequence[str | int | None]

# Programs may read these files by position, so new columns go at the end of a row.
_RACE_COLUMNS = (
    *("place", "name", "bot", "status", "time_ms", "steps", "slides", "solution"),
    *("ghost", "seat", "label", "outcome", "wait_ms", "own_ms"),
)
_ROUND_COLUMNS = ("points", "place", "time_ms", "steps", "distance")
_LATER_COLUMNS = ("outcome", "wait_ms", "own_ms")  # for each round too
# Where a cell may begin, and its first character. Much of Europe splits a row at semicolons, and
# an import may split it at tabs. Either ignores our quotes, and may take a name's own for quoting.
_CELL_START = re.compile(r'(?:^|(?<=[;\t]))(?=[\s"]*(.))')


def race_sheet(head: Head, entries: move_log.Entries) -> Iterator[bytes]:
    """A row at a time, for each racer and each ghost. A ghost whose record is gone has no moves."""
    yield BOM_UTF8 + _csv([_RACE_COLUMNS])
    for place, label, ghost, result in standings.placings(head.results, head.race.ghosts):
        who = result.name, _yes_or_no(result.bot), "finished" if place else "dnf"
        logged = entries.get(result.record if ghost else head.race.id, {})
        solution = counted(move_log.letters(logged.get(result.seat, ())))
        figures = result.time_ms, result.steps, result.slides, solution
        marks = _yes_or_no(ghost), result.seat, label, _outcome(result)
        yield _csv([(place, *who, *figures, *marks, result.wait_ms, result.own_ms)])


def race_sheet_name(head: Head) -> str:
    """A record's link may be passed on, so its file does not give away the room's code."""
    return f"tilerace-{_date(head.started_at)}-{head.race.size}-{head.race.id[-6:]}.csv"


def match_sheet(room: RoomState, rounds: Sequence[matches.Round]) -> bytes:
    return _table_sheet(room, {f"round {number}": each for number, each in enumerate(rounds, 1)})


def week_sheet(room: RoomState, week: league.Week) -> bytes:
    return _table_sheet(room, {str(day): each for day, each in league.rounds(week, room).items()})


def _table_sheet(room: RoomState, titled: Mapping[str, matches.Round]) -> bytes:
    """A row for each line of the table: its totals, then each round."""
    rounds = titled.values()
    lines = matches.view(matches.table(rounds, room.merged, room.removed), room)
    listed = {seat.number: (seat.number, seat.name, seat.bot) for seat in room.seats}
    listed |= {line.seat: (line.seat, line.name, line.bot) for line in lines}
    everyone = [racer for seat, racer in listed.items() if seat not in room.merged]
    label = {racer[0]: text for racer, text in zip(everyone, labels(everyone), strict=True)}
    by_round = [matches.gains(each, room.merged, room.removed) for each in rounds]
    titles = [f"{title} ({each.size})" for title, each in titled.items()]
    heads = ["rank", "name", "points", "wins"]
    heads += [f"{title} {column}" for title in titles for column in _ROUND_COLUMNS]
    heads += ["seat", "bot", "label"]
    heads += [f"{title} {column}" for title in titles for column in _LATER_COLUMNS]
    rows: list[_Row] = [[*heads, "behind_on"]]
    for line in lines:
        own = [each.get(line.seat) for each in by_round]
        totals = line.rank, line.name, line.points, line.wins
        figures = (cell for gain in own for cell in _round_cells(gain))
        later = (cell for gain in own for cell in _later_cells(gain))
        who = line.seat, _yes_or_no(line.bot), label[line.seat]
        rows.append((*totals, *figures, *who, *later, line.behind_on))
    return BOM_UTF8 + _csv(rows)


def match_sheet_name(room: RoomState) -> str:
    return f"tilerace-{_date(room.race.starts_at if room.race else 0)}-match-{room.code}.csv"


def _round_cells(gain: matches.Gain | None) -> _Row:
    if not gain:
        return (None,) * len(_ROUND_COLUMNS)
    result = gain.result
    return gain.points, result.place, result.time_ms, result.steps, result.distance


def _later_cells(gain: matches.Gain | None) -> _Row:
    if not gain:
        return (None,) * len(_LATER_COLUMNS)
    return _outcome(gain.result), gain.result.wait_ms, gain.result.own_ms


def _outcome(result: Result) -> str:
    if result.place:
        return "helped" if result.helped else "solved"
    return result.dnf_reason or "dnf"


def _date(ms: int) -> str:
    return f"{datetime.fromtimestamp(ms / 1000, UTC):%Y-%m-%d}"


def _csv(rows: Iterable[_Row]) -> bytes:
    sheet = io.StringIO()
    writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(_inert(cell) if isinstance(cell, str) else cell for cell in row)
    return sheet.getvalue().encode()


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, so that gets a ' before it."""

    def guard(start: re.Match[str]) -> str:
        return "'" if unicodedata.normalize("NFKC", start[1])[0] in "=+-@" else ""

    return _CELL_START.sub(guard, text)


def _yes_or_no(flag: bool) -> str:
    return "yes" if flag else "no"
