import csv
import io
import re

import pytest

from harness.waiting import eventually
from tests.support.storage import solo_race
from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board
from tilerace.proof import faults, read_record


@pytest.fixture
async def challenge(site):
    """A record in which Ana solves at once, and Bo does not finish."""
    ana = await site.create("Ana", board=BOARD)
    bo = await site.join(ana, "<Bo>")
    await (await ana.do("start")).sees(phase="racing")
    await ana.move(SOLUTION)
    await bo.sees(phase="racing")
    await bo.move("L")
    await bo.do("give_up")
    return await ana.sees(phase="finished")


async def test_a_challenge_link_given_as_the_board_sets_that_challenge(site, challenge):
    link = f"Beat 1.25 s! {site.url}?challenge={challenge['record']}"
    host = await site.create(board=link)
    assert host.room["settings"]["challenge"] == challenge["record"]
    await host.do("settings", settings={"board": f"{BOARD} # {link}"})
    assert host.room["settings"]["choice"] == "board", "a link in a remark is only a remark"
    await host.do("settings", settings={"board": link})
    assert host.room["settings"]["challenge"] == challenge["record"]
    refusal = await host.ask("settings", settings={"board": link.replace("challenge", "replay")})
    assert refusal["reason"] == "board_link"


async def test_everyone_races_the_ghosts_and_one_who_loses_to_them_has_no_win(site, challenge):
    record, ana_ms = challenge["record"], challenge["racers"][0]["time_ms"]
    host = await site.create("Cy", size="5x5")
    guest = await site.join(host, "Di")
    await host.do("settings", settings={"challenge": record})
    expected = {"choice": "challenge", "challenge": record, "size": "3x3"}
    assert expected.items() <= host.room["settings"].items()
    await host.do("start")
    room = await guest.sees(phase="racing", board=BOARD, challenge=record, chosen=True)
    assert room["settings"]["challenge"] is None
    assert room["ghosts"] == [
        {"seat": 0, "name": "Ana", "bot": False, "place": 1, "time_ms": ana_ms,
         "steps": 3, "slides": 2, "distance": 0, "record": record},
        {"seat": 1, "name": "<Bo>", "bot": False, "place": None, "time_ms": None,
         "steps": 1, "slides": 1, "distance": 2, "dnf_reason": "gave_up", "record": record},
    ]  # fmt: skip
    while (await site.watch(host)).room["elapsed_ms"] <= ana_ms:
        pass
    await host.move(SOLUTION)
    await guest.do("give_up")
    room = await host.sees(phase="finished")

    score = (await guest.do("score")).all("score")[0]
    assert ([racer["wins"] for racer in score["racers"]], score["races"][0]["winner"]) == (
        [0, 0],
        "Ana",
    )
    body = (await site.get(f"api/races/{room['record']}")).body
    kept = await site.json(f"api/races/{room['record']}")
    assert (kept["challenge"], kept["ghosts"]) == (record, room["ghosts"])
    assert list(faults(read_record(body))) == []
    sheet = (await site.get(f"api/races/{room['record']}/results.csv")).body.decode("utf-8-sig")
    rows = csv.DictReader(io.StringIO(sheet))
    assert [(row["place"], row["name"], row["ghost"], row["solution"]) for row in rows] == [
        ("1", "Ana", "yes", "L2U"), ("2", "Cy", "no", "L2U"),
        ("", "<Bo>", "yes", "L"), ("", "Di", "no", ""),
    ]  # fmt: skip
    replay = (await site.get(f"?replay={room['record']}")).body.decode()
    assert re.search(
        r"1\. Ana \(ghost\) [\d.]+ s · 2\. Cy [\d.]+ s · &lt;Bo&gt; \(ghost\) DNF", replay
    )
    await host.do("start")
    await host.sees(race=2, challenge=record)


@pytest.mark.parametrize("shuffle", ["full", "easy"])
async def test_a_challenge_of_a_challenge_has_the_first_seed_and_its_record_holds(node, shuffle):
    settings = {"size": "3x3", "seed": "daily", "blank": "corner", "shuffle": shuffle}
    for _ in range(3):
        host = await node.create(**settings)
        room = await (await host.do("start")).sees(phase="racing")
        assert room["seed"] is None, "it stays secret until the race is over"
        await host.move(read_board(room["board"]).legal_moves[0])
        await host.do("end")
        settings = {"challenge": host.room["record"]}
        record = read_record((await node.get(f"api/races/{host.room['record']}")).body)
        assert (host.room["seed"], record.seed, list(faults(record))) == ("daily", "daily", [])
        assert record.shuffle == shuffle


@pytest.mark.timings(records=50)
async def test_a_room_says_that_its_last_race_s_record_is_gone_and_goes_on(start_site, redis):
    site = await start_site(redis=redis.url)
    (host,) = await site.race(1)
    await host.move(SOLUTION)
    record = (await host.sees(phase="finished"))["record"]
    await host.do("settings", settings={"challenge": record})
    await site.nodes[0].services.records(record).forget(record)
    room = await host.sees(no_record="gone", record=None, previous=None, challenge_gone=True)
    assert room["settings"]["choice"] is None
    assert (await host.do("score")).all("score")[0]["races"][0]["record"] is None
    await (await host.do("start")).sees(race=2, challenge=None, challenge_gone=False)


@pytest.mark.timings(records=10**9)
async def test_no_race_starts_against_ghosts_whose_record_is_gone(start_site, redis):
    site = await start_site(redis=redis.url)
    record = (await solo_race(site))["record"]
    host = await site.create(challenge=record)
    await eventually(lambda: site.nodes[0].rooms[host.code]._records_due)
    await site.nodes[0].services.records(record).forget(record)
    await (await host.do("start")).sees(race=1, challenge=None, ghosts=[])


async def test_another_choice_of_board_drops_a_challenge(site, challenge):
    host = await site.create(challenge=challenge["record"])
    for change, choice in [
        ({"time_limit_s": 60, "size": "3", "seed": None}, "challenge"),
        ({"size": "4"}, None),
        ({"seed": "x"}, "seed"),
        ({"board": "1 2/0 3"}, "board"),
        ({"board": None}, None),
        ({"challenge": None}, None),
    ]:
        await host.do("settings", settings={"challenge": challenge["record"]})
        await host.do("settings", settings=change)
        assert host.room["settings"]["choice"] == choice, change
    error = await host.ask("settings", settings={"challenge": "0" * 25})
    assert (error["code"], error["reason"]) == ("bad_settings", "no_such_record")


async def test_links_have_a_preview_in_which_names_stay_text_and_no_board_shows(site, challenge):
    async def preview(query):
        reply = await site.get(query, Host="race.example", X_Forwarded_Proto="https")
        assert BOARD not in reply.body.decode()
        return dict(
            re.findall(r'<meta property="og:(\w+)" content="([^"]*)">', reply.body.decode())
        )

    dare = await preview(f"?challenge={challenge['record']}%E3%80%82")
    assert re.fullmatch(r"Ana solved this 3×3 in \d+\.\d\d s", dare["title"])
    picture = await site.get(dare["image"].removeprefix("https://race.example/"))
    assert (picture.getheader("Content-Type"), picture.body[1:4]) == ("image/png", b"PNG")
    assert (await preview(f"?replay={challenge['record']}"))["description"].endswith(
        "&lt;Bo&gt; DNF"
    )
    assert "K7QF2M" in (await preview("?room=k7qf2m"))["title"]
    assert await preview(f"?replay={'0' * 25}") == await preview("")


async def test_a_challenges_preview_has_the_senders_time_or_else_a_persons(site):
    bot = await site.create("Maple", bot=True, board=BOARD)
    racers = [bot, await site.join(bot, "Ana"), await site.join(bot, "Bo")]
    await bot.do("start")
    for place, racer in enumerate(racers, 1):
        await racer.sees(phase="racing")
        await racer.move(SOLUTION)
        await racer.sees_racer(place=place)
    record = (await bot.sees(phase="finished"))["record"]
    for by, name in (("", "Ana"), ("&by=2", "Bo"), ("&by=0", "Maple (bot)"), ("&by=x", "Ana")):
        assert f'"{name} solved' in (await site.get(f"?challenge={record}{by}")).body.decode()
