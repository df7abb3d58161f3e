"""The `?room=CODE` in a socket's URL, by which a proxy can keep a room on one node."""

import secrets
from urllib.parse import urlencode

from tilerace import messages as m
from tilerace.links import CODE_ALPHABET, CODE_LENGTH


def hint_for(entry: m.Entry) -> str:
    """A new room has no code yet, so this proposes one, which the server takes if it is free."""
    if isinstance(entry, m.Create):
        code = "".join(secrets.choice(CODE_ALPHABET) for _ in range(CODE_LENGTH))
    else:
        code = entry.room
    return "?" + urlencode({"room": code})
