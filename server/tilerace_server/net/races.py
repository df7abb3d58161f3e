"""A finished race over HTTP: its record, its results for a spreadsheet, and its par."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

from tilerace import counted
from tilerace_server.net.content import REVALIDATE, Content
from tilerace_server.net.par import Pars
from tilerace_server.node.services import Services
from tilerace_server.rules.records import assemble
from tilerace_server.rules.sheets import race_sheet
from tilerace_server.store.contract import StoredRecord
from tilerace_server.store.formats import read_log

_READ_AT_ONCE = 2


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
        solutions = {racer.seat: counted(racer.moves) for racer in record.racers}
        content = Content(
            race_sheet(stored.head, solutions), "text/csv; charset=utf-8", cache=REVALIDATE
        )
    else:
        content = Content.json(record, REVALIDATE)
    _ = content.packed, content.etag
    return content
