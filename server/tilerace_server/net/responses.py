"""The kinds of HTTP response that the routes share."""

import hashlib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

FOREVER = "public, max-age=31536000, immutable"
REVALIDATE = "no-cache"
CSV = "text/csv"
GZIP_BITS = 31  # how `zlib` is asked for gzip's framing

_PIECE_BYTES = 64 * 1024
_is_not_modified = StaticFiles().is_not_modified


def line(status: int, text: str) -> Response:
    return PlainTextResponse(f"{text}\n", status)


def not_found() -> Response:
    return line(404, "There is nothing here. 这里什么也没有。")


def saved_as(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{file_name}"'}


def cache_headers(tag: str, cache: str) -> dict[str, str]:
    """The tag is weak, since it stands for both encodings."""
    return {"ETag": f'W/"{tag}"', "Cache-Control": cache}


def not_modified(request: Request, tag: str, cache: str) -> Response | None:
    """A 304, if the client has the body with this tag already."""
    known = _is_not_modified(Headers({"ETag": f'"{tag}"'}), request.headers)
    return Response(status_code=304, headers=cache_headers(tag, cache)) if known else None


def cached(request: Request, body: bytes, media_type: str, cache: str) -> Response:
    tag = hashlib.sha256(body).hexdigest()[:20]
    headers = cache_headers(tag, cache)
    return not_modified(request, tag, cache) or Response(body, 200, headers, media_type)


@dataclass(eq=False)
class PackedBody:
    """A body that is kept only in gzip, because it may be large. All its readers share it."""

    parts: list[bytes]
    plain_size: int

    def plain(self) -> Iterator[bytes]:
        unpacker = zlib.decompressobj(GZIP_BITS)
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
