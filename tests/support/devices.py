"""The devices that browser tests use. Starting one is half of a short test's CPU time."""

from contextlib import asynccontextmanager

from harness.processes import free_port
from tests.support.phone import DESKTOP, PHONE

_USUAL = {"locale": "en-GB", "reduced_motion": "reduce", **PHONE}


class Devices:
    """A plain phone or desktop is lent again, with its storage emptied and its files still cached.

    That needs the same origin each time, so it is only for a site that listens on `port`.
    """

    def __init__(self, browser):
        self.port = free_port()
        self._browser = browser
        self._phones, self._desktops = [], []

    @asynccontextmanager
    async def lend(self, url, device):
        """Gives a page on a device of its own, which has nothing stored."""
        origin = f"http://127.0.0.1:{self.port}/"
        reusable = url.startswith(origin) and device in ({}, DESKTOP)
        idle = self._desktops if device else self._phones
        if reusable and idle:
            page = idle.pop()
            await page.goto(f"{origin}healthz")
            await page.evaluate("localStorage.clear(); sessionStorage.clear()")
        else:
            page = await (await self._browser.new_context(**_USUAL | device)).new_page()
        try:
            yield page
        finally:
            if reusable and await _reset(page):
                idle.append(page)
            else:
                await page.context.close()


async def _reset(page):
    """Undoes what a test did to a page. False if that cannot be done, as with a faked clock."""
    if page.context.pages != [page]:
        return False
    await page.unroute_all(behavior="ignoreErrors")
    await page.context.clear_cookies()
    await page.goto("about:blank")
    return not await page.evaluate("'__pwClock' in window")
