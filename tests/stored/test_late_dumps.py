import json
import shutil

from harness.processes import ROOT, RedisProcess
from tests.support.growth import losses
from tests.support.wire import SOLUTION


def unpack(name, folder):
    """Puts a format's dump in the folder, and gives what the server said of its record and room."""
    saved = ROOT / "tests/fixtures" / name
    shutil.copy(saved / "dump.rdb", folder)
    return [json.loads((saved / file).read_bytes()) for file in ("record.json", "room.json")]


def columns(rows, *fields):
    return [tuple(row[field] for field in fields) for row in rows]


async def test_a_format_1_dump_opens_whole_and_its_room_goes_on(start_site, tmp_path):
    record, saved = unpack("format-1", tmp_path)
    with RedisProcess(tmp_path) as redis:
        site = await start_site(redis=redis.url)
        assert record.items() <= (await site.json(f"api/races/{record['id']}")).items()
        assert saved["par"].items() <= (await site.json(f"api/races/{record['id']}/par")).items()

        host = await (await site.open()).do("resume", room=saved["code"], token=saved["token"])
        await host.ask("end")  # unless its time limit has passed since the dump
        room = await host.sees(phase="finished", race=2)
        assert [(r["name"], r["place"], r["steps"], r["board"]) for r in room["racers"]] == [
            ("小明", 1, 3, "1 2 3/4 5 6/7 8 0"),
            ("Ana", None, 1, "1 2 3/4 0 5/7 8 6"),
            ("Bot", None, 0, "1 2 3/0 4 5/7 8 6"),
        ]
        assert (await site.json(f"api/races/{room['record']}"))["racers"][0]["moves"] == SOLUTION
        score = (await host.do("score")).all("score")[0]
        assert losses(saved["score"]["races"], score["races"][1:]) == []
        bests = [[(r["name"], r["best_ms"]) for r in s["racers"]] for s in (score, saved["score"])]
        assert bests[0] == bests[1]
        await host.do("start")
        await host.sees(phase="racing", race=3)


async def test_a_format_2_record_opens_whole_with_its_par(start_site, tmp_path):
    record, saved = unpack("format-2", tmp_path)
    with RedisProcess(tmp_path) as redis:
        site = await start_site(redis=redis.url)
        assert losses(record, await site.json(f"api/races/{record['id']}")) == []
        assert losses(saved["par"], await site.json(f"api/races/{record['id']}/par")) == []


async def test_a_format_2_room_opens_whole_and_its_match_goes_on(start_site, tmp_path):
    _, saved = unpack("format-2", tmp_path)
    before = saved["room"]
    with RedisProcess(tmp_path) as redis:
        site = await start_site(redis=redis.url)
        host = await (await site.open()).do("resume", room=saved["code"], token=saved["token"])
        room = await host.sees(phase="finished", race=2, end_reason="finish_window")
        kept = ("host", "settings", "size", "blank", "chosen", "board", "challenge", "ghosts")
        assert losses({field: before[field] for field in kept}, room) == []
        shown = ("seat", "name", "bot", "sit_out", "steps", "distance", "board", "place", "time_ms")
        assert columns(room["racers"], *shown) == columns(before["racers"], *shown)

        record = await site.json(f"api/races/{room['record']}")
        moves = columns(record["racers"], "name", "moves")
        assert moves == [("小明", SOLUTION), ("Ana", "L"), ("Bot", "")]
        assert losses(before["ghosts"], record["ghosts"]) == []

        table = columns(room["match"]["racers"], "name", "points", "gained")
        assert table == [("Ana", 5, 1), ("小明", 4, 3), ("Cy", 3, 0), ("Bot", 0, 0)]
        sheet = (await site.get(f"api/rooms/{saved['code']}/match.csv")).body.decode()
        assert '\n3,"Cy",3,0,3,2,255,3,0,' in sheet, "the first round's points, place and time"

        returned = await site.open()
        await returned.do("join", room=saved["code"], name="Cy", token=saved["freed_token"])
        assert returned.seat == 3
        score = (await host.do("score")).all("score")[0]
        assert losses(saved["score"]["races"], score["races"][1:]) == []
        tallies = set(columns(score["racers"], "name", "races", "wins"))
        assert tallies == {("Ana", 2, 1), ("小明", 2, 1), ("Cy", 1, 0), ("Bot", 2, 0)}

        await host.do("start")
        assert (await host.sees(phase="racing", race=3))["match"]["played"] == 2
