import asyncio
import gzip
import re

import pytest
from pygments.lexers import JavascriptLexer
from pygments.token import Comment, Text

from harness.processes import ROOT
from tilerace_server import logs
from tilerace_server.config import Config
from tilerace_server.net import addresses
from tilerace_server.net.addresses import is_local
from tilerace_server.net.page import read_page


async def raw(site, request):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    writer.write(request)
    writer.write_eof()
    response = await reader.read()
    writer.close()
    return response


async def test_health_and_readiness(site):
    assert [(await site.get(path)).status for path in ("healthz", "readyz")] == [200, 200]


async def test_an_invitation_gives_the_page_under_a_strict_policy(node):
    page, invited = await node.get(""), await node.get("?room=K7QF2M")
    assert invited.status == 200
    assert invited.body.partition(b"<body>")[2] == page.body.partition(b"<body>")[2] != b""
    assert page.getheader("Content-Type") == "text/html; charset=utf-8"
    assert page.getheader("Content-Security-Policy").startswith("default-src 'none'")
    assert "unsafe" not in page.getheader("Content-Security-Policy")


async def test_the_page_is_revalidated_and_its_files_are_named_by_their_release(node):
    page = await node.get("")
    assert page.getheader("Cache-Control") == "no-cache"
    again = await node.get("", If_None_Match=page.getheader("ETag"))
    assert (again.status, again.body) == (304, b"")
    paths = re.findall(r'(?:src|href)="(static/[^"]+)"', page.body.decode())
    assert paths
    for path in paths:
        assert "immutable" in (await node.get(path)).getheader("Cache-Control")
    assert (await node.get(re.sub("/[0-9a-f]{12}/", "/000000000000/", paths[0]))).status == 404


def test_the_minifier_takes_only_comments_and_spacing_from_the_scripts():
    def tokens(script):
        found = JavascriptLexer().get_tokens(script.decode())
        return [text for kind, text in found if kind not in Comment and kind not in Text]

    _, files = read_page()
    scripts = {path.split("/", 2)[2]: file.body for path, file in files.items() if ".js" in path}
    assert "main.js" in scripts
    for path, served in scripts.items():
        assert tokens(served) == tokens((ROOT / "client_web" / path).read_bytes()), path


async def test_gzip_goes_only_to_those_who_take_it(node):
    plain = await node.get("", Accept_Encoding="gzip;q=0")
    packed = await node.get("", Accept_Encoding="br, gzip")
    assert gzip.decompress(packed.body) == plain.body


async def test_head_has_the_headers_and_no_body(node):
    response = await raw(node, b"HEAD /healthz HTTP/1.0\r\n\r\n")
    assert b"content-length: 3\r\n" in response.lower()
    assert response.endswith(b"\r\n\r\n")


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        (b"GET /nothing HTTP/1.1\r\n\r\n", 404),
        (b"GET /static/../../pyproject.toml HTTP/1.1\r\n\r\n", 404),
        (b"GET /api/races/0123456789abcdef012345678 HTTP/1.1\r\n\r\n", 404),
        (b"GET /api/races/* HTTP/1.1\r\n\r\n", 404),
        (b"GET http://example.org/healthz HTTP/1.1\r\n\r\n", 200),
        (b"GET HTTP://example.org HTTP/1.1\r\n\r\n", 200),
        (b"GET / HTTP/1.1\r\nIf-None-Match: *\r\n\r\n", 304),
        (b"GET /%6detrics HTTP/1.1\r\n\r\n", 404),
        (b"GET /healthz HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n", 200),
        (b"DELETE / HTTP/1.1\r\n\r\n", 405),
        (b"POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi", 405),
        (b"nonsense\r\n\r\n", 400),
        (b"GET /ws HTTP/1.1\r\n\r\n", 426),
        (b"GET / HTTP/1.1\r\nCookie: " + b"x" * 9000 + b"\r\n\r\n", 200),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_odd_requests_get_a_plain_answer(node, request_, status):
    response = await raw(node, request_)
    assert response.startswith(f"HTTP/1.1 {status}".encode())
    assert re.search(rb"\r\n[Dd]ate: \w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT\r\n", response)


async def test_a_qr_code_is_drawn_for_an_invitation_alone(node):
    drawn = await node.get("api/qr?link=https://example.org/puzzle/%3Froom%3DK7QF2M")
    assert (drawn.getheader("Content-Type"), drawn.body[:4]) == ("image/svg+xml", b"<svg")
    assert (await node.get("api/qr?link=hello")).status == 400


async def test_the_address_for_invitations_is_the_public_one_or_none(start_site):
    closed = await start_site(memory=True)
    public = await start_site(memory=True, public_url="https://example.org/puzzle/")
    assert await closed.json("api/address") == {"url": None}
    assert await public.json("api/address") == {"url": "https://example.org/puzzle/"}


@pytest.mark.parametrize("host", ["localhost:80", "a.localhost", "127.0.0.2", "::1", "[::1]:80"])
def test_local_hosts(host):
    assert is_local(host)


@pytest.mark.parametrize("host", ["example.org", "notlocalhost", "192.168.1.5:80", "[", ""])
def test_other_hosts(host):
    assert not is_local(host)


def test_invitations_have_the_default_routes_address_unless_in_a_container(monkeypatch):
    monkeypatch.setattr(addresses, "_adapter_address", lambda: "192.168.56.1")
    monkeypatch.setattr(addresses, "_default_route_address", lambda: "10.0.0.7")
    assert addresses.lan_url(Config(host="0.0.0.0"), 80) == "http://10.0.0.7:80/"
    assert addresses.lan_url(Config(host="0.0.0.0", container=True), 80) is None
    monkeypatch.setattr(addresses, "_default_route_address", lambda: None)
    assert addresses.lan_url(Config(host="0.0.0.0"), 80) == "http://192.168.56.1:80/"


@pytest.mark.parametrize(
    ("path", "location"),
    [
        ("AYJF13", "./?room=AYJF13"),
        ("ayjf13%E3%80%82/", "../?room=AYJF13"),
        ("ANF7R", "./?room=ANF7R"),
        ("/?room=AYJF13", "../?room=AYJF13"),
        ("index.html?room=AYJF13", "./?room=AYJF13"),
        ("index.html", "./"),
        ("/evil.example/a&b", "../../?room=a%26b"),
    ],
)
async def test_a_link_that_is_nearly_right_leads_to_the_page(node, path, location):
    reply = await node.get(path, Accept="text/html")
    assert (reply.status, reply.getheader("Location")) == (302, location)


async def test_a_broken_proxy_can_be_told_apart_and_the_log_names_the_cure(
    node, caplog, monkeypatch
):
    monkeypatch.setattr(logs, "_quiet_until", {})
    assert await node.json(f"api/origin?origin={node.url}") == {"allowed": True}
    for _ in range(3):
        assert await node.json("api/origin?origin=https://race.example") == {"allowed": False}
        assert (await node.get("ws")).status == 426
    wrong_host, no_upgrade = (record.cure for record in caplog.records)
    assert ("--public-url" in wrong_host, "Upgrade" in no_upgrade) == (True, True)
