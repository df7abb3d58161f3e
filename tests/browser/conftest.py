import pytest
from playwright.async_api import async_playwright, expect

from tests.support.phone import PHONE, Phone
from tests.support.processes import program
from tests.support.waiting import PATIENCE_S

expect.set_options(timeout=PATIENCE_S * 1000)

# tilerace.test is loopback by a name that browsers do not trust as they do localhost.
RESOLVER = "--host-resolver-rules=MAP tilerace.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"


@pytest.fixture(scope="session")
async def chromium():
    path = program("chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(
            executable_path=path, args=[RESOLVER, "--no-proxy-server"]
        )


@pytest.fixture
async def browse(chromium):
    """Opens an address on a new device, or `beside` a page. Script errors fail the test."""
    contexts, faults = [], []

    async def open_page(url, beside=None, script=None, **device):
        if not beside:
            contexts.append(await chromium.new_context(**{"locale": "en-GB", **PHONE, **device}))
        page = await (beside.page.context if beside else contexts[-1]).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        if script:
            await page.add_init_script(script)
        await page.goto(url)
        return Phone(page)

    yield open_page
    for context in contexts:
        await context.close()
    assert not faults


@pytest.fixture
async def site(start_site, redis):
    return await start_site(redis=redis.url)


@pytest.fixture
def in_race(site, browse):
    """Gives a scripted host, and a page that races it."""

    async def begin(board, url=None, **device):
        host = await site.create(board=board)
        phone = await (await browse(f"{url or site.url}?room={host.code}", **device)).join()
        await host.do("start")
        await phone.racing()
        await host.sees(phase="racing")
        return host, phone

    return begin
