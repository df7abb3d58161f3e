import asyncio
import csv
import io

from tests.support.boards import solves
from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board, solve
from tilerace_server.net import downloads


async def rematch(host, *finishers, **settings):
    """Gives the finished room."""
    race = host.room["race"] + 1
    await host.do("settings", settings=settings)
    await host.do("start")
    for wire in finishers:
        room = await wire.sees(phase="racing", race=race)
        await wire.move(solve(read_board(room["board"])))
        await wire.sees_racer(status="finished")
    await host.sees(race=race, starts_in_ms=None)
    await host.ask("end")
    return await host.sees(phase="finished", race=race)


async def score_of(wire, **fields):
    return (await wire.do("score", **fields)).all("score")[-1]


async def test_the_score_runs_across_rematches_by_size_without_growing_room(site):
    host = await site.create("Ana", size="3x3")
    guest = await site.join(host, "Bo")
    assert await score_of(guest) == {
        "type": "score", "size": "3x3", "sizes": [], "racers": [], "races": [],
    }  # fmt: skip
    rooms = [await rematch(host, host, guest) for _ in range(4)]
    rooms += [await rematch(host, guest), await rematch(host, guest, board=BOARD)]
    await rematch(host, host, size="2x2")

    seen = await score_of(await site.watch(host), size="3")
    ana = [next(r for r in room["racers"] if r["seat"] == 0) for room in rooms[:4]]
    times = sorted(racer["time_ms"] for racer in ana)
    assert seen["racers"][0] == {
        "seat": 0, "name": "Ana", "races": 6, "wins": 4, "best_ms": times[0],
        "fewest_steps": min(racer["steps"] for racer in ana), "bot": False,
        "ao5_ms": 10 * round(sum(time // 10 for time in times[1:]) / 3),
    }  # fmt: skip
    assert seen["racers"][1]["wins"] == 2
    assert seen["racers"][1]["fewest_steps"] > len(SOLUTION), "a chosen board sets no best"
    assert (seen["sizes"], (await score_of(guest))["size"]) == (["2x2", "3x3"], "2x2")
    assert [(past["race"], past["chosen"], past["winner"]) for past in seen["races"][:3]] == [
        (7, False, "Ana"), (6, True, "Bo"), (5, False, "Bo"),
    ]  # fmt: skip
    assert seen["races"][-1]["record"] == rooms[0]["record"]
    assert rooms[0]["record"] not in str(host.room)
    assert await host.refused("score", size="1") == "bad_message"


async def test_par_is_worked_out_once_and_only_after_the_race(site, monkeypatch):
    solved, real = [], downloads.compute

    def noted(function, board, slow):
        solved.append(board)
        return real(function, board, slow=slow)

    monkeypatch.setattr(downloads, "compute", noted)
    (host,) = await site.race(1)
    path = f"api/races/{site.nodes[0].rooms[host.code].replica.room.race_id}"
    assert [(await site.get(path + part)).status for part in ("", "/par")] == [404, 404]
    await host.move("L")
    await host.do("end")
    for _ in range(3):
        assert await site.json(f"{path}/par") == {"moves": SOLUTION, "steps": 3, "optimal": True}
    assert solved == [BOARD]


async def test_par_is_not_called_optimal_where_that_is_unknown(node):
    host = await node.create(seed="1")
    room = await rematch(host, host)
    found = await node.json(f"api/races/{room['record']}/par")
    assert solves(read_board(room["board"]), found["moves"])
    assert found["optimal"] is False


async def test_the_solver_s_queue_is_bounded(start_site, monkeypatch):
    released = asyncio.Event()

    async def held(*_, slow):
        await released.wait()
        return SOLUTION

    monkeypatch.setattr(downloads, "compute", held)
    monkeypatch.setattr(downloads, "_MOST_PARS", 2)
    node = await start_site(memory=True)
    host = await node.create()
    records = [(await rematch(host, host, board=BOARD))["record"] for _ in range(3)]
    replies = asyncio.as_completed([node.get(f"api/races/{record}/par") for record in records])
    assert (await next(replies)).status == 503
    released.set()
    assert [(await reply).status for reply in replies] == [200, 200]


async def test_results_open_rightly_in_a_spreadsheet(node):
    host = await node.create('小明, "Jr"')
    for name in ("=1+1", "@a", "-b", "＋c"):
        await node.join(host, name, bot=True)
    room = await rematch(host, host, board=BOARD)
    body = (await node.get(f"api/races/{room['record']}/results.csv")).body
    assert body.startswith(b"\xef\xbb\xbf")
    head, winner, *rest = csv.reader(io.StringIO(body.decode("utf-8-sig")))
    assert dict(zip(head, winner, strict=True)) == {
        "place": "1", "name": '小明, "Jr"', "bot": "no", "status": "finished",
        "time_ms": str(room["racers"][0]["time_ms"]), "steps": "3", "slides": "2",
        "solution": "L2U", "ghost": "no", "seat": "0", "label": '小明, "Jr"', "outcome": "solved",
        "wait_ms": "0", "own_ms": str(room["racers"][0]["time_ms"]),
    }  # fmt: skip
    assert [row[:2] for row in rest] == [["", "'=1+1"], ["", "'@a"], ["", "'-b"], ["", "'＋c"]]
    assert rest[0][-4:] == ["'=1+1 (bot)", "out_of_time", "0", ""]
