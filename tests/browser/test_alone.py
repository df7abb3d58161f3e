"""A first solve, hints, and practice."""

import re

from playwright.async_api import expect

from harness.waiting import eventually
from tests.support.phone import DESKTOP, serious_findings
from tilerace import read_board, solve


async def solo(site, browse, size=None, **device):
    script = size and f"""localStorage["tilerace:preferences"] ??= '{{"size":"{size}"}}'"""
    phone = await browse(site.url, script=script, **device)
    await phone["solo"].click()
    await phone.racing()
    return phone


async def kept_times(phone):
    times = "({ allSolves }) => allSolves().map(({ time_ms }) => time_ms)"
    return await phone.module("core/kept/solves.js", times)


async def test_the_first_board_is_3x3_with_the_goal_and_how_to_move(site, browse):
    phone = await solo(site, browse, viewport={"width": 320, "height": 553})
    await expect(phone["board"].locator(".tile")).to_have_count(8)
    for shown in (phone.page.get_by_label("The goal"), phone["how-to-move"], phone["hint"]):
        await expect(shown).to_be_in_viewport(ratio=1)
    await phone["hint"].tap()
    await phone.says("taps", "Tap")
    assert await serious_findings(phone) == []


async def test_one_tap_on_hint_leads_through_a_4x4_which_then_sets_no_best(site, browse):
    phone = await solo(site, browse, "4x4")
    await phone["hint"].tap()
    purposes = await phone.follow_hints()
    assert any(re.fullmatch(r"Bring \d+ (beside|below) \d+\.", purpose) for purpose in purposes)
    await phone.says("banner", "Solved, with help")
    await phone.says("remark", "counts for no best")
    await phone.page.reload()
    await phone.says("banner", "Solved, with help")
    await phone["new-board"].tap()
    await phone.racing()
    await phone.shows("how-to-move")
    friend = await site.join(phone)
    await friend.do("score")
    assert [racer["best_ms"] for racer in friend.all("score")[-1]["racers"]] == [None]


async def test_one_hint_is_remembered_through_a_reload(site, browse):
    phone = await solo(site, browse, "2x2")
    await phone["hint"].tap()
    await phone.page.reload()
    await phone.keys(solve(read_board(await phone.racing())))
    await phone.says("remark", "counts for no best")
    assert await phone.module("core/kept/solves.js", "({ allBests }) => allBests()") == {}


async def test_a_double_tap_on_hint_shows_it(site, browse):
    phone = await solo(site, browse, "4x4")
    await phone["hint"].hover()  # which waits until it can be pressed
    await phone["hint"].evaluate("(button) => [button.click(), button.click()]")
    await phone.says("taps", "Tap")
    await phone["hint"].tap()
    await phone.says("coach", "You had help")


async def test_a_board_left_for_a_bot_is_a_dnf_and_back_leads_home(site, browse):
    phone = await solo(site, browse, "4x4")
    await phone.shows("hint")
    await phone.keys(solve(read_board(await phone.racing()), quick=True)[0])
    await phone["race-bot"].tap()
    await phone["speeds"].get_by_role("button", name="Beginner").tap()
    await phone.says("standings", "Beginner")
    assert await kept_times(phone) == [None]
    await phone.page.go_back()
    await phone.shows("home")
    await phone.page.go_forward()
    await phone.says("standings", "Beginner")


async def test_the_rest_can_be_watched_and_a_move_of_ones_own_takes_over(site, browse):
    phone = await solo(site, browse, "10x10")
    await phone["solve"].tap()
    await phone.says("steps", re.compile(r"\d\d"))
    await phone.keys("ULDR")
    await phone.says("solve", "Watch it solved")
    await phone["solo-size"].select_option("2x2 full")
    await expect(phone.page.locator("#board:not(.covered) .tile")).to_have_count(3)
    await phone.keys(solve(read_board(await phone.racing()))[:-2])
    await phone["solve"].tap()
    await phone.says("banner", "Solved, with help")


async def test_there_are_no_hints_once_anyone_joins_nor_against_ghosts(site, browse, record):
    phone = await solo(site, browse)
    await phone["hint"].tap()
    await expect(phone.page.locator("[data-arrow]")).to_have_count(1)
    await site.join(phone, bot=True)
    await expect(phone.page.locator("#hint:visible, [data-arrow], .aiming")).to_have_count(0)
    await phone.page.goto(f"{site.url}?challenge={record}")
    await phone["challenge"].get_by_role("textbox").fill("Cy")
    await phone.page.keyboard.press("Enter")
    await phone.racing()
    await expect(phone["hint"]).to_be_hidden()


async def test_space_gives_a_new_board_and_solves_are_kept_across_visits(site, browse):
    phone = await solo(site, browse, "2x2", **DESKTOP)
    for count in range(1, 6):
        await phone.keys(solve(read_board(await phone.racing())))
        await phone.says("progress", f"Your 2×2 times ({count})")
        if count < 5:
            await phone.page.keyboard.press("Space")
    await expect(phone["progress"].locator("circle")).to_have_count(5)
    await phone.says("par", re.compile(r"\d steps?"))
    await expect(phone.page.locator("#score:visible, .solution:visible")).to_have_count(0)
    assert await serious_findings(phone) == []
    await phone.page.get_by_text("See all").click()
    async with phone.page.expect_download() as download:
        await phone["download-solves"].click()
    rows = (await (await download.value).path()).read_text().splitlines()[1:]
    times = sorted(int(row.split(",")[3]) for row in rows)

    await phone.page.goto(site.url)
    await phone["solo"].click()
    hundredths = [ms // 10 for ms in times]
    figures = [f"{each / 100:.2f}" for each in (hundredths[0], round(sum(hundredths[1:4]) / 3))]
    await expect(phone["coach"].locator("dd")).to_have_text([*figures, "–"])

    await phone.keys(solve(read_board(await phone.racing()))[0])
    await phone.page.keyboard.press("Space")
    latest = "({ allSolves }) => allSolves().at(-1).time_ms === null"
    await eventually(lambda: phone.module("core/kept/solves.js", latest))


async def test_a_dropped_board_is_a_dnf_that_a_file_carries_and_that_can_be_deleted(site, browse):
    phone = await solo(site, browse)
    for count, leave in enumerate((phone["brand"].tap, lambda: phone.page.goto(site.url)), 1):
        await phone.shows("hint")
        await phone.keys(solve(read_board(await phone.racing()))[0])
        await leave()
        await phone["solo"].tap()
        assert await kept_times(phone) == [None] * count
    await phone["show-times"].tap()
    async with phone.page.expect_download() as download:
        await phone["save-times"].tap()
    saved = (await (await download.value).path()).read_text()

    on_another_size = """localStorage["tilerace:preferences"] = '{"size": "5x5"}'"""
    other = await browse(f"{site.url}?daily", script=on_another_size)
    await other.page.get_by_text("Your times").tap()
    for content, report, count in (
        (saved[:-5].encode(), "cut short", 0),
        (saved.encode("utf-16"), "New solves: 2", 2),
        (saved.encode("utf-8-sig"), "no new solves", 2),
    ):
        file = {"name": "times.json", "mimeType": "application/json", "buffer": content}
        await other["times-file"].set_input_files(file)
        await other.says("loaded", report)
        await expect(other["solves"].locator("li")).to_have_count(count)
    assert await serious_findings(other) == []
    for label in ("Delete", "Sure?"):
        await other["solves"].get_by_role("button", name=label).first.tap()
    await expect(other["solves"].locator("li")).to_have_count(1)
