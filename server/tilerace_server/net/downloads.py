"""What takes work to make: a race's record, results and par, a match's sheet, and a QR code.

Only par is kept, so a record that is forgotten is gone at once. But all who ask for the same
download at the same time share the work of making it, and the result.
"""

import io
import re
import zlib
from array import array
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from weakref import WeakValueDictionary

import msgspec
import segno
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from tilerace import read_board, solve
from tilerace.solver import is_optimal
from tilerace_server.export import move_log
from tilerace_server.export.record_json import as_json
from tilerace_server.export.sheets import (
    match_sheet,
    match_sheet_name,
    race_sheet,
    race_sheet_name,
    week_sheet,
)
from tilerace_server.jobs import Busy, Jobs, compute
from tilerace_server.net.responses import (
    FOREVER,
    REVALIDATE,
    cache_headers,
    cached,
    line,
    not_modified,
)
from tilerace_server.node.node import Node
from tilerace_server.node.rate_limits import RateLimit
from tilerace_server.rules import seats
from tilerace_server.rules.records import MOVE_BYTES, Head
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import RoomState
from tilerace_server.store.contract import StoreDown
from tilerace_server.store.shards import RACE_ID

_Writer = Callable[[Head, move_log.Entries], Iterator[bytes]]

_JSON, _CSV = "application/json", "text/csv"
_GZIP_BITS = 31  # how `zlib` is asked for gzip's framing
_PIECE_BYTES = 64 * 1024
_INVITATION = re.compile(r"https?://[!-~]{1,200}\?room=[0-9A-Z]{6}(&[!-~]{1,60})?")
# The milliseconds of work that one address may ask for in ten minutes, and what some of it costs.
# Par costs less than it takes, since every race's page asks for it.
_WORK_MS, _QR_MS, _MATCH_MS, _PAR_MS = 120_000, 10, 20, 100
_STEPS_PER_MS = 1000  # about how fast a download is made
_LARGE_STEPS = 50_000
_MOST_LARGE = 8  # downloads that are being made or read. Each takes up to about 15 MB.
# The jobs of each other kind that may be under way. Par takes about a second at most.
_MOST_SMALL, _MOST_PARS, _MOST_MATCHES, _MOST_QR_CODES = 256, 8, 100, 256


@dataclass(eq=False)
class PackedBody:
    """A body that is kept only in gzip, because it may be large. All its readers share it."""

    parts: list[bytes]
    plain_size: int

    def plain(self) -> Iterator[bytes]:
        unpacker = zlib.decompressobj(_GZIP_BITS)
        for part in self.parts:
            while piece := unpacker.decompress(part, _PIECE_BYTES):
                yield piece
                part = unpacker.unconsumed_tail


class PackedResponse(Response):
    """Sent a piece at a time, and only as fast as the client reads it."""

    def __init__(self, packed: PackedBody, headers: dict[str, str], media_type: str) -> None:
        super().__init__(headers=headers, media_type=media_type)
        self._packed = packed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        pieces, size = self._packed.plain(), self._packed.plain_size
        if "gzip" in Headers(scope=scope).get("Accept-Encoding", ""):
            pieces, size = iter(self._packed.parts), sum(map(len, self._packed.parts))
            self.headers["Content-Encoding"] = "gzip"
        self.headers["Content-Length"] = str(size)
        await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
        for piece in () if scope["method"] == "HEAD" else pieces:
            await send({"type": "http.response.body", "body": piece, "more_body": True})
        await send({"type": "http.response.body"})


class Downloads:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._records = node.services.records
        # It is charged the milliseconds that a job will take, before that begins, and may refuse.
        refill_ms = node.services.timings.allowance
        self._work = RateLimit("downloads and QR codes", None, _WORK_MS, refill_ms)
        self._pars: Jobs[str] = Jobs(_MOST_PARS)
        self._matches: Jobs[bytes | None] = Jobs(_MOST_MATCHES)
        self._qr_codes: Jobs[bytes] = Jobs(_MOST_QR_CODES)
        self._small: Jobs[PackedBody] = Jobs(_MOST_SMALL)
        self._large: Jobs[PackedBody] = Jobs(_MOST_LARGE)
        self._being_read: WeakValueDictionary[str, PackedBody] = WeakValueDictionary()

    async def record(self, request: Request) -> Response:
        return await self._download(request, [await self._head(request)], as_json, _JSON)

    async def results(self, request: Request) -> Response:
        head = await self._head(request)
        ids = sorted({ghost.record for ghost in head.race.ghosts if ghost.record})
        of_ghosts = filter(None, [await self._records(each).head(each) for each in ids])
        response = await self._download(request, [head, *of_ghosts], race_sheet, _CSV)
        response.headers.update(_saved_as(race_sheet_name(head)))
        return response

    async def par(self, request: Request) -> Response:
        """The solver's solution to a finished race's board."""
        race = (await self._head(request)).race

        def begin() -> Awaitable[str]:
            self._work.spend(request.state.address, _PAR_MS)
            return self._work_out_par(race.id, race.board)

        moves = await self._records(race.id).par(race.id) or await self._pars.run(race.id, begin)
        optimal = is_optimal(read_board(race.board), moves)
        par = msgspec.json.encode({"moves": moves, "steps": len(moves), "optimal": optimal})
        return cached(request, par, _JSON, REVALIDATE)

    async def match(self, request: Request) -> Response:
        room = await self._room_for_sheet(request)
        make = partial(self._make_match_sheet, room)
        if sheet := await self._matches.run(
            (room.code, room.stage, room.removed, *room.merged.items()), make
        ):
            return Response(sheet, 200, _saved_as(match_sheet_name(room)), _CSV)
        return line(404, "This room has not played a round of a match.")

    async def league(self, request: Request) -> Response:
        code, text = (await self._room_for_sheet(request)).code, request.query_params.get("day")
        try:
            day = None if text is None else msgspec.convert(text, date)
        except msgspec.ValidationError:
            return line(400, "`day` must be a date, like 2027-01-06.")
        monday = await self._node.leagues.monday(code, day)

        async def make() -> bytes:
            return await compute(week_sheet, *await self._node.leagues.settled(code, monday))

        sheet = await self._matches.run((code, monday), make)
        return Response(sheet, 200, _saved_as(f"tilerace-{monday}-league-{code}.csv"), _CSV)

    async def _room_for_sheet(self, request: Request) -> RoomState:
        room = await self._node.look_up(request.path_params["code"], request.state.address)
        self._work.spend(request.state.address, _MATCH_MS)
        seats.require_insider(room, request.headers.get("Tilerace-Token"))
        return room

    async def qr_code(self, request: Request) -> Response:
        self._work.spend(request.state.address, _QR_MS)
        link = request.query_params.get("link", "")
        if not _INVITATION.fullmatch(link):
            return line(400, "`link` must be an invitation, like https://host/?room=K7QF2M.")
        drawing = await self._qr_codes.run(link, partial(compute, _qr_svg, link))
        return cached(request, drawing, "image/svg+xml", FOREVER)

    async def _head(self, request: Request) -> Head:
        race_id = request.path_params["id"]
        if RACE_ID.fullmatch(race_id) and (head := await self._records(race_id).head(race_id)):
            return head
        raise _no_such_race()

    async def _download(
        self, request: Request, heads: list[Head], write: _Writer, kind: str
    ) -> Response:
        """The first of `heads` is the race. Any others have its ghosts' moves."""
        # A record never changes, but one of its ghosts' may go.
        tag = f"{heads[0].race.id}-{len(heads)}-{kind.partition('/')[2]}"
        steps = sum(head.steps for head in heads)
        if known := not_modified(request, tag, REVALIDATE):
            return known
        large = steps > _LARGE_STEPS

        def begin() -> Awaitable[PackedBody]:
            if large and len(self._large) + len(self._being_read) >= _MOST_LARGE:
                raise Busy
            self._work.spend(request.state.address, 1 + steps // _STEPS_PER_MS)
            return self._make_body(heads, write, large)

        jobs = self._large if large else self._small
        body = self._being_read.get(tag) or await jobs.run(tag, begin)
        if large:
            self._being_read[tag] = body
        return PackedResponse(body, cache_headers(tag, REVALIDATE), kind)

    async def _make_body(self, heads: list[Head], write: _Writer, large: bool) -> PackedBody:
        logs = [[part async for part in self._records(h.race.id).log(h.race.id)] for h in heads]
        for head, log in zip(heads, logs, strict=True):
            if sum(map(len, log)) != head.steps * MOVE_BYTES:
                raise _no_such_race()  # it was forgotten, or expired, while it was being read
        return await compute(_written, heads, write, logs, slow=large)

    async def _work_out_par(self, race_id: str, board: str) -> str:
        moves = await compute(_solve, board, slow=True)
        with suppress(StoreDown):  # it can be worked out again
            await self._records(race_id).keep_par(race_id, moves)
        return moves

    async def _make_match_sheet(self, room: RoomState) -> bytes | None:
        score = await self._node.services.partition(room.code).store.score(room.code)
        return await compute(match_sheet, room, score.rounds) if score.rounds else None


def _saved_as(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{file_name}"'}


def _no_such_race() -> Refusal:
    return Refusal("no_such_race", "There is no such race. Its record may have expired.")


def _by_seat(head: Head, log: list[bytes]) -> dict[int, "array[int]"]:
    lanes = move_log.lanes_of(result.seat for result in head.results)
    entries = [array("I") for _ in lanes]
    for part in log:
        for whole, more in zip(entries, move_log.by_lane(part, len(lanes)), strict=True):
            whole.extend(more)
    return {seat: entries[lane] for seat, lane in lanes.items()}


def _written(heads: list[Head], write: _Writer, logs: list[list[bytes]]) -> PackedBody:
    entries: move_log.Entries = {
        h.race.id: _by_seat(h, log) for h, log in zip(heads, logs, strict=True)
    }
    packer, body = zlib.compressobj(4, wbits=_GZIP_BITS), PackedBody([], 0)
    for text in write(heads[0], entries):
        body.plain_size += len(text)
        body.parts += filter(None, [packer.compress(text)])
    body.parts.append(packer.flush())
    return body


def _solve(board: str) -> str:
    return solve(read_board(board))


def _qr_svg(link: str) -> bytes:
    drawing = io.BytesIO()
    # A set mask spares the search for the best one, which costs most of the time.
    segno.make_qr(link, error="m", mask=2).save(
        drawing, kind="svg", border=3, light="#fff", omitsize=True, xmldecl=False
    )
    return drawing.getvalue()
