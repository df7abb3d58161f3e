"""How a rule refuses a request."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tilerace import InputError
from tilerace.messages import Error, ErrorCode
from tilerace_server.rules.state import RoomState


class Refusal(Exception):
    """Becomes an `error` message. `fields` are that message's optional ones."""

    def __init__(self, code: ErrorCode, message: str, **fields: Any) -> None:
        super().__init__(message)
        self.code = code
        self.fields = fields

    def error(self, request: str | None) -> Error:
        return Error(self.code, str(self), request, **self.fields)


class CodeTaken(Refusal):
    """The code drawn for a new room is in use."""

    def __init__(self) -> None:
        super().__init__("unavailable", "No room code is free. Try again.")


@contextmanager
def refusing(code: ErrorCode) -> Iterator[None]:
    """Turns bad input into a refusal with this code."""
    try:
        yield
    except InputError as error:
        raise Refusal(code, str(error), reason=error.reason, args=error.details) from None


def no_such_room(room: RoomState) -> Refusal:
    if room.closed:
        return Refusal("no_such_room", f"Room {room.code} was closed.", reason="closed")
    return Refusal("no_such_room", f"There is no room {room.code}. Check the code.")


def unavailable() -> Refusal:
    return Refusal("unavailable", "The store is out of reach. Try again in a moment.")


def busy() -> Refusal:
    problem = "This server is too busy to open a new room. Try again in a minute."
    return Refusal("unavailable", problem, reason="busy")
