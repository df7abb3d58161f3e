"""Servers' addresses and invitations, read as people paste them.

The `user:password@` in a URL is sent to its server, and shown to nobody.
"""

import re
from base64 import b64encode
from urllib.parse import unquote_to_bytes, urlsplit

from tilerace import InputError
from tilerace.errors import quoted
from tilerace.links import CODE_ALPHABET, CODE_LENGTH, read_link, require_short
from tilerace.text import plain

_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}
_LINK = re.compile(
    rf"""
    (?P<page>
        (?:https?|wss?):// (?:(?!://)[^\s?\#])+     # stops short of a second link
      | (?<![\w./@%-]) (?:[\w.%-]*:[\w.%-]+@)?      # or with no scheme: a password,
        (?![0-9]+[/?])                              # not just the port of a broken link,
        (?:[\w.-]+|\[[0-9a-f:]+\]) (?::[0-9]+)?     # the host and port,
        (?:/[^\s?\#:]*)?                            # and a path
    )
    (?:
        \?(?:[^\s?]*[&;])?(?:room|replay|challenge)=
      | /api/races/
      | /(?-i:[{CODE_ALPHABET}]{{{CODE_LENGTH}}})(?![0-9a-z])
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A / ? or # in a password ends the host early, and leaves the password's @ after it.
_CUT_PASSWORD = re.compile(r"[^/?#]*:[^/?#]*[/?#].*(?<!/)@")

_CREDENTIALS = re.compile(r"(?<=://)([^/?#]*)@")
_MAYBE_CREDENTIALS = re.compile(r"^([a-z]+://|(?=.*:)).*@", re.DOTALL)


class _Invitation(str):
    """A room's link that shows no password, but keeps it aside for a script that joins by it."""

    server: str


def read_server(text: str) -> str:
    """The page's URL, ending in a slash, from that URL, the socket's, or `host:port`.

    It keeps any credentials, so it is not fit to be shown.
    """
    url = text.strip() if "://" in text else f"http://{text.strip()}"
    try:
        parts = urlsplit(url)
        whole = text.isprintable() and not _CUT_PASSWORD.match(url.partition("://")[2])
        if parts.scheme in _SCHEMES and parts.hostname and parts.port != 0 and whole:
            parts.hostname.encode("idna")
            path = parts.path.rstrip("/").removesuffix("/ws")
            return f"{_SCHEMES[parts.scheme]}://{parts.netloc}{path}/"
    except ValueError:
        pass
    message = f"{quoted(redacted(text))} is not a server's address, like http://127.0.0.1:8765/."
    raise InputError(message + (" Percent-encode the password." if "@" in text else ""))


def find_server(text: str) -> str | None:
    """The page's URL from the first link in the text that leads to a room or a race."""
    require_short(text)
    link = _LINK.search(plain(text))
    return read_server(link["page"]) if link else None


def read_invitation(link: str) -> tuple[str, str]:
    """Gives the page's URL and the room's code."""
    server = link.server if isinstance(link, _Invitation) else find_server(link)
    code = read_link(without_credentials(link)).room
    if not server or not code:
        message = "This link names no room. An invitation is like https://host/?room=K7QF2M."
        raise InputError(message)
    return server, code


def invitation_to(server: str, code: str) -> str:
    link = f"{without_credentials(server)}?room={code}"
    if credentials(server):
        link = _Invitation(link)
        link.server = server
    return link


def credentials(url: str) -> str:
    """Gives `user:password` as the URL has it, or nothing."""
    found = _CREDENTIALS.search(url)
    return found[1] if found else ""


def without_credentials(url: str) -> str:
    return _CREDENTIALS.sub("", url)


def redacted(text: str) -> str:
    """For text that could not be read as a URL, where anything before an @ may be a password."""
    return _MAYBE_CREDENTIALS.sub(r"\1…@", text)


def authorization(url: str) -> dict[str, str]:
    """The headers that present the URL's credentials, by HTTP's Basic scheme.

    Over plain HTTP, send them only after a 401: the site may first redirect to HTTPS.
    """
    if not credentials(url):
        return {}
    user, _, password = credentials(url).partition(":")
    pair = unquote_to_bytes(f"{user}:{password}")
    return {"Authorization": f"Basic {b64encode(pair).decode()}"}
