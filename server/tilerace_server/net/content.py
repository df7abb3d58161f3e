"""The body of an HTTP response, and the headers that go with it."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus

import msgspec
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

FOREVER = "public, max-age=31536000, immutable"
REVALIDATE = "no-cache"

_WORTH_PACKING = 256  # bytes
_SAFETY = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Content:
    body: bytes
    type: str = "text/plain; charset=utf-8"
    status: int = 200
    cache: str = "no-store"
    location: str | None = None

    @classmethod
    def text(cls, status: int, line: str) -> "Content":
        return cls(f"{line}\n".encode(), status=status)

    @classmethod
    def json(cls, value: object, cache: str = "no-store") -> "Content":
        return cls(msgspec.json.encode(value), "application/json", cache=cache)

    @classmethod
    def redirect(cls, location: str) -> "Content":
        return cls(b"", status=HTTPStatus.FOUND, location=location)

    @cached_property
    def packed(self) -> bytes | None:
        return gzip.compress(self.body, 6, mtime=0) if len(self.body) > _WORTH_PACKING else None

    @cached_property
    def etag(self) -> str:
        return f'"{hashlib.sha256(self.body).hexdigest()[:20]}"'

    def response(self, request: Request) -> Response:
        status, body = HTTPStatus(self.status), self.body
        headers = Headers({"Cache-Control": self.cache, "Connection": "close", **_SAFETY})
        headers["Vary"] = "Accept-Encoding"
        if self.location:
            headers["Location"] = self.location
        if status is HTTPStatus.METHOD_NOT_ALLOWED:
            headers["Allow"] = "GET, HEAD"
        if status is HTTPStatus.OK and self.cache != "no-store":
            headers["ETag"] = f"W/{self.etag}"  # weak, since it stands for both encodings
            if self.etag in ",".join(request.headers.get_all("If-None-Match")):
                return Response(304, "Not Modified", headers)
        if _takes_gzip(request) and self.packed:
            headers["Content-Encoding"], body = "gzip", self.packed
        headers["Content-Type"], headers["Content-Length"] = self.type, str(len(body))
        sent = b"" if request.method == "HEAD" else body
        return Response(status.value, status.phrase, headers, sent)


def _takes_gzip(request: Request) -> bool:
    for offer in ",".join(request.headers.get_all("Accept-Encoding")).lower().split(","):
        name, _, weight = offer.replace(" ", "").partition(";q=")
        if name == "gzip":
            return not weight or bool(weight.strip("0."))
    return False
