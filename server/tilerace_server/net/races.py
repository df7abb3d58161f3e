"""A finished race over HTTP: its record, its results for a spreadsheet, and its par."""

import asyncio
import csv
import io
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from tilerace import counted
from tilerace.record import Record
from tilerace_server.net.content import REVALIDATE, Content
from tilerace_server.net.par import Pars
from tilerace_server.node.services import Services
from tilerace_server.rules.records import assemble
from tilerace_server.store.contract import StoredRecord
from tilerace_server.store.formats import read_log

_READ_AT_ONCE = 2
_COLUMNS = ("place", "name", "bot", "status", "time_ms", "steps", "slides", "solution")


class Races:
    def __init__(self, services: Services) -> None:
        self._store = services.store
        self._pars = Pars(services)
        self._reading = asyncio.Semaphore(_READ_AT_ONCE)
        # A large race takes a good part of a second to put together, so that stays off the loop.
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def content(self, race_id: str, part: str | None) -> Content:
        found = await (self._pars.content(race_id) if part == "par" else self._read(race_id, part))
        return found or Content.text(404, "There is no such race. Its record may have expired.")

    async def _read(self, race_id: str, part: str | None) -> Content | None:
        async with self._reading:
            stored = await self._store.record(race_id)
            if not stored:
                return None
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._thread, _render, stored, bool(part))


@lru_cache(maxsize=4)
def _render(stored: StoredRecord, as_csv: bool) -> Content:
    record = assemble(stored.head, read_log(stored.log))
    if as_csv:
        content = Content(_results_csv(record), "text/csv; charset=utf-8", cache=REVALIDATE)
    else:
        content = Content.json(record, REVALIDATE)
    _ = content.packed, content.etag
    return content


def _results_csv(record: Record) -> bytes:
    """With a BOM, or Excel would garble names, and whole numbers, which every locale reads."""
    sheet = io.StringIO()
    rows = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(_COLUMNS)
    for racer in record.racers:
        solution = counted(racer.moves)
        who = _inert(racer.name), "yes" if racer.bot else "no"
        figures = racer.time_ms, racer.steps, sum(map(str.isalpha, solution))
        rows.writerow((racer.place, *who, racer.status, *figures, solution))
    return sheet.getvalue().encode("utf-8-sig")


def _inert(name: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{name}" if unicodedata.normalize("NFKC", name)[0] in "=+-@" else name
