import pytest

from tests.support.rooms import a_result, racing
from tilerace_server.rules import score


@pytest.mark.parametrize(
    ("latest", "expected"),
    [
        ([1, 2, 3, 4], None),
        ([900, 100, 300, 200, 400], 300),
        ([None, 100, 300, 200, 401], 300),
        ([None, 100, None, 200, 400], "dnf"),
    ],
)
def test_ao5(latest, expected):
    assert score.ao5(latest) == expected


def test_the_list_of_past_races_is_bounded():
    kept = score.Score()
    for number in range(1, 151):
        room = racing(1, number=number, phase="finished")
        kept = score.add(kept, room, room.race, (a_result(0, place=1, time_ms=900),))
    assert [past.number for past in kept.races] == list(range(150, 50, -1))
