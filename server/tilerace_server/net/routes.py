"""The HTTP routes."""

import re
from urllib.parse import parse_qs

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.http11 import Request, Response

from tilerace_server.config import Config
from tilerace_server.logs import log
from tilerace_server.net.content import FOREVER, Content
from tilerace_server.net.invitation import is_local, lan_url, qr_svg
from tilerace_server.net.page import read_page
from tilerace_server.net.races import Races
from tilerace_server.node.services import Services
from tilerace_server.store.contract import StoreDown

_RECORD = re.compile(r"/api/races/([0-9a-f]{25})(?:/(par|results\.csv))?")
_INVITATION = re.compile(r"https?://[!-~]{1,200}\?room=[0-9A-Z]{6}(&[!-~]{1,60})?")


class Routes:
    def __init__(self, config: Config, port: int, services: Services) -> None:
        self._config = config
        self._port = port
        self._services = services
        self._page = read_page()
        self._races = Races(services)

    async def answer(self, request: Request) -> Response:
        try:
            content = await self._content(request)
        except StoreDown:
            content = Content.text(503, "The store is out of reach.")
        except Exception:
            log.exception("route failed")
            content = Content.text(500, "The server failed.")
        return content.response(request)

    async def _content(self, request: Request) -> Content:
        path, _, query = request.path.partition("?")
        if request.method not in ("GET", "HEAD"):
            return Content.text(405, "Only GET and HEAD are served.")
        match path:
            case "/healthz":
                return Content.text(200, "ok")
            case "/readyz":
                await self._services.heartbeat.fresh()
                await self._services.store.version("")
                return Content.text(200, "ok")
            case "/metrics":
                registry = self._services.metrics.registry
                return Content(generate_latest(registry), CONTENT_TYPE_LATEST)
            case "/api/address":
                return Content.json({"url": self._address(request)})
            case "/api/qr":
                return _qr(parse_qs(query).get("link", [""])[0])
        if match := _RECORD.fullmatch(path):
            return await self._races.content(*match.groups())
        return self._page.get(path) or Content.text(404, "There is nothing here.")

    def _address(self, request: Request) -> str | None:
        # The LAN address is for the host's own browser. Others need not learn it.
        asked_locally = any(map(is_local, request.headers.get_all("Host")))
        proxied = "X-Forwarded-For" in request.headers
        lan = lan_url(self._config, self._port) if asked_locally and not proxied else None
        return self._config.public_url or lan


def _qr(link: str) -> Content:
    if not _INVITATION.fullmatch(link):
        return Content.text(400, "`link` must be an invitation, like https://host/?room=K7QF2M.")
    return Content(qr_svg(link), "image/svg+xml", cache=FOREVER)
