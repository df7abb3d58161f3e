import itertools
import json

import pytest
from msgspec.structs import replace

from harness.processes import ROOT
from tests.support.rooms import a_race, a_result
from tilerace.standings import Standing, placings, sort_key
from tilerace_server.net import preview
from tilerace_server.rules.records import Head
from tilerace_server.rules.state import Challenge

VECTORS = json.loads((ROOT / "tests/vectors/standings.json").read_text())


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["rule"])
def test_any_shuffle_is_put_in_the_order_of_the_vectors(vector):
    expected = [Standing(**racer) for racer in vector["in_order"]]
    assert all(
        sorted(shuffle, key=sort_key) == expected for shuffle in itertools.permutations(expected)
    )


@pytest.mark.parametrize("case", json.loads((ROOT / "tests/vectors/names.json").read_bytes()))
def test_namesakes_bots_and_ghosts_are_told_apart_as_on_the_page(case):
    groups = [], []
    for place, racer in enumerate(case["racers"], 1):
        result = replace(
            a_result(racer["seat"], place, place), name=racer["name"], bot=racer["bot"]
        )
        groups[racer["ghost"]].append(result)
    assert [placing.label for placing in placings(*groups)] == case["labels"]


def test_a_preview_lists_the_racer_who_came_fourth_behind_three_ghosts():
    ghosts = tuple(a_result(seat, seat + 1, 1000 * (seat + 1)) for seat in range(3))
    head = Head(a_race(challenge=Challenge("id", ghosts)), (a_result(7, 1, 4009),), 0)
    assert preview.replay(head).text.split(" · ")[2:] == [
        "3. Racer 2 (ghost) 3.00 s",
        "4. Racer 7 4.00 s",
    ]
