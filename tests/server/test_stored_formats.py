import json
import shutil

from tests.support.processes import ROOT, RedisProcess
from tests.support.wire import SOLUTION

SAVED = ROOT / "tests/fixtures/format-1"


async def test_a_format_1_dump_opens_whole_and_its_room_goes_on(start_site, tmp_path):
    record, saved = (
        json.loads((SAVED / f"{name}.json").read_bytes()) for name in ("record", "room")
    )
    shutil.copy(SAVED / "dump.rdb", tmp_path)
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
        assert score["races"][1:] == saved["score"]["races"]
        bests = [[(r["name"], r["best_ms"]) for r in s["racers"]] for s in (score, saved["score"])]
        assert bests[0] == bests[1]
        await host.do("start")
        await host.sees(phase="racing", race=3)
