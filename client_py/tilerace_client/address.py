"""Servers' addresses and invitations, read as people paste them."""

from urllib.parse import parse_qs, urlsplit

from tilerace import InputError
from tilerace.errors import quoted
from tilerace.text import read_code

_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}


def read_server(text: str) -> str:
    """The page's URL, ending in a slash, from that URL, the socket's, or `host:port`."""
    try:
        parts = urlsplit(text.strip() if "://" in text else f"http://{text.strip()}")
        if parts.scheme in _SCHEMES and parts.hostname and parts.port != 0 and text.isprintable():
            parts.hostname.encode("idna")
            path = parts.path.rstrip("/").removesuffix("/ws")
            return f"{_SCHEMES[parts.scheme]}://{parts.netloc}{path}/"
    except ValueError:
        pass
    raise InputError(f"{quoted(text)} is not a server's address, like http://127.0.0.1:8765/.")


def read_invitation(link: str) -> tuple[str, str]:
    """Gives the page's URL and the room's code."""
    server = read_server(link.strip())
    codes = parse_qs(urlsplit(link.strip()).query).get("room")
    if not codes:
        raise InputError("This link names no room. An invitation ends like ?room=K7QF2M.")
    return server, read_code(codes[0])
