"""An HTTP connection is kept between requests, and is bounded in time, size and count."""

import asyncio
import gc
from contextlib import AsyncExitStack, suppress

import pytest
from uvicorn.protocols.http.httptools_impl import RequestResponseCycle

from harness.waiting import eventually
from tilerace_server.net import listener
from tilerace_server.net.connection import HttpConnection

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
OK = b"\r\n\r\nok\n"


@pytest.fixture
async def connect(node):
    async with AsyncExitStack() as stack:

        async def connect(data=b""):
            reader, writer = await asyncio.open_connection("127.0.0.1", node.port)
            stack.callback(writer.close)
            writer.write(data)
            return reader, writer

        yield connect


async def rest(reader):
    """All that comes until the server hangs up, which is sooner than it does on an idle client."""
    with suppress(ConnectionError):
        async with asyncio.timeout(4):
            return await reader.read()
    return b""


async def test_one_connection_serves_request_after_request_and_then_a_websocket(connect):
    reader, writer = await connect()
    for _ in range(100):  # together, they are over the bounds of one request
        writer.write(HEALTH * 2)
        await reader.readuntil(OK)
        await reader.readuntil(OK)
    writer.write(UPGRADE)
    assert await reader.readline() == b"HTTP/1.1 101 Switching Protocols\r\n"


@pytest.mark.parametrize(
    ("start", "status"),
    [
        (b"GET /ws?room=K7QF2M HTTP/1.1\r\nCookie: \xe9" + b"x" * 9000 + b"\r\nEmpty:", b"101"),
        (b"GET http://localhost/ws HTTP/1.1", b"101"),
        (b"GET /elsewhere HTTP/1.1", b"404"),
        (b"DELETE /ws HTTP/1.1", b"405"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_websocket_opens_only_at_its_path_whatever_its_headers(connect, start, status):
    reader, _ = await connect(UPGRADE.replace(b"GET /ws HTTP/1.1", start))
    assert (await reader.readline()).split()[1] == status


async def test_a_websocket_leaves_nothing_of_its_request_for_the_garbage_collector(node):
    gc.collect()
    gc.disable()
    try:
        await (await node.open()).settle()
        kept = [each for each in gc.get_objects() if type(each) is HttpConnection]
    finally:
        gc.enable()
    assert node.port not in [connection.server[1] for connection in kept]


@pytest.mark.timings(request=300)
async def test_a_request_that_is_not_sent_whole_is_dropped_even_after_a_good_one(connect):
    silent, half, second = [await connect(data) for data in (b"", HEALTH[:-2], HEALTH)]
    await second[0].readuntil(OK)
    second[1].write(HEALTH[:-2])
    assert [await rest(reader) for reader, _ in (silent, half, second)] == [b""] * 3


@pytest.mark.parametrize("excess", [b"Cookie: " + b"x" * 65_536, b"A: b\r\n" * 256], ids=len)
async def test_a_request_that_is_too_large_is_refused_before_it_ends(connect, excess):
    reader, _ = await connect(HEALTH[:-2] + excess)
    assert (await rest(reader)).startswith(b"HTTP/1.1 400")


@pytest.mark.timings(half_closed=100)
async def test_a_client_that_goes_while_its_requests_wait_leaves_no_garbage(node, connect, caplog):
    def kept():
        kinds = (HttpConnection, RequestResponseCycle)
        return sum(type(each) in kinds for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = kept()
        for _ in range(10):
            reader, writer = await connect(HEALTH * 50)
            await reader.readuntil(OK)
            writer.transport.abort()
        await eventually(lambda: kept() <= before + 1)  # the sweep's loop holds its last one
    finally:
        gc.enable()
    assert ((await node.get("healthz")).status, caplog.records) == (200, [])


async def test_a_body_and_the_request_behind_it_may_come_in_one_read(connect):
    reader, _ = await connect(b"POST / HTTP/1.1\r\nContent-Length: 4\r\n\r\na\nb}" + HEALTH)
    assert (await reader.readuntil(OK)).startswith(b"HTTP/1.1 405")


async def test_connections_are_bounded_and_idle_ones_take_only_half(connect, monkeypatch):
    monkeypatch.setattr(listener, "MOST_HTTP", 4)
    for _ in range(2):
        await (await connect(HEALTH))[0].readuntil(OK)
    assert (await rest((await connect(HEALTH))[0])).endswith(OK)
    for _ in range(2):
        await connect()
    assert await rest((await connect(HEALTH))[0]) == b""
