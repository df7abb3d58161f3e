import asyncio
from contextlib import ExitStack

import pytest

from tests.support import engines
from tests.support.driven_page import DrivenPage

PHONE = (360, 640)


@pytest.fixture
async def site(start_site, redis):
    return await start_site(redis=redis.url)


@pytest.fixture
def home(tmp_path_factory):
    """A browser's home folder. It holds sockets, so its path must be short."""
    return tmp_path_factory.mktemp("home")


@pytest.fixture
async def start_browser(home):
    """Starts "firefox" or "webkit" at a phone's size. Script errors fail the test."""
    pages = []
    with ExitStack() as stack:

        async def start(engine, **options):
            browser = getattr(engines, engine)(home, *PHONE, **options)
            pages.append(DrivenPage(await asyncio.to_thread(stack.enter_context, browser)))
            return pages[-1]

        yield start
        assert [error for page in pages for error in await page.script_errors()] == []


@pytest.fixture(params=["webkit", "firefox"])
async def page(request, start_browser):
    return await start_browser(request.param)
