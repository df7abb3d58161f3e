import asyncio
import json

from harness import processes
from harness.processes import ROOT
from tests.support.in_process import tilerace
from tests.support.wire import BOARD, SOLUTION
from tilerace import Size, scramble

SAVED = ROOT / "tests/fixtures/format-1/record.json"


def test_a_file_and_standard_input():
    code, output, errors = tilerace("verify", SAVED)
    assert (code, errors) == (0, "")
    assert output.startswith("The record holds: 3x3")
    assert tilerace("verify", "-", stdin=SAVED.read_bytes()) == (code, output, errors)


def test_a_console_without_chinese_is_no_obstacle():
    code, output, _ = processes.tilerace(
        "verify", "-", stdin=SAVED.read_bytes(), env={"PYTHONIOENCODING": "ascii"}
    )
    assert (code, r"\u5c0f\u660e" in output) == (0, True)


def test_a_record_that_does_not_hold_exits_with_1_and_its_names_stay_text():
    forged = SAVED.read_bytes().replace(b'"steps":5', b'"steps":4')
    code, output, _ = tilerace("verify", "-", stdin=forged.replace(b"Bot", rb"[red]\u001b[2J"))
    assert code == 1
    assert output.splitlines()[1] == r"'[red]\x1b[2J' in seat 2: steps is 4, but there are 5 moves."


def test_ghosts_are_listed_and_counted_in_the_places_as_on_the_page():
    record = json.loads(SAVED.read_bytes())
    ghost = {"name": "Gus", "bot": False, "place": 1, "steps": 3, "slides": 2, "distance": 0}
    record["ghosts"] = [ghost | {"seat": seat, "time_ms": seat + 1} for seat in range(3)]
    _, output, _ = tilerace("verify", "-", stdin=json.dumps(record).encode())
    lines = [(line.split()[0], line.split("steps  ")[1]) for line in output.splitlines()[1:]]
    assert lines[2:4] == [("3", "Gus #3 (ghost)"), ("4", record["racers"][0]["name"])]


def test_a_board_must_be_that_of_the_record_s_shuffle_which_is_full_unless_it_is_given():
    board = scramble(Size(3, 3), "a", shuffle="easy")
    record = json.loads(SAVED.read_bytes()) | {"seed": "a", "board": str(board), "racers": []}

    def verify(**fields):
        return tilerace("verify", "-", stdin=json.dumps(record | fields).encode())[1]

    assert verify(shuffle="easy") == "The record holds: 3x3, from seed 'a', easy shuffle.\n"
    assert "not the seed's" in verify(shuffle="medium")
    assert "not the seed's" in verify()
    assert "The shuffle is 'easy', 'medium' or 'full'" in verify(shuffle="hard")


def test_a_missing_or_huge_file_exits_with_2(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**32)
    for name, cause in (("missing", "No such file"), ("huge", "too large"), (".", "directory")):
        code, _, errors = tilerace("verify", tmp_path / name)
        assert (code, errors.count("\n")) == (2, 1)
        assert cause in errors


async def test_a_replay_link(node):
    (host,) = await node.race(1, BOARD)
    await host.move(SOLUTION)
    record = (await host.sees(phase="finished"))["record"]

    async def verify(path, before=""):
        return await asyncio.to_thread(tilerace, "verify", before + node.url + path)

    for path in (f"?replay={record}", f"api/races/{record}"):
        assert (await verify(path))[1].startswith("The record holds: 3x3, a chosen board.")
    assert (await verify(f"?challenge={record}），快来", before="挑战（"))[0] == 0
    assert "404 Not Found: There is no such race" in (await verify("?replay=gone"))[2]
    assert "names no race" in (await verify(f"?room={host.code}"))[2]
