"""The kinds of HTTP response that the routes share."""

import hashlib

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import StaticFiles

FOREVER = "public, max-age=31536000, immutable"
REVALIDATE = "no-cache"

_is_not_modified = StaticFiles().is_not_modified


def line(status: int, text: str) -> Response:
    return PlainTextResponse(f"{text}\n", status)


def not_found() -> Response:
    return line(404, "There is nothing here. 这里什么也没有。")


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
