"""The site's shared password. Scripts bring it as Basic credentials, and browsers bring a cookie.

People earn the cookie in a form, and not at the browser's own prompt. That asks for a user name
too, and Safari does not send its answer with a websocket. The form posts the password, because a
proxy may use `Authorization` for a sign-in of its own, and may log any other header.
"""

import hashlib
import hmac
import re
import unicodedata
from base64 import b64decode
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from tilerace import InputError
from tilerace_server.config import Config
from tilerace_server.net.responses import line
from tilerace_server.node.rate_limits import RateLimit
from tilerace_server.node.services import Services

# Browsers send a host's cookies to all its ports, so each port's has a name of its own.
_COOKIE = re.compile(r"\btilerace-[0-9]*=([0-9a-f]{64})(?![^; ])")
_YEAR_S = 365 * 24 * 3600
_GUESSES_REMEMBERED = 10_000
_FORM = Path(__file__).with_suffix(".html").read_bytes()
_FORM_HEADERS = {
    # The form is one file, and holds nobody's text.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
        "img-src data:; connect-src 'self'; form-action 'none'; frame-ancestors 'none'"
    ),
    "WWW-Authenticate": "Form",
    "X-Frame-Options": "DENY",
}


class _SignIn(msgspec.Struct):
    """What the form posts. Behind a proxy, only the browser knows where the site is."""

    password: str
    https: bool
    port: Annotated[str, msgspec.Meta(pattern=r"\A[0-9]{0,5}\Z")]
    path: Annotated[str, msgspec.Meta(pattern=r"\A/[!-~]*\Z")]


class Password:
    """With no password set, it lets everyone in."""

    def __init__(self, config: Config, services: Services) -> None:
        self._password = unicodedata.normalize("NFC", (config.password or "").strip())
        if config.password and not self._password:
            raise InputError("The password is only spaces. Choose another, or set none.")
        self._services = services
        most = config.limits.max_wrong_codes_per_address
        self._wrong = RateLimit("wrong passwords", None, most, config.timings.allowance)
        # Only a new guess teaches anything. So a browser that keeps sending a proxy's own Basic
        # credentials does not lock out the others at its address.
        self._count_once = lru_cache(_GUESSES_REMEMBERED)(self._count)

    def refusal(self, headers: Headers, address: str | None) -> Response | None:
        """What a request gets instead of its answer, unless it may pass."""
        if not self._password:
            return None
        # Nobody can work a cookie out from a guess, so cookies are neither counted nor limited.
        brought, right = _COOKIE.findall("; ".join(headers.getlist("Cookie"))), self._cookie()
        if right and any(hmac.compare_digest(cookie, right) for cookie in brought):
            return None
        refusal = self._check(_basic_password(headers), address)
        return _cannot_tell_yet() if refusal and brought and not right else refusal

    async def sign_in(self, request: Request) -> Response:
        """Answers the form. The right password earns the cookie."""
        try:
            form = msgspec.json.decode(await request.body(), type=_SignIn)
        except (ValueError, RecursionError):
            return line(400, "Only the password's form may be posted.")
        if refusal := self._check(form.password, request.state.address):
            return refusal
        if not (cookie := self._cookie()):
            return _cannot_tell_yet()
        # The site's sub-path is what the browser's path has before the one that reached the node.
        depth = request.scope["path"].rstrip("/").count("/")
        sub_path = form.path.rstrip("/").rsplit("/", depth)[0] or "/"
        welcome, name = Response(status_code=204), f"tilerace-{form.port}"
        welcome.set_cookie(name, cookie, _YEAR_S, path=sub_path, secure=form.https, httponly=True)
        return welcome

    def _cookie(self) -> str | None:
        """Browsers keep this for a year, so it must not change from release to release."""
        secret = self._services.secret
        return secret and hmac.new(secret.encode(), _bytes(self._password), "sha256").hexdigest()

    def _check(self, guess: str, address: str | None) -> Response | None:
        """Gives the form again, unless the guess is right."""
        if guess := guess.strip():
            if self._wrong.spent(address):  # even a right one, or guessing could go on
                return HTMLResponse(_FORM, 429, _FORM_HEADERS)
            # Normalising can take quadratic time, and joins at most four characters into one.
            typed = _bytes(unicodedata.normalize("NFC", guess[: 4 * len(self._password) + 1]))
            if hmac.compare_digest(typed, _bytes(self._password)):
                return None
            self._count_once(address, hashlib.sha256(typed).digest())
        return HTMLResponse(_FORM, 401, _FORM_HEADERS)

    def _count(self, address: str | None, guess: bytes) -> None:
        self._wrong.charge(address, 1)


def _cannot_tell_yet() -> Response:
    """The cookie's key is in the store, which this node has not reached since it started."""
    response = line(503, "The store is out of reach. 暂时无法连接。")
    response.headers["Refresh"] = "2"
    return response


def _basic_password(headers: Headers) -> str:
    """Any user name will do."""
    scheme, _, credentials = headers.get("Authorization", "").partition(" ")
    with suppress(ValueError):
        if scheme.lower() == "basic":
            return b64decode(credentials).partition(b":")[2].decode(errors="surrogateescape")
    return ""


def _bytes(password: str) -> bytes:
    return password.encode(errors="surrogateescape")
