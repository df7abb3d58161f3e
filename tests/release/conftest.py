import pytest


@pytest.fixture
async def site(start_site, redis):
    """Today's server."""
    return await start_site(redis=redis.url)
