"""SITE_PASSWORD, from `.env` through Compose and a node to browsers and scripts."""

import asyncio
import re
import subprocess
from urllib.parse import quote

import pytest
from playwright.async_api import expect

from harness.processes import TILERACE, ServerProcess
from harness.programs import program
from harness.proxy import SHIPPED_CADDYFILE, NodeNames, caddy
from tests.browser.conftest import browse, chromium  # noqa: F401 (fixtures)
from tests.engines.conftest import home, start_browser  # noqa: F401 (fixtures)
from tests.hosting.compose import services
from tests.support.commands import run
from tests.support.wire import BOARD, SOLUTION
from tilerace_client import Closed, create, join

PASSWORD = r"""sesame $HOME {env.HOME} #1 "it's" `a\b` 100%: /?@*芝麻！🎉"""
DOTENV = "SITE_PASSWORD='{}'\n".format(PASSWORD.replace("'", r"\'"))


@pytest.fixture
async def node(start_site, redis):
    """A way into the same rooms that needs no password."""
    return await start_site(redis=redis.url)


@pytest.fixture
async def front(start_site, redis):
    return await start_site(redis=redis.url, password=PASSWORD)


@pytest.fixture
def behind_caddy(tmp_path, redis):
    """The URL of Caddy, before a node that has the compose file's environment."""
    environment = services(tmp_path, DOTENV)["node"]["environment"]
    server = ServerProcess(tmp_path, "--redis", redis.url, env=environment)
    with server, NodeNames() as names:
        names.addresses.append(server.host)
        lookup = {"NODE_PORT": server.port, "NODE_LOOKUP": names.option}
        with caddy(tmp_path, SHIPPED_CADDYFILE, **lookup) as proxy:
            yield proxy.url
    assert "Visitors need the password" in server.output
    assert "sesame" not in server.output + proxy.output


def with_password(url, password=PASSWORD, user="ana"):
    return url.replace("://", f"://{user}:{quote(password, safe='')}@")


async def test_an_invited_guest_types_it_once_and_races(behind_caddy, node, browse):  # noqa: F811
    host = await node.create(board=BOARD)
    phone = await browse(f"{behind_caddy}?room={host.code}".replace("127.0.0.1", "tilerace.test"))
    await phone["password"].fill("barley")
    await phone["password"].press("Enter")
    await phone.shows("wrong")

    refused = []
    phone.page.on("response", lambda reply: reply.status == 401 and refused.append(reply.url))
    await phone["password"].fill(PASSWORD)
    await phone["password"].press("Enter")
    await phone.join()
    await expect(phone["link"]).to_have_value(re.compile(rf"^http://[^@]+\?room={host.code}$"))
    await phone.page.reload()
    await phone.shows("room")
    await host.do("start")
    await phone.racing()
    await phone.keys(SOLUTION)
    await host.sees_racer(1, place=1)
    await host.do("give_up")
    await phone.says("verdict", "You won!")
    devtools = await phone.page.context.new_cdp_session(phone.page)
    assert "Tilerace" in (await devtools.send("Page.getAppManifest"))["data"]
    assert refused == []


async def enter(phone, password):
    await phone["password"].fill(password)
    await phone["password"].press("Enter")
    await phone.shows("home")


async def test_sites_on_one_host_and_store_keep_their_own_sign_ins(
    start_site,
    redis,
    tmp_path,
    browse,  # noqa: F811
):
    sites = {name: await start_site(redis=redis.url, password=name) for name in "abcd"}
    routes = (
        f"handle_path /{name}/* {{\nreverse_proxy 127.0.0.1:{sites[name].port}\n}}\n"
        for name in "cd"
    )
    (tmp_path / "Caddyfile").write_text("{$SITE} {\n" + "".join(routes) + "}\n")
    with caddy(tmp_path, tmp_path / "Caddyfile") as proxy:
        urls = {"a": sites["a"].url, "b": sites["b"].url} | {n: f"{proxy.url}{n}/" for n in "cd"}
        phone = await browse("about:blank")
        for password, url in urls.items():
            await phone.page.goto(url)
            await enter(phone, password)
        assert [(await phone.page.goto(url)).status for url in urls.values()] == [200] * 4
        cookies = await phone.page.context.cookies()
        assert sorted(cookie["path"] for cookie in cookies) == ["/", "/", "/c", "/d"]


async def test_the_form_works_behind_a_proxy_with_a_basic_sign_in_of_its_own(
    front,
    tmp_path,
    browse,  # noqa: F811
):
    hashing = [program("caddy"), "hash-password", "--plaintext", "gate"]
    hashed = (await asyncio.to_thread(subprocess.check_output, hashing, text=True)).strip()
    (tmp_path / "Caddyfile").write_text(
        f"{{$SITE}} {{\nbasic_auth {{\nana {hashed}\n}}\nreverse_proxy 127.0.0.1:{front.port}\n}}\n"
    )
    with caddy(tmp_path, tmp_path / "Caddyfile") as proxy:
        phone = await browse(proxy.url, http_credentials={"username": "ana", "password": "gate"})
        await enter(phone, PASSWORD)


async def test_safaris_engine_gets_its_websocket_through(front, node, start_browser):  # noqa: F811
    host = await node.create()
    page = await (await start_browser("webkit")).open(f"{front.url}?room={host.code}")
    await page.run(
        "document.getElementById('password').value = arguments[0];"
        "document.forms[0].requestSubmit();",
        PASSWORD,
    )
    await page.shows("#invited-name")
    await page.join()
    await host.sees_racer(1, connected=True)


async def test_a_script_joins_by_an_invitation_that_does_not_show_it(front):
    async with create(with_password(front.url, user=""), "Ana") as ana:
        assert ana.invitation == f"{front.url}?room={ana.room.room}"
        async with join(ana.invitation, "Bo") as bo:
            bo.drop()
            await bo.ready()
            assert bo.me.ready
    for url in (front.url, with_password(front.url, "sesame")):
        with pytest.raises(Closed, match="needs a password") as refusal:
            await create(url, "Cy").__aenter__()
        assert "sesame" not in str(refusal.value)


async def test_bot_verify_and_load_get_in_and_never_show_it(front, node, tmp_path):
    url, host = with_password(front.url), await node.create(board=BOARD)
    bot = await asyncio.create_subprocess_exec(
        *TILERACE, "bot", f"{url}?room={host.code}", "--tps", "80", stdout=asyncio.subprocess.PIPE
    )
    try:
        await host.until(lambda: len(host.room["racers"]) == 2)
        await host.do("start")
        await host.sees(phase="racing")
        await host.move(SOLUTION)
        replay = f"?replay={(await host.sees(phase='finished'))['record']}"
    finally:
        bot.terminate()
        shown = [(await bot.communicate())[0].decode()]

    reports = [tmp_path / "report.json", tmp_path / "report.html"]
    small = ["--racers", "2", "--size", "3", "--tps", "40", "--ramp", "0", "--seconds", "2"]
    for expected, command in (
        (0, ["verify", url + replay]),
        (2, ["verify", with_password(front.url, "sesame") + replay]),
        (0, ["load", url, *small, "--json", reports[0], "--html", reports[1]]),
    ):
        code, output, errors = await run(*command)
        assert (code, "needs a password" in errors) == (expected, expected == 2), output + errors
        shown += [output, errors]
    shown += [report.read_text() for report in reports]
    assert front.url in shown[-1] and front.url in shown[-2]
    assert not [text for text in shown if "sesame" in text]
