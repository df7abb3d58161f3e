"""Redirects and refusals from whatever stands in front of a server."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager

import pytest
from httpx import URL

from harness.certificate import make_certificate
from harness.processes import free_port, tilerace
from harness.proxy import caddy
from tests.support.wire import SOLUTION
from tilerace_client import Closed, create, join, resume
from tilerace_client.address import without_credentials
from tilerace_client.download import DownloadError, download, require_safe

# Plain HTTP goes to HTTPS, which wants ana:sesame.
CADDYFILE = """
{
	auto_https off
}
:{$PORT} {
	redir https://127.0.0.1:{$TLS_PORT}{uri} 308
}
:{$TLS_PORT} {
	tls {$FOLDER}/certificate.pem {$FOLDER}/key.pem
	@stranger not header Authorization "Basic YW5hOnNlc2FtZQ=="
	respond @stranger 401
	reverse_proxy 127.0.0.1:{$NODE_PORT}
}
"""


@pytest.fixture
def front(tmp_path, node):
    make_certificate(tmp_path / "key.pem", tmp_path / "certificate.pem")
    (tmp_path / "Caddyfile").write_text(CADDYFILE)
    variables = {"FOLDER": tmp_path, "NODE_PORT": node.port, "TLS_PORT": free_port()}
    with caddy(tmp_path, tmp_path / "Caddyfile", **variables) as proxy:
        yield proxy.url


@asynccontextmanager
async def answering(head, body=""):
    """A server with one answer. Gives its URL with a password, and the requests that it got."""
    requests = []

    async def answer(reader, writer):
        requests.append((await reader.readuntil(b"\r\n\r\n")).decode())
        reply = f"HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        writer.write(reply.encode())
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://:sesame@127.0.0.1:{server.sockets[0].getsockname()[1]}/", requests


async def causes(url):
    """What a socket and a download each say."""
    with pytest.raises(Closed) as closed:
        await create(url, "Ana").__aenter__()
    with pytest.raises(DownloadError) as failed:
        await asyncio.to_thread(list, download(url, 5, direct=True))
    return str(closed.value).removesuffix("."), str(failed.value)


@pytest.mark.parametrize(
    ("head", "body", "ending"),
    [
        ("429 Too Many Requests", "<html>", "it answers 429 Too Many Requests"),
        ("429 Too Many Requests\r\nWWW-Authenticate: Form", "", "passwords came from this address"),
        ("401 Unauthorized\r\nWWW-Authenticate: Form", "", "percent-encoded"),
        ('401 Unauthorized\r\nWWW-Authenticate: Basic realm="a"', "", "percent-encoded"),
        ("401 Unauthorized\r\nWWW-Authenticate: Bearer", "", "it answers 401 Unauthorized"),
        ("404 Not Found", "", "it answers 404 Not Found"),
        ("502 Bad Gateway\r\nContent-Type: text/plain", "No\x1bnode.\n", "Bad Gateway: No node"),
    ],
)
async def test_a_status_is_explained_only_where_the_reply_gives_its_cause(head, body, ending):
    async with answering(head, body) as (url, _):
        assert [cause[-len(ending) :] for cause in await causes(url)] == [ending] * 2


async def test_a_site_that_redirects_to_https_gets_no_password_over_http():
    redirect = f"308 Permanent Redirect\r\nLocation: https://127.0.0.1:{free_port()}/ws"
    async with answering(redirect) as (url, requests):
        await causes(url)
    assert ["authorization" in request.lower() for request in requests] == [False] * 3


@pytest.mark.parametrize(
    ("old", "new", "has_secret"),
    [
        ("http://a.test/ws", "wss://b.test/race/ws", False),
        ("http://a.test:8080/ws", "https://A.test:8443/ws", True),
        ("https://a.test/ws", "wss://a.test:443/race/ws", True),
    ],
)
def test_a_secret_may_follow_a_redirect_within_its_site(old, new, has_secret):
    require_safe(URL(old), URL(new), has_secret)


@pytest.mark.parametrize(
    ("old", "new", "has_secret", "cause"),
    [
        ("https://a.test/ws", "http://a.test/ws", False, "not encrypted"),
        ("wss://a.test/ws", "ws://a.test/ws", True, "not encrypted"),
        ("http://a.test/ws", "https://b.test/ws", True, "use https://b.test instead"),
        ("https://a.test/ws", "https://a.test:8443/ws", True, "another site"),
        ("https://a.test/ws", "https://a.test@b.test/ws", True, "use https://b.test instead"),
        ("http://a.test/ws", "file:///ws", False, "no web address"),
    ],
)
def test_a_redirect_that_could_expose_a_secret_is_refused(old, new, has_secret, cause):
    with pytest.raises(DownloadError, match=cause):
        require_safe(URL(old), URL(new), has_secret)


@pytest.mark.full
async def test_the_commands_follow_a_redirect_to_https_with_their_password(front, node, tmp_path):
    url = front.replace("://", "://ana:sesame@")
    trusting = {**os.environ, "SSL_CERT_FILE": str(tmp_path / "certificate.pem")}

    async def run(*command):
        code, output, errors = await asyncio.to_thread(tilerace, *command, env=trusting)
        assert "sesame" not in output + errors
        return code, output + errors

    (host,) = await node.race(1)
    await host.move(SOLUTION)
    replay = f"?replay={(await host.sees(phase='finished'))['record']}"
    assert (await run("verify", url + replay))[0] == 0
    assert "no room ZZZZZZ" in (await run("bot", "ZZZZZZ", "--server", url))[1]
    code, output = await run("load", url, "--racers", "2", "--ramp", "0", "--seconds", "2")
    assert (code, "Server" in output) == (0, sys.platform == "linux"), output


async def test_a_client_settles_where_it_is_sent_but_takes_no_secret_there(node):
    async with answering(f"302 Found\r\nLocation: ws://127.0.0.1:{node.port}/ws") as (url, _):
        front = without_credentials(url)
        async with create(front, "Ana") as ana:
            assert ana.invitation == f"{node.url}?room={ana.room.room}"
            with pytest.raises(Closed, match="another site"):
                await resume(f"{front}?room={ana.room.room}", ana.token).__aenter__()
        assert all("another site" in cause for cause in await causes(url))


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("/ws", "more than 5"),
        ("{node.url}login", "not answering as a Tilerace"),
        ("https://127.0.0.1:port/ws", "Invalid"),
    ],
)
async def test_a_loop_or_a_redirect_to_some_page_ends_with_its_cause(node, location, cause):
    async with answering(f"302 Found\r\nLocation: {location.format(node=node)}") as (url, _):
        with pytest.raises(Closed, match=cause):
            await join(f"{without_credentials(url)}?room=K7QF2M", "Ana").__aenter__()
