import pytest

from tests.support.cluster import Cluster


@pytest.fixture
async def cluster(tmp_path):
    async with Cluster(tmp_path) as cluster:
        yield cluster


@pytest.fixture
async def party(cluster):
    """A race that is five steps old, all of them seen by everyone."""
    party = await cluster.room()
    await party.begin()
    party.play(5)
    await party.all_seen()
    return party
