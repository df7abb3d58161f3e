import pytest

from tests.support.deployment import Deployment


@pytest.fixture
async def deployment(tmp_path):
    async with Deployment(tmp_path) as deployment:
        yield deployment


@pytest.fixture
async def party(deployment):
    """A race that is five steps old, all of them seen by everyone."""
    party = await deployment.room()
    await party.begin()
    party.play(5)
    await party.all_seen()
    return party
