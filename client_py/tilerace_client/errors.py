"""What a client raises."""

from collections.abc import Iterable
from http import HTTPStatus

from tilerace.errors import printable
from tilerace.messages import Error

_MOST_QUOTED = 200  # characters of a reply


class Refused(Exception):
    """The server refused a message. `code` is the protocol's, and `error` the whole reply."""

    def __init__(self, error: Error) -> None:
        super().__init__(f"{error.message} ({error.code})")
        self.code = error.code
        self.error = error


class Closed(ConnectionError):
    """The connection is gone for good. `code` is its close code, or 1006 if there was none."""

    def __init__(self, message: str, code: int = 1006) -> None:
        super().__init__(message)
        self.code = code


def explain_reply(status: int, reason: str, headers: Iterable[tuple[str, str]], body: bytes) -> str:
    """Why an HTTP request failed, to end a sentence such as "Cannot enter the room: …".

    A proxy or a tunnel may answer in the server's place, so a status alone proves no cause.
    """
    named = {name.lower(): value for name, value in headers}
    challenge = named.get("www-authenticate", "")
    if status == HTTPStatus.TOO_MANY_REQUESTS and challenge == "Form":
        return "too many wrong passwords came from this address"
    if status == HTTPStatus.UNAUTHORIZED and challenge.lower().startswith(("form", "basic")):
        return (
            "it needs a password, or this one is wrong. Write it like https://:PASSWORD@host/, "
            "with all but ASCII letters and digits percent-encoded"
        )
    answer = f"it answers {status} {reason}".strip()
    if named.get("content-type", "").startswith("text/plain") and body.strip():
        answer += f": {body[:_MOST_QUOTED].decode(errors='replace').strip().rstrip('.')}"
    return printable(answer[:_MOST_QUOTED])
