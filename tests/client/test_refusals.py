"""What the client says when HTTP turns it away, and what `load` refuses before it starts."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from typer.testing import CliRunner

from harness.processes import free_port
from tilerace import InputError
from tilerace_client import Closed, create
from tilerace_client.download import DownloadError, download
from tilerace_commands import app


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
    ("flags", "cause"),
    [
        ("--max-regression 0", "needs a --baseline"),
        ("--max-regression 20", "needs a --baseline"),
        ("--baseline old --json old", "--json and --baseline"),
        ("--baseline old --html folder/../old", "--html and --baseline"),
        ("--baseline old --json soft", "--json and --baseline"),
        ("--baseline hard --json old", "--json and --baseline"),
        ("--script old --json hard", "--json and --script"),
        ("--json new --html folder/../new", "--json and --html"),
        ("--json - --html -", "--json and --html"),
    ],
)
def test_load_refuses_to_compare_with_nothing_or_to_overwrite_its_own_files(
    tmp_path, monkeypatch, flags, cause
):
    monkeypatch.chdir(tmp_path)
    Path("folder").mkdir()
    Path("old").write_text("kept")
    Path("soft").symlink_to("old")
    Path("hard").hardlink_to("old")
    result = CliRunner().invoke(app, ["load", f"127.0.0.1:{free_port()}", *flags.split()])
    assert isinstance(result.exception, InputError)
    assert (cause in str(result.exception), Path("old").read_text()) == (True, "kept")
