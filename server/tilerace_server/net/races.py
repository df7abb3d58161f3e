"""A finished race over HTTP: its record, its results for a spreadsheet, and its par.

Nothing is cached, so a record that is forgotten is gone at once. But all who ask for the same
download at the same time share the work of making it, and the result.
"""

import asyncio
import zlib
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from weakref import WeakValueDictionary

from websockets.http11 import Request

from tilerace_server.net.content import GZIP_BITS, REVALIDATE, Content, PackedBody, has_already
from tilerace_server.net.par import Pars
from tilerace_server.node.services import Services
from tilerace_server.rules import move_log
from tilerace_server.rules.records import Head, as_json
from tilerace_server.rules.sheets import race_sheet

CSV = "text/csv; charset=utf-8"

_Writer = Callable[[Head, Mapping[int, Sequence[int]]], Iterator[bytes]]

_PIECE_BYTES = 32 * 1024
_STEPS_PER_MS = 1000  # about how fast a download is made
_LARGE_STEPS = 50_000
_MOST_LARGE = 8  # downloads that are being made or read. Each takes up to about 15 MB.
_NO_SUCH_RACE = Content.text(404, "There is no such race. Its record may have expired.")


@dataclass(eq=False)
class _Job:
    task: asyncio.Task[PackedBody | None]
    large: bool
    waiting: int = 0


class Races:
    def __init__(self, services: Services) -> None:
        self._records = services.records
        self._turns = services.turns
        self._pars = Pars(services)
        self._jobs: dict[str, _Job] = {}
        self._large: WeakValueDictionary[str, PackedBody] = WeakValueDictionary()

    async def content(
        self, request: Request, race_id: str, part: str | None, spend_ms: Callable[[int], None]
    ) -> Content:
        """`spend_ms` is told what any long work will cost before it begins, and may refuse."""
        head = await self._records(race_id).head(race_id)
        if not head:
            return _NO_SUCH_RACE
        if part == "par":
            return await self._pars.content(head, spend_ms)
        write, kind = (race_sheet, CSV) if part else (as_json, "application/json")
        tag = f"{race_id}-{'csv' if part else 'json'}"  # a record never changes
        if has_already(request, tag):
            return Content(b"", kind, cache=REVALIDATE, tag=tag)
        body = self._large.get(tag)
        if not body and tag not in self._jobs:
            large = head.steps > _LARGE_STEPS
            if (
                large
                and len(self._large) + sum(j.large for j in self._jobs.values()) >= _MOST_LARGE
            ):
                return Content.text(503, "Too many large records are being read. Try again soon.")
            spend_ms(1 + head.steps // _STEPS_PER_MS)
            self._jobs[tag] = _Job(asyncio.create_task(self._make(head, write)), large)
        body = body or await self._wait_for(tag)
        return Content(body, kind, cache=REVALIDATE, tag=tag) if body else _NO_SUCH_RACE

    async def _wait_for(self, tag: str) -> PackedBody | None:
        """The work stops if all who wait for it have hung up."""
        job = self._jobs[tag]
        job.waiting += 1
        try:
            body = await asyncio.shield(job.task)
        finally:
            job.waiting -= 1
            if not job.waiting:
                job.task.cancel()
                del self._jobs[tag]
        if body and job.large:
            self._large[tag] = body
        return body

    async def _make(self, head: Head, write: _Writer) -> PackedBody | None:
        """None if the record was forgotten, or expired, while it was being read."""
        lanes = move_log.lanes_of(result.seat for result in head.results)
        entries = [array("I") for _ in lanes]
        async for part in self._records(head.race.id).log(head.race.id):
            for piece in _pieces(part):
                await self._turns.take()
                for whole, more in zip(entries, move_log.by_lane(piece, len(lanes)), strict=True):
                    whole.extend(more)
        if sum(map(len, entries)) != head.steps:
            return None
        packer, body = zlib.compressobj(4, wbits=GZIP_BITS), PackedBody([], 0)
        for text in write(head, {seat: entries[lane] for seat, lane in lanes.items()}):
            body.plain_size += len(text)
            for piece in _pieces(text):
                await self._turns.take()
                body.parts += filter(None, [packer.compress(piece)])
        body.parts.append(packer.flush())
        return body


def _pieces(data: bytes) -> Iterator[bytes]:
    return (data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES))
