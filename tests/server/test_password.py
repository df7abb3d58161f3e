"""The shared password, as a node checks it."""

import asyncio
import hashlib
import re
from base64 import b64encode
from ipaddress import ip_network
from urllib.parse import quote

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from harness.waiting import eventually
from tilerace import InputError
from tilerace_server.node.services import Services

PASSWORD = "open: sesame 芝麻"
pytestmark = pytest.mark.config(password=PASSWORD)


def basic(password, user=""):
    return {"Authorization": f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"}


async def post(site, body, at=""):
    await eventually(lambda: all(node.services.secret for node in site.nodes))
    options = {"json": body, "headers": {"X-Forwarded-For": "203.0.113.1"}, "trust_env": False}
    return await asyncio.to_thread(httpx.post, site.url + at, verify=False, **options)


async def sign_in(site, password=PASSWORD, at="", **page):
    form = {"password": password, "https": False, "port": "", "path": f"/{at}", **page}
    return await post(site, form, at)


async def cookie(site, password=PASSWORD):
    return {"Cookie": (await sign_in(site, password)).headers["Set-Cookie"].partition(";")[0]}


async def status(node, headers, address="203.0.113.1", path=""):
    return (await node.get(path, X_Forwarded_For=address, **headers)).status


async def test_only_health_checks_the_manifest_and_pictures_need_no_password(node):
    page = (await node.get("", **basic(PASSWORD))).body.decode()
    files = re.findall(r'(?:href|src)="(static/[^"]+)"', page)
    folder = "/".join(files[0].split("/")[:2])
    roundabout = "api/rooms/K7QF2M" + quote(f"/../../../{folder}/icon.svg", safe="")
    paths = {"", "ws", "healthz", "readyz", "metrics", "api/rooms/K7QF2M", roundabout, *files}
    statuses = {path: await status(node, {}, path=path) for path in paths}
    assert {path.rpartition("/")[2]: s for path, s in statuses.items() if s != 401} == {
        "healthz": 200,
        "readyz": 200,
        "icon.svg": 200,
        "touch-icon.png": 200,
        "manifest.webmanifest": 200,
    }


@pytest.mark.parametrize(("password", "refusal"), [(PASSWORD, 401), (None, 404)])
async def test_metrics_from_outside_need_it_or_an_exempt_network(start_site, password, refusal):
    exempt = (ip_network("198.51.100.0/24"),)
    node = await start_site(memory=True, password=password, exempt_networks=exempt)
    assert (await node.get("metrics")).status == 200
    assert await status(node, {}, "198.51.100.7", "metrics") == 200
    for outside in ({"X-Forwarded-For": "10.0.0.7"}, {"Host": "tunnel.example:4000"}):
        assert (await node.get("metrics", **outside)).status == refusal
        given = await node.get("metrics", **outside, **basic(PASSWORD))
        assert given.status == (200 if password else 404)


async def test_any_user_name_will_do_but_only_the_whole_password(node):
    for user in ("", "小明 Li"):
        for password in (PASSWORD, "", PASSWORD[1:], PASSWORD[:-1], PASSWORD + "x"):
            expected = 200 if password == PASSWORD else 401
            assert await status(node, basic(password, user)) == expected, (user, password)
    for nonsense in ("Basic", "Basic é", "Basic a", "Bearer x"):
        assert await status(node, {"Authorization": nonsense}) == 401


@pytest.mark.parametrize("as_set", ["café", "café\n", " cafe\u0301"])
async def test_spaces_around_it_and_the_form_of_an_accent_do_not_matter(start_site, as_set):
    node = await start_site(memory=True, password=as_set)
    for typed in ("café", "café ", "\u3000cafe\u0301\r\n"):
        assert await status(node, basic(typed)) == 200
        assert (await sign_in(node, typed)).status_code == 204
    assert (await sign_in(node, "cafe")).status_code == 401


async def test_a_password_of_spaces_does_not_leave_the_site_open(start_site):
    with pytest.raises(InputError, match="only spaces"):
        await start_site(memory=True, password=" \n")


async def test_only_the_cookie_that_the_form_earns_lets_anyone_in(node):
    right = (await cookie(node))["Cookie"]
    assert "Set-Cookie" not in (await sign_in(node, "barley")).headers
    assert await status(node, {"Cookie": f"a=1; tilerace-={'0' * 64}; {right}; b=2"}) == 200
    plain_hash = "tilerace=" + hashlib.sha256(f"tilerace:{PASSWORD}".encode()).hexdigest()
    for wrong in ("tilerace-=", "tilerace-=é", right[:-1], right + "0", plain_hash):
        assert await status(node, {"Cookie": wrong}) == 401


async def test_a_cookie_holds_on_all_nodes_of_its_store_and_password_and_no_others(
    start_site, redis
):
    earned = await cookie(await start_site(redis=redis.url))
    for settings, expected in (
        ({"redis": redis.url}, 200),
        ({"redis": redis.url, "password": "barley"}, 401),
        ({"memory": True}, 401),
    ):
        site = await start_site(**settings)
        await eventually(lambda site=site: site.nodes[0].services.secret)
        assert await status(site, earned) == expected


@pytest.mark.parametrize(
    ("at", "path", "scope"),
    [
        ("", "/", "/"),
        ("", "/puzzle", "/puzzle"),
        ("", "/games/puzzle/", "/games/puzzle"),
        ("K7QF2M", "/K7QF2M", "/"),
        ("api/races/a/", "/puzzle/api/races/a/", "/puzzle"),
    ],
)
async def test_the_cookie_is_for_the_sites_own_port_and_sub_path(node, at, path, scope):
    earned = await sign_in(node, at=at, path=path, port="8443", https=True)
    pair, *attributes = earned.headers["Set-Cookie"].split("; ")
    assert pair.startswith("tilerace-8443=")
    assert {*attributes} == {
        *(f"Path={scope}", "Max-Age=31536000", "HttpOnly", "SameSite=lax", "Secure")
    }


async def test_a_post_that_is_not_the_forms_is_refused(node):
    assert (await post(node, [PASSWORD])).status_code == 400
    for page in ({"port": "1; Domain=example.org"}, {"path": "/\r\n"}):
        assert (await sign_in(node, **page)).status_code == 400


async def test_a_node_that_lacks_the_secret_calls_nothing_wrong(start_site, redis, monkeypatch):
    earned = await cookie(await start_site(redis=redis.url))
    monkeypatch.setattr(Services, "share_secret", lambda _: asyncio.Event().wait())
    node = await start_site(redis=redis.url)
    sent = (earned, earned | basic("a proxy's own"), basic(PASSWORD), {})
    assert [await status(node, headers) for headers in sent] == [503, 503, 200, 401]
    node.nodes = []  # or the post would wait for the secret
    assert (await sign_in(node)).status_code == 503


async def test_the_socket_needs_it_too(node):
    with pytest.raises(InvalidStatus, match="401"):
        await node.open()
    for headers in (basic(PASSWORD), await cookie(node)):
        await (await node.open(additional_headers=headers)).settle()


@pytest.mark.limits(max_wrong_codes_per_address=3)
async def test_guesses_are_limited_in_whatever_form_but_a_right_cookie_always_gets_in(node):
    earned = await cookie(node)
    assert (await status(node, basic("a")), (await sign_in(node, "b")).status_code) == (401, 401)
    for guess, refusal in (("c", "401"), (PASSWORD, "429")):
        with pytest.raises(InvalidStatus, match=refusal):
            await node.open(additional_headers={"X-Forwarded-For": "203.0.113.1", **basic(guess)})
    assert (await status(node, basic(PASSWORD)), (await sign_in(node)).status_code) == (429, 429)
    assert await status(node, earned) == await status(node, earned | basic("d")) == 200
    assert await status(node, basic(PASSWORD), "203.0.113.2") == 200


@pytest.mark.limits(max_wrong_codes_per_address=2)
async def test_guesses_through_a_plain_tunnel_are_limited(node):
    replies = [await node.get("", Host="tunnel.example", **basic(guess)) for guess in "abc"]
    assert [reply.status for reply in replies] == [401, 401, 429]


@pytest.mark.limits(max_wrong_codes_per_address=2)
async def test_the_same_credentials_count_once_and_a_stale_cookie_never(node):
    await cookie(node)
    for digit in "123":
        for sent in (basic("a proxy's own"), {"Cookie": f"tilerace-={digit * 64}"}, {}):
            assert await status(node, sent) == 401
    assert await status(node, basic(PASSWORD)) == 200
