"""What each release's page kept in the browser opens whole in today's.

`tests/fixtures` has it as `browser.json`, and says what its racer had done.
"""

import csv
import json
import re
from datetime import datetime, timedelta

import pytest
from playwright.async_api import expect

from harness.processes import ROOT
from tests.support.wire import BOARD

FIXTURES = ROOT / "tests/fixtures"
RESTORE = "(kept) => { for (const area in kept) Object.assign(window[area], kept[area]) }"


def kept_by(release):
    return json.loads((FIXTURES / release / "browser.json").read_bytes())


def stored(kept, key):
    return json.loads(kept["localStorage"][f"tilerace:{key}"])


def reseated(kept, seat, wire):
    """The kept seat's room is long gone, so a live one's code and token take its place."""
    text = json.dumps(kept).replace(seat["token"], wire.token)
    return json.loads(text.replace(seat.get("room", wire.code), wire.code))


async def open_with(kept, site, browse, **device):
    phone = await browse(site.url, **device)
    await phone.page.evaluate(RESTORE, {area: kept[area] for area in kept if area != "history"})
    await phone.page.reload()
    return phone


@pytest.mark.parametrize(
    ("release", "best", "fewest"),
    [("format-1", "0.41", "23 步"), ("format-2", "0.81", "19 步"), ("format-3", "0.40", "24 步")],
)
async def test_options_bests_and_a_seat_with_unsent_moves(site, browse, release, best, fewest):
    host, guest = await site.race(2)
    await host.do("end")
    await host.do("settings", settings={"board": BOARD})
    await host.do("start")
    await guest.sees(phase="racing", race=2)
    await guest.close()
    kept = reseated(kept_by(release), kept_by(release)["history"], guest)

    phone = await open_with(kept, site, browse)
    await expect(phone["home-name"]).to_have_value("华容道")
    await expect(phone.page.locator("html[lang=zh-Hans][data-theme=dark]")).to_be_visible()
    await expect(
        phone.page.locator("#mute[aria-pressed=true], #options input:checked")
    ).to_have_count(3)

    await phone.page.goto(f"{site.url}?room={host.code}")
    await host.sees_racer(1, steps=2, distance=1)
    await host.do("end")
    await phone.says("your-bests", re.compile(f"{best}.*{fewest}"))

    await phone.page.evaluate(
        "(seat) => { localStorage.clear(); history.replaceState(seat, '') }", kept["history"]
    )
    await phone.page.reload()
    await expect(phone["result-rows"].locator(".own")).to_contain_text("Guest 1")


@pytest.mark.parametrize("release", ["format-2", "format-3"])
async def test_a_hosts_bot_and_pasted_board(site, browse, release):
    host = await site.create()
    bot = await site.join(host, "Expert", bot=True)
    watcher = await site.watch(host)
    for wire in (host, bot):
        await wire.close()
    await watcher.sees_racer(bot.seat, connected=False)
    kept = kept_by(release)
    (kept_bot,) = stored(kept, "bots")
    (kept_seat,) = (seat for seat in stored(kept, "seats") if seat["token"] == kept_bot["owner"])

    phone = await open_with(reseated(reseated(kept, kept_bot, bot), kept_seat, host), site, browse)
    await phone.page.goto(f"{site.url}?room={host.code}")
    await expect(phone["pasted"]).to_have_value("1 2 3\n4 5 6\n0 7 8")
    await phone["go"].tap()
    assert await phone.racing() == "1 2 3/4 5 6/0 7 8"
    await watcher.sees_racer(bot.seat, place=1)


# Each release's daily result as its date, time and steps, and its first solves as rows of the CSV.
TIMES = {
    "format-2": (
        ("2026-12-26", "1.14", 92),
        [
            ["2026-12-26T21:35:10.671Z", "3x3", "finished", "813", "19"],
            ["2026-12-26T21:35:12.503Z", "3x3", "finished", "1571", "24"],
            ["2026-12-26T21:35:13.475Z", "3x3", "helped", "", "23"],
            ["2026-12-26T21:35:14.491Z", "3x3", "dnf", "", "1"],
        ],
    ),
    "format-3": (
        ("2026-12-29", "0.73", 94),
        [
            ["2026-12-29T23:40:35.234Z", "3x3", "finished", "1466", "24"],
            ["2026-12-29T23:40:35.997Z", "3x3", "finished", "407", "27"],
        ],
    ),
}


async def open_times(phone, site):
    await phone.page.goto(site.url)
    await phone["solo"].tap()
    await phone["show-times"].tap()


async def has_the_times_of(release, phone, site):
    (date, seconds, steps), solves = TIMES[release]
    evening = datetime.fromisoformat(f"{date}T23:50Z")
    await phone.page.clock.set_fixed_time(evening)
    await phone.page.goto(f"{site.url}?daily")
    line = phone["daily"].locator("textarea")
    await expect(line).to_have_value(re.compile(rf"{date} · {seconds}\D+{steps} 步"))
    await phone.page.clock.set_fixed_time(evening + timedelta(hours=12))
    await phone.page.reload()
    await phone.says("daily", "已连续 1 天")

    await open_times(phone, site)
    async with phone.page.expect_download() as download:
        await phone["download-solves"].tap()
    _, *rows = csv.reader((await (await download.value).path()).read_text().splitlines())
    assert [row[:5] for row in rows[: len(solves)]] == solves


@pytest.mark.parametrize("release", TIMES)
async def test_solves_and_the_daily_result_with_its_streak(site, browse, release):
    phone = await open_with(kept_by(release), site, browse, timezone_id="UTC")
    await has_the_times_of(release, phone, site)


async def test_a_times_file_brings_the_same_to_a_new_device(site, browse):
    phone = await browse(site.url, timezone_id="UTC", locale="zh-CN")
    await open_times(phone, site)
    await phone["times-file"].set_input_files(FIXTURES / "format-3/times.json")
    await expect(phone["solves"].locator("li")).to_have_count(2)
    await has_the_times_of("format-3", phone, site)
