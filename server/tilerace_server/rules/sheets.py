"""Results as files for a spreadsheet.

They have a BOM, or Excel would garble names, and only whole numbers, which every locale reads.
"""

import csv
import io
import unicodedata
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tilerace import counted
from tilerace_server.rules import matches, move_log, standings
from tilerace_server.rules.records import Head
from tilerace_server.rules.state import Match

_Row = Sequence[str | int | None]

_RACE_COLUMNS = ("place", "name", "bot", "status", "time_ms", "steps", "slides", "solution")
_ROUND_COLUMNS = ("points", "place", "time_ms", "steps", "distance")


def race_sheet(head: Head, entries: Mapping[int, Sequence[int]]) -> Iterator[bytes]:
    """A row at a time, for each racer and each ghost. `entries` has each seat's part of the log."""
    yield BOM_UTF8 + _csv([(*_RACE_COLUMNS, "ghost") if head.race.ghosts else _RACE_COLUMNS])
    for place, (standing, result) in enumerate(standings.with_ghosts(head.race, head.results), 1):
        who = _inert(result.name), _yes_or_no(result.bot), standing.status
        solution = "" if standing.ghost else counted(move_log.letters(entries[result.seat]))
        figures = result.time_ms, result.steps, result.slides, solution
        ghost = [_yes_or_no(standing.ghost)] if head.race.ghosts else []
        yield _csv([(place if result.place else None, *who, *figures, *ghost)])


def match_sheet(rounds: Sequence[matches.Round], names: Mapping[int, str]) -> bytes:
    """A row for each racer: the totals, then each round. `names` has any that changed since."""
    match, heads = Match(len(rounds)), ["rank", "name", "points", "wins"]
    cells: list[dict[int, _Row]] = []
    for number, each in enumerate(rounds, 1):
        match = matches.add_round(match, each, names)
        heads += [f"round {number} ({each.size}) {column}" for column in _ROUND_COLUMNS]
        scored = zip(each.results, each.points, strict=True)
        cells.append({r.seat: (pts, r.place, r.time_ms, r.steps, r.distance) for r, pts in scored})
    rows: list[_Row] = [heads]
    missed = (None,) * len(_ROUND_COLUMNS)
    for rank, entry in enumerate(match.table, 1):
        totals = rank, _inert(names.get(entry.seat, entry.name)), entry.points, entry.wins
        rows.append((*totals, *(cell for each in cells for cell in each.get(entry.seat, missed))))
    return BOM_UTF8 + _csv(rows)


def _csv(rows: Iterable[_Row]) -> bytes:
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return sheet.getvalue().encode()


def _inert(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{name}" if unicodedata.normalize("NFKC", name)[0] in "=+-@" else name


def _yes_or_no(flag: bool) -> str:
    return "yes" if flag else "no"
