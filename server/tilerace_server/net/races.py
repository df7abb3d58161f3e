"""A finished race over HTTP: its record, its results for a spreadsheet, and its par.

Nothing is cached, so a record that is forgotten is gone at once. But all who ask for the same
download at the same time share the work of making it, and the result.
"""

import zlib
from array import array
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response

from tilerace_server.export import move_log
from tilerace_server.export.record_json import as_json
from tilerace_server.export.sheets import race_sheet, race_sheet_name
from tilerace_server.jobs import Busy, Jobs, compute
from tilerace_server.net import responses
from tilerace_server.net.par import Pars
from tilerace_server.net.responses import CSV, GZIP_BITS, REVALIDATE, PackedBody, PackedResponse
from tilerace_server.node.rate_limits import RateLimit
from tilerace_server.node.services import Services
from tilerace_server.rules.records import Head
from tilerace_server.rules.refusal import Refusal
from tilerace_server.store.shards import RACE_ID

_Writer = Callable[[Head, Mapping[int, Sequence[int]]], Iterator[bytes]]

_JSON = "application/json"
_STEPS_PER_MS = 1000  # about how fast a download is made
_LARGE_STEPS = 50_000
_MOST_LARGE = 8  # downloads that are being made or read. Each takes up to about 15 MB.
_MOST_SMALL = 256  # that are being made


class Races:
    """`work` is charged the milliseconds that a job will take, before it begins, and may refuse."""

    def __init__(self, services: Services, work: RateLimit) -> None:
        self._records = services.records
        self._work = work
        self._pars = Pars(services, work)
        self._small: Jobs[PackedBody] = Jobs(_MOST_SMALL)
        self._large: Jobs[PackedBody] = Jobs(_MOST_LARGE)
        self._being_read: WeakValueDictionary[str, PackedBody] = WeakValueDictionary()

    async def record(self, request: Request) -> Response:
        return await self._download(request, await self._head(request), as_json, _JSON)

    async def results(self, request: Request) -> Response:
        head = await self._head(request)
        response = await self._download(request, head, race_sheet, CSV)
        response.headers.update(responses.saved_as(race_sheet_name(head)))
        return response

    async def par(self, request: Request) -> Response:
        par = await self._pars.of(await self._head(request), request.state.address)
        return responses.cached(request, par, _JSON, REVALIDATE)

    async def _head(self, request: Request) -> Head:
        race_id = request.path_params["id"]
        if RACE_ID.fullmatch(race_id) and (head := await self._records(race_id).head(race_id)):
            return head
        raise _no_such_race()

    async def _download(self, request: Request, head: Head, write: _Writer, kind: str) -> Response:
        tag = f"{head.race.id}-{kind.partition('/')[2]}"  # a record never changes
        if known := responses.not_modified(request, tag, REVALIDATE):
            return known
        large = head.steps > _LARGE_STEPS

        def begin() -> Awaitable[PackedBody]:
            if large and len(self._large) + len(self._being_read) >= _MOST_LARGE:
                raise Busy
            self._work.spend(request.state.address, 1 + head.steps // _STEPS_PER_MS)
            return self._make(head, write, large)

        jobs = self._large if large else self._small
        body = self._being_read.get(tag) or await jobs.run(tag, begin)
        if large:
            self._being_read[tag] = body
        return PackedResponse(body, responses.cache_headers(tag, REVALIDATE), kind)

    async def _make(self, head: Head, write: _Writer, large: bool) -> PackedBody:
        log = [part async for part in self._records(head.race.id).log(head.race.id)]
        if sum(map(len, log)) != head.steps * move_log.MOVE_BYTES:
            raise _no_such_race()  # it was forgotten, or expired, while it was being read
        return await compute(_written, head, write, log, slow=large)


def _no_such_race() -> Refusal:
    return Refusal("no_such_race", "There is no such race. Its record may have expired.")


def _written(head: Head, write: _Writer, log: list[bytes]) -> PackedBody:
    lanes = move_log.lanes_of(result.seat for result in head.results)
    entries = [array("I") for _ in lanes]
    for part in log:
        for whole, more in zip(entries, move_log.by_lane(part, len(lanes)), strict=True):
            whole.extend(more)
    packer, body = zlib.compressobj(4, wbits=GZIP_BITS), PackedBody([], 0)
    for text in write(head, {seat: entries[lane] for seat, lane in lanes.items()}):
        body.plain_size += len(text)
        body.parts += filter(None, [packer.compress(text)])
    body.parts.append(packer.flush())
    return body
