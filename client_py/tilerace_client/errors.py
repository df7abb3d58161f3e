"""What a client raises."""

from tilerace.messages import Error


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
