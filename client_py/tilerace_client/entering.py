"""The ways into a room. Each is an async context manager that gives a `Client`.

`patience_s` is how long the client keeps trying while the server or its store is away. At the end
of the block it waits for its moves to be stored, then frees the seat unless `keep_seat` is set.
"""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

from tilerace import messages as m
from tilerace_client.address import read_invitation, read_server
from tilerace_client.client import Client

_PATIENCE_S = 60.0

Entering = AbstractAsyncContextManager[Client]


def create(
    server: str,
    name: str,
    settings: dict[str, Any] | None = None,
    *,
    bot: bool = True,
    keep_seat: bool = False,
    patience_s: float = _PATIENCE_S,
) -> Entering:
    """Opens a room, as its host."""
    return _entering(read_server(server), m.Create(name, settings, bot), keep_seat, patience_s)


def join(
    invitation: str,
    name: str,
    *,
    bot: bool = True,
    keep_seat: bool = False,
    patience_s: float = _PATIENCE_S,
) -> Entering:
    server, code = read_invitation(invitation)
    return _entering(server, m.Join(code, name, bot=bot), keep_seat, patience_s)


def resume(
    invitation: str, token: str, *, keep_seat: bool = False, patience_s: float = _PATIENCE_S
) -> Entering:
    """Takes back the seat of an earlier client."""
    server, code = read_invitation(invitation)
    return _entering(server, m.Resume(code, token), keep_seat, patience_s)


def watch(invitation: str, *, patience_s: float = _PATIENCE_S) -> Entering:
    server, code = read_invitation(invitation)
    return _entering(server, m.Join(code, watch=True), True, patience_s)


@asynccontextmanager
async def _entering(
    server: str, entry: m.Entry, keep_seat: bool, patience_s: float
) -> AsyncIterator[Client]:
    client = Client(server, entry, patience_s)
    try:
        await client.until(lambda _: True)
        yield client
        if client._progress.unacknowledged:
            await client.stored()
    finally:
        await client._leave(keep_seat)
