"""What the page says that it keeps survives a reload, and it says when it cannot keep a thing."""

import json

from playwright.async_api import expect

from harness.relay import Relay
from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board, solve

FILL_STORAGE = """localStorage["tilerace:preferences"] ??= '{"size":"2x2"}';
  for (let size = 2 ** 23; size >= 1; size /= 2) {
    try { localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size) } catch {}
  }"""
SOLVE = {"race": "K7QF2M 1", "at": 1, "size": "2x2", "time_ms": 5000, "steps": 4}
TIMES = {"kind": "tilerace times", "format": 1, "solves": [SOLVE], "bests": {}, "daily": {}}


async def test_with_full_storage_a_file_and_a_solve_are_not_said_to_be_kept(site, browse):
    async with Relay(site.port) as relay:
        phone = await browse(relay.url, script=FILL_STORAGE)
        await phone["solo"].tap()
        await phone["show-times"].tap()
        file = {"name": "a.json", "mimeType": "text/plain", "buffer": json.dumps(TIMES).encode()}
        await phone["times-file"].set_input_files(file)
        await phone.says("loaded", "could not be kept")
        await phone.says("file-note", "Save a file before you close")
        await phone["close-times"].tap()

        relay.refusing = True
        relay.cut()
        await phone.says("toast", "Keep this page open")
        await phone.keys(solve(read_board(await phone.racing())))
        await phone.says("banner", "cannot keep it")
        relay.refusing = False
        await phone.says("not-kept", "cannot keep your new times")


async def test_the_last_podium_survives_a_reload_until_the_next_race(site, browse):
    host = await site.create(rounds=2)
    watcher = await browse(f"{site.url}?room={host.code}")
    await watcher["just-watch"].tap()
    for race in (1, 2):
        await host.do("settings", settings={"board": BOARD})
        await host.do("start")
        await host.sees(phase="racing", race=race)
        await host.move(SOLUTION)
        await host.sees(phase="finished", race=race)
    await watcher.shows("podium")
    for rounds, summary in ((5, "Round 1 of 5"), (None, "One race")):
        await host.do("settings", settings={"rounds": rounds})
        await watcher.page.reload()
        await watcher.says("summary", summary)
        await watcher.says("champions", "Host is the champion!")
    await host.do("start")
    await host.do("end")
    await watcher.shows("results")
    await expect(watcher["podium"]).to_be_hidden()
