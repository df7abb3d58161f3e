"""The `user:password@` in a URL, which is sent to its server and shown to nobody."""

import re
from base64 import b64encode
from urllib.parse import unquote_to_bytes

_CREDENTIALS = re.compile(r"(?<=://)([^/?#]*)@")
_MAYBE_CREDENTIALS = re.compile(r"^([a-z]+://|(?=.*:)).*@", re.DOTALL)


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
