from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright, expect

from harness.processes import program
from harness.waiting import PATIENCE_S
from tests.support.devices import Devices
from tests.support.phone import Phone
from tests.support.wire import BOARD

expect.set_options(timeout=PATIENCE_S * 1000)

# tilerace.test is loopback by a name that browsers do not trust as they do localhost.
RESOLVER = "--host-resolver-rules=MAP tilerace.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"
# A test is quicker than any hand, and would wait at each new screen for the pause that guards it.
SKIP_SETTLING = """new MutationObserver((changes) => {
  for (const { target } of changes) target.removeAttribute("data-settling");
}).observe(document, { subtree: true, attributeFilter: ["data-settling"] });"""
# A race's clock draws the page every 50 ms, which takes a quarter of a core without a GPU.
SLOW_TICKS = """{
  const later = setTimeout;
  window.setTimeout = (action, ms, ...rest) => later(action, ms === 50 ? 300 : ms, ...rest);
}"""


@pytest.fixture(scope="session")
async def chromium():
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        flags = [RESOLVER, "--no-proxy-server"]
        yield Devices(await playwright.chromium.launch(executable_path=path, args=flags))


@pytest.fixture
async def browse(chromium, request):
    """Opens an address on a new device, or `beside` a page. Script errors fail the test.

    Animations cost a quarter of a test's CPU time, so only tests marked `animated` have them.
    """
    animated, faults = bool(request.node.get_closest_marker("animated")), []

    def note_error(error):
        faults.append(error)

    def note_refusal(line):
        if "Security Policy" in line.text:
            faults.append(line.text)

    async def open_page(url, beside=None, script=None, settling=False, **device):
        if animated:
            device["reduced_motion"] = "no-preference"
        if beside:
            page = await beside.page.context.new_page()
        else:
            page = await stack.enter_async_context(chromium.lend(url, device))
        for event, listener in (("pageerror", note_error), ("console", note_refusal)):
            page.on(event, listener)
            stack.callback(page.remove_listener, event, listener)
        for each in (not settling and SKIP_SETTLING, not animated and SLOW_TICKS, script):
            if each:
                stack.push_async_callback(remove_script, page, await page.add_init_script(each))
        await page.goto(url)
        return Phone(page)

    async with AsyncExitStack() as stack:
        yield open_page
    assert not faults


async def remove_script(page, script):
    if not page.is_closed():
        await script.close()


@pytest.fixture
async def site(start_site, redis, chromium):
    return await start_site(redis=redis.url, port=chromium.port)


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


@pytest.fixture
async def record(site):
    """Bo leads, then Ana passes him and wins."""
    ana = await site.create("Ana", board=BOARD)
    bo = await site.join(ana, "Bo")
    await ana.do("start")
    await bo.sees(phase="racing")
    for wire, at, moves in ((bo, 0, "L"), (ana, 0, "LL"), (ana, 2, "U")):
        await wire.move(moves, at)
        await wire.sees_racer(steps=at + len(moves))
    await ana.do("end")
    return ana.room["record"]
