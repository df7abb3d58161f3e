"""Which redirects a client follows, and what it takes along."""

from urllib.parse import SplitResult, urljoin, urlsplit

from tilerace.errors import printable
from tilerace_client.credentials import credentials, without_credentials

STATUSES = (301, 302, 303, 307, 308)
MOST_REDIRECTS = 5

_PORTS = {"http": 80, "https": 443}


class BadRedirect(ConnectionError):
    """The message says what the server did, like `it redirects …`."""


def follow(url: str, location: str, followed: int, *, has_token: bool = False) -> str:
    """The URL to try next, with the credentials that `url` has.

    `followed` counts the redirects so far. A seat's token is kept as safe as a password.
    """
    if followed >= MOST_REDIRECTS:
        raise BadRedirect(f"it redirects more than {MOST_REDIRECTS} times")
    old, new = urlsplit(without_credentials(url)), _resolve(url, location)
    shown = printable(f"{new.scheme}://{new.netloc}")
    if (old.scheme, new.scheme) == ("https", "http"):
        raise BadRedirect(f"it redirects to {shown}, which is not encrypted")
    upgraded = (old.scheme, new.scheme, old.hostname) == ("http", "https", new.hostname)
    secret = credentials(url)
    if (secret or has_token) and not upgraded and _origin(old) != _origin(new):
        raise BadRedirect(f"it redirects to another site. If you trust it, use {shown} instead")
    return new._replace(netloc=f"{secret}@{new.netloc}" if secret else new.netloc).geturl()


def _resolve(url: str, location: str) -> SplitResult:
    try:
        new = urlsplit(without_credentials(urljoin(without_credentials(url), location)))
        new = new._replace(scheme=new.scheme.replace("ws", "http"), fragment="")
        if new.scheme in _PORTS and new.hostname and new.hostname.encode("idna") and new.port != 0:
            return new
    except ValueError:
        pass
    raise BadRedirect("it redirects to something that is no web address")


def _origin(url: SplitResult) -> tuple[str, str | None, int]:
    return url.scheme, url.hostname, url.port or _PORTS[url.scheme]
