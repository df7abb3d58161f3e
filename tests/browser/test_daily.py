import asyncio
import re
from datetime import UTC, datetime

from playwright.async_api import expect

from harness.relay import Relay
from harness.waiting import eventually
from tests.support.phone import serious_findings
from tilerace import Size, read_board, scramble, solve

DATE = "2027-03-14"
BOARD = str(scramble(Size(4, 4), f"daily {DATE}"))
SOLUTION = solve(read_board(BOARD), quick=True)
# As a server whose store is full would answer.
NO_RECORDS = """const { parse } = JSON;
  JSON.parse = (text) => parse(text.replace(/"record":"\\w+"/, '"record":null'));"""


def at(day, hour):
    """A script that stops the page's calendar at that time, in UTC. `stoppedAt` moves it."""
    ms = datetime(2027, 3, day, hour, tzinfo=UTC).timestamp() * 1000
    return f"""window.stoppedAt = {ms}; window.Date = class extends Date {{
      constructor(...given) {{ super(...(given.length ? given : [stoppedAt])) }} }};"""


async def begin(phone, button="Start"):
    await expect(phone["daily"].get_by_role("button", name=button)).to_be_visible()
    if await phone["daily-name"].is_visible():
        await phone["daily-name"].fill("Ana")
    await phone["daily"].get_by_role("button", name=button).tap()
    return await phone.racing()


async def solve_quickly(phone, moves=SOLUTION):
    await phone.module("core/state.js", "({ state }, moves) => state.client.move(moves)", moves)


async def line(phone, within="daily-card"):
    field = phone[within].locator("textarea")
    await expect(field).to_have_value(re.compile(r"\(par \d+\)"))
    return await field.input_value()


async def test_two_browsers_get_the_same_daily_board_on_their_own_date(site, browse):
    for script, zone in ((at(13, 17), "Asia/Shanghai"), (at(15, 5), "America/Los_Angeles")):
        phone = await browse(site.url, script=script, timezone_id=zone)
        await phone["open-daily"].tap()
        await phone.says("daily", "March 14")
        assert await begin(phone) == BOARD


async def test_a_result_is_shared_and_its_link_is_the_daily_board_at_any_depth(site, browse):
    clipboard = ["clipboard-read", "clipboard-write"]
    ana = await browse(f"{site.url}?daily", script=at(14, 12), permissions=clipboard)
    await begin(ana)
    await ana.shows("hint")
    await expect(ana["new-board"]).to_be_hidden()
    await ana.page.keyboard.press("Space")
    await solve_quickly(ana, SOLUTION[0])
    await ana["brand"].tap()
    await ana.page.reload()
    await ana["open-daily"].tap()
    await begin(ana, "Go on with your try")
    await solve_quickly(ana, SOLUTION[1:])
    shared = await line(ana)
    facts = rf"Tilerace {DATE} · [\d.]+\ss · {len(SOLUTION)} steps \(par \d+\)"
    assert re.fullmatch(rf"{facts}\n⬜⬜⬜⬜⬜⬜🟩\n{re.escape(site.url)}\?challenge=\w+", shared)
    await ana.page.get_by_text("Share your result").tap()
    assert await ana.page.evaluate("navigator.clipboard.readText()") == shared

    await ana.page.goto(f"{site.url}?daily")
    assert await line(ana, "daily") == shared
    assert await serious_findings(ana) == []
    await begin(ana, "Practise it")
    await solve_quickly(ana)
    await ana.says("daily-card", "That was practice")
    assert await line(ana) == shared

    bo = await browse(site.url, script=at(14, 12))
    await bo["code"].fill(shared)
    await bo["code"].press("Enter")
    await bo.says("challenge", "today’s daily board")
    await bo.page.goto(bo.page.url.replace("challenge", "replay"))
    await bo.says("replay", "Watching counts as your first try")
    await bo.page.get_by_text("Watch anyway").tap()
    await bo.shows("scrub")
    await bo.page.go_back()
    await bo["challenge"].get_by_role("textbox").fill("Bo")
    await bo.page.keyboard.press("Enter")
    assert await bo.racing() == BOARD
    await solve_quickly(bo)
    passed_on = await line(bo)
    assert re.match(f"{facts} · try 2", passed_on)

    cy = await browse(passed_on.split()[-1], script=at(14, 12))
    await cy.says("challenge", "today’s daily board")
    await cy["challenge"].get_by_role("textbox").fill("Cy")
    await cy.page.keyboard.press("Enter")
    await cy.racing()
    await solve_quickly(cy)
    assert re.match(facts, await line(cy))

    await ana.page.goto(f"{site.url}?daily")
    await ana.says("next-board", "12 h 0 min")
    at_midnight = "(button) => { stoppedAt += 12 * 3600_000; button.click() }"
    await ana.page.get_by_text("Practise it").evaluate(at_midnight)
    await ana.says("daily", re.compile("March 15.*Your streak is 1"))
    await solve_quickly(ana, solve(read_board(await begin(ana)), quick=True))
    assert "🟩🟩 🔥 2 days in a row" in await line(ana)

    # To one whose day has not come yet, the line is a try at that day's board, and stays one.
    for day, note in ((15, "March 14, so it is only practice"), (13, "March 14, and counts")):
        di = await browse(shared.split()[-1], script=at(day, 12))
        await di.says("dare", re.compile(f"{note}.*Go to today’s board"))
    await di["challenge-name"].fill("Di")
    await di["race-it"].tap()
    await di.racing()
    await eventually(
        lambda: di.module("core/kept/days.js", f"(m) => m.dayOf('{DATE}').tries.length")
    )


async def test_a_result_has_a_name_and_a_friends_line_resumes_a_try_or_says_practice(site, browse):
    ana = await browse(f"{site.url}?daily", script=at(14, 12))
    await ana["daily"].get_by_role("button", name="Start").tap()
    await ana.says("daily", "Type a name")
    await begin(ana)
    await solve_quickly(ana)
    link = (await line(ana)).split()[-1]
    await ana.page.goto(link)
    await ana.says("dare", re.compile("Ana solved this.*only practice"))

    # One who is warned off its replay still has their first try.
    bo = await browse(link.replace("challenge", "replay"), script=at(14, 12))
    await bo["ways-on"].get_by_text("Race it").tap()
    await bo["challenge-name"].fill("Bo")
    await bo["race-it"].tap()
    await bo.racing()
    await bo.keys(SOLUTION[0])
    moved = await bo.board()
    await bo.page.go_back()
    await bo.says("race-it", "Go on with your try")
    await bo["race-it"].tap()
    assert await bo.racing() == moved != BOARD
    await solve_quickly(bo, SOLUTION[1:])
    assert "try 2" not in await line(bo)


async def test_help_gives_no_result_and_a_result_needs_no_record(site, browse):
    phone = await browse(f"{site.url}?daily", script=at(14, 12) + NO_RECORDS)
    await begin(phone)
    await phone.says("coach", "this try won’t count")
    await phone["hint"].tap()
    await expect(phone["taps"]).to_be_hidden()
    await phone["hint"].tap()
    await solve_quickly(phone)
    await phone.says("daily-card", "without help")
    await phone["daily-card"].get_by_role("button").tap()
    await phone.racing()
    await solve_quickly(phone)
    ending = re.compile(rf"steps · try 2\n.*🟨\n{re.escape(site.url)}\?daily$")
    await expect(phone["daily-card"].locator("textarea")).to_have_value(ending)


async def solve_offline(browse, relay):
    phone = await browse(f"{relay.url}?daily", script=at(14, 12))
    await begin(phone)
    await phone.shows("hint")
    relay.refusing = True
    relay.cut()
    await solve_quickly(phone)
    return phone


async def test_a_solve_made_offline_counts_even_if_the_tab_is_then_closed(site, browse):
    async with Relay(site.port) as relay:
        phone = await solve_offline(browse, relay)
        await phone.says("banner", "Your time is kept")
        await phone.page.close()
        relay.refusing = False
        later = await browse(f"{relay.url}?daily", beside=phone, script=at(14, 15))
        await later.says("daily", re.compile("Day one of a streak.*not verified", re.S))


async def test_a_solve_made_offline_keeps_its_time_and_says_that_it_is_not_verified(site, browse):
    async with Relay(site.port) as relay:
        phone = await solve_offline(browse, relay)
        await phone.says("banner", "not sent yet")
        time = await phone["clock"].inner_text()
        await asyncio.sleep(1.1)  # which is how late a solve must be
        relay.refusing = False
        await phone.says("daily-card", re.compile(rf"Time{time}\d?not verified"))
