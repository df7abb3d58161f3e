"""HTTP: what every request passes on the way in and out, and the routes."""

import asyncio
import re
from contextlib import suppress
from urllib.parse import quote

import msgspec
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from tilerace import InputError
from tilerace.links import read_link
from tilerace_server.config import Config
from tilerace_server.jobs import Busy, Pacer
from tilerace_server.logs import warn_sparingly
from tilerace_server.net import preview
from tilerace_server.net.addresses import (
    is_forwarded,
    is_from_outside,
    is_local,
    lan_url,
    limited_address,
    may_open_socket,
    page_url,
)
from tilerace_server.net.downloads import Downloads
from tilerace_server.net.page import POLICY, read_page
from tilerace_server.net.password import Password
from tilerace_server.net.responses import FOREVER, REVALIDATE, cached, line, not_found
from tilerace_server.node.node import Node
from tilerace_server.rules import league, seats, upkeep
from tilerace_server.rules.refusal import Refusal
from tilerace_server.store.contract import StoreDown, StoreFull, Unreadable
from tilerace_server.store.shards import RACE_ID

_UNLESS_SET = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",
    "Vary": "Accept-Encoding",
    "X-Content-Type-Options": "nosniff",
}
# Monitors have no cookie, and browsers send none for the manifest and its icons.
_OPEN = re.compile(r"/(healthz|readyz|static/[0-9a-f]+/[a-z-]+\.(webmanifest|png|svg))")
_WORTH_PACKING = 256  # bytes
_GZIP_WANTED = re.compile(r"gzip(?! *; *q=0\.?0* *(,|$))", re.IGNORECASE)
_STATUSES = {
    "no_such_room": 404,
    "no_such_race": 404,
    "wrong_phase": 404,
    "not_in_room": 403,
    "rate_limited": 429,
    "unavailable": 503,
}
_PREVIEW_S = 1  # that the page may wait for a record


class Routes:
    """An ASGI application. Limits count against the address in `request.state.address`."""

    def __init__(self, config: Config, port: int, node: Node) -> None:
        self._config = config
        self._port = port
        self._node = node
        self._services = node.services
        self._index_page, self._files = read_page()
        self._picture = next((path for path in self._files if path.endswith("/preview.png")), "")
        self.password = Password(config, node.services)
        self._pacer = Pacer(at_once=2)
        downloads = Downloads(node)
        routes = [
            Route("/", self._index),
            Route("/static/{rest:path}", self._file),
            Route("/ws", _not_a_websocket),
            Route("/healthz", self._health),
            Route("/readyz", self._readiness),
            Route("/metrics", self._metrics),
            Route("/api/address", self._address),
            Route("/api/origin", self._origin),
            Route("/api/qr", downloads.qr_code),
            Route("/api/rooms/{code}", self._room),
            Route("/api/rooms/{code}/match.csv", downloads.match),
            Route("/api/rooms/{code}/league.csv", downloads.league),
            Route("/api/races/{id}", downloads.record),
            Route("/api/races/{id}/results.csv", downloads.results),
            Route("/api/races/{id}/par", downloads.par),
            Route("/api/{rest:path}", _nothing),
            Route("/{rest:path}", _way_home),
        ]
        failures = (Refusal, Busy, StoreDown, Unreadable, Exception)
        router = Starlette(routes=routes, exception_handlers=dict.fromkeys(failures, _failure))
        self._router = GZipMiddleware(router, _WORTH_PACKING, compresslevel=6)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with suppress(asyncio.CancelledError):  # its connection cancels it if the client goes
            await self._pacer.wait()
            await self._answer(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The path is not decoded, so a proxy that hides one spelling of it has hidden them all.
        scope["path"] = scope["raw_path"].decode()
        # Starlette takes any mention of gzip for a wish, even `gzip;q=0`.
        headers = MutableHeaders(scope=scope)
        wanted = _GZIP_WANTED.search(",".join(headers.getlist("Accept-Encoding")))
        headers["Accept-Encoding"] = "gzip" if wanted else "identity"

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                for name, value in _UNLESS_SET.items():
                    sent.setdefault(name, value)
            await send(message)
            if message.get("more_body"):
                await self._pacer.wait()

        answer = await self._intercept(Request(scope, receive)) or self._router
        await answer(scope, receive, send_with_headers)

    async def _intercept(self, request: Request) -> Response | None:
        """The answer to a request that does not go on to its route."""
        path, headers = request.scope["path"], request.headers
        peer = request.client.host if request.client else "unknown"
        address = request.state.address = limited_address(peer, headers, self._config)
        if request.method == "POST" and self._config.password:
            return await self.password.sign_in(request)
        if request.method not in ("GET", "HEAD"):
            return PlainTextResponse("Only GET and HEAD are served.\n", 405, {"Allow": "GET, HEAD"})
        if path == "/metrics":
            if address is None or not is_from_outside(peer, headers):
                return None
            if not self._config.password:
                return not_found()
        return None if _OPEN.fullmatch(path) else self.password.refusal(headers, address)

    async def _index(self, request: Request) -> Response:
        picture_url = page_url(request.headers, self._config) + self._picture
        shown = await self._preview(request)
        body = preview.with_preview(self._index_page, shown, picture_url)
        return cached(request, body, "text/html", REVALIDATE)

    async def _preview(self, request: Request) -> preview.Preview:
        target = f"/?{request.scope['query_string'].decode()}"
        sender = request.query_params.get("by")
        # The page must load whatever is wrong with the link or the store. It says so itself.
        with suppress(InputError, StoreDown, Unreadable, TimeoutError):
            link = read_link(target if "=" in target else "")
            race_id = link.replay or link.challenge or ""
            if link.room:
                return preview.invitation(link.room)
            if RACE_ID.fullmatch(race_id):
                async with asyncio.timeout(_PREVIEW_S):
                    head = await self._services.records(race_id).head(race_id)
                if head and head.results:
                    return preview.replay(head) if link.replay else preview.challenge(head, sender)
        return preview.HOME

    async def _file(self, request: Request) -> Response:
        file = self._files.get(f"static/{request.path_params['rest']}")
        return cached(request, *file, FOREVER) if file else not_found()

    async def _health(self, request: Request) -> Response:
        return line(200, "ok")

    async def _readiness(self, request: Request) -> Response:
        """Ready if any partition is: a node that can serve some rooms must not be taken away."""
        partitions = self._services.partitions
        partition = next((each for each in partitions if each.heartbeat.beating), partitions[0])
        cause = "Redis is at its maxmemory."
        try:
            if not self._services.storage.usage.no_headroom or len(partitions) > 1:
                await partition.heartbeat.fresh()
                await partition.store.require_ready()
                return line(200, "ok")
        except StoreFull as error:
            cause = cause if "maxmemory" in str(error) else "The store's disk is full."
        return line(503, cause)

    async def _metrics(self, request: Request) -> Response:
        text = generate_latest(self._services.metrics.registry)
        return Response(text, media_type=CONTENT_TYPE_LATEST)

    async def _address(self, request: Request) -> Response:
        # The LAN address is for the host's own browser. Others need not learn it.
        asked_locally = is_local(request.headers.get("Host", ""))
        direct = asked_locally and not is_forwarded(request.headers)
        lan = lan_url(self._config, self._port) if direct else None
        return JSONResponse({"url": self._config.public_url or lan})

    async def _origin(self, request: Request) -> Response:
        origins = [request.query_params.get("origin", "")]
        return JSONResponse({"allowed": may_open_socket(origins, request.headers, self._config)})

    async def _room(self, request: Request) -> Response:
        room = await self._node.look_up(request.path_params["code"], request.state.address)
        heartbeat = self._services.partition(room.code).heartbeat
        await heartbeat.fresh()
        holder = seats.profile_for(room, request.headers.get("Tilerace-Token"))
        return JSONResponse(
            {
                "room": room.code,
                "phase": room.phase,
                "racers": len(room.seated),
                "max_racers": room.settings.max_racers,
                "full": seats.is_full(room, heartbeat.facts({})),
                "locked": room.settings.locked,
                "size": room.settings.size,
                "host": room.host,
                "title": room.settings.title,
                "league": msgspec.to_builtins(room.settings.league),
                "kept_days": upkeep.kept_days(room, self._config.timings),
                "seat": holder and holder.number,
                "tried": holder and list(map(str, league.tried_days(room, holder.number))),
                "trying": holder and list(map(str, league.running(room, holder.number))),
                "seats": [
                    {"seat": seat.number, "name": seat.name, "bot": seat.bot}
                    for seat in room.seated
                ],
            }
        )


async def _way_home(request: Request) -> Response:
    """Leads `/K7QF2M` to its room, and `//` and `/index.html` to the page, with their query.

    A browser is led to the page from any other path too, and is told there that it is no room.
    """
    path: str = request.scope["path"]
    name = path.rstrip("/").rpartition("/")[2]
    code = None
    with suppress(InputError):
        code = read_link(name).room
    if name in ("", "index.html"):
        query = request.scope["query_string"].decode()
    elif code or "text/html" in request.headers.get("Accept", ""):
        query = f"room={code or quote(name, safe='%')}"
    else:
        return not_found()
    home = "../" * (path.count("/") - 1) or "./"  # relative, so that it holds under any sub-path
    return RedirectResponse(f"{home}?{query}" if query else home, 302)


async def _not_a_websocket(request: Request) -> Response:
    cure = "Have the proxy use HTTP/1.1, and pass the Upgrade and Connection headers."
    warn_sparingly("a request for the socket is not a websocket's", cure=cure)
    return Response("This is for websockets.\n", 426, {"Upgrade": "websocket"}, "text/plain")


async def _nothing(request: Request) -> Response:
    return not_found()


async def _failure(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            refusal = line(_STATUSES[error.code], str(error))
            if reason := error.error(None).reason:
                refusal.headers["Tilerace-Reason"] = reason
            return refusal
        case Busy():
            return line(503, "Too much of this is under way. Try again in a few seconds.")
        case StoreDown():
            return line(503, "The store is out of reach.")
        case Unreadable():
            warn_sparingly("request is left to other nodes", cause=str(error))
            return line(503, "This node cannot read that. Another may.")
    return line(500, "The server failed.")  # Starlette then raises it again, for uvicorn to log
