"""A race that a beginner can finish: an easy board, the goal, hints, and time after the end."""

import re

from playwright.async_api import expect

from tests.support.phone import serious_findings
from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board, solve


async def test_a_first_easy_race_is_finished_in_chinese_by_tapping_what_the_screen_marks(
    site, browse
):
    teacher = await (await browse(site.url)).create()
    child = await (await browse(f"{site.url}?room={teacher.code}", locale="zh-CN")).join("小明")
    await teacher.settings()
    await teacher["sizes"].get_by_text("3×3").tap()
    await teacher["shuffles"].get_by_text("Easy").tap()
    await teacher["hints"].check()
    await teacher["countdown"].select_option("0")
    await child.says("summary", "3×3，简单难度、可用提示")
    await teacher["go"].tap()
    shortest = len(solve(read_board(await child.racing())))
    for shown in (child["coach"].get_by_role("img"), child["how-to-move"], child["hint"]):
        await expect(shown).to_be_in_viewport(ratio=1)
    await child["hint"].tap()
    await child.says("taps", "依次点")
    assert await serious_findings(child) == []
    await child.follow_hints()
    await teacher.twice("end")
    await child.says("verdict", "你赢了！（有提示）")
    await expect(child["result-rows"].locator(".own")).to_contain_text(f"{shortest} 步")
    await teacher.says("result-rows", "helped")


async def test_the_goal_stands_under_the_board_until_that_size_is_solved(in_race):
    host, phone = await in_race(BOARD)
    await phone.shows("how-to-move")
    await expect(phone["hint"]).to_be_hidden()
    await phone.keys(SOLUTION)
    await host.sees_racer(1, status="finished")
    for board, shown in ((BOARD, False), ("1 2/0 3", True)):
        await host.do("end")
        await phone.shows("room")
        await host.do("settings", settings={"board": board})
        await host.do("start")
        assert await phone.racing() == board
        await expect(phone["coach"]).to_be_visible(visible=shown)


async def test_a_board_is_finished_off_the_clock_through_a_reload_and_no_result_changes(in_race):
    host, phone = await in_race(BOARD)
    await phone.keys("L")
    await host.sees_racer(1, steps=1)
    await host.do("end")
    await phone.says("banner", "The host ended the race. You can still finish your board.")
    assert await serious_findings(phone) == []
    await phone.keys("L")
    await phone.page.reload()
    await phone.has_board("1 2 3/4 5 0/7 8 6")
    await phone["see-results"].tap()
    await phone["finish-board"].tap()
    await phone["hint"].tap()
    await phone.follow_hints()
    await phone.says("banner", "The results stay as they were")
    await phone["see-results"].tap()
    await expect(phone["result-rows"].locator(".own")).to_contain_text("Unfinished 1 step")
    await expect(phone["finish-board"]).to_be_hidden()
    await host.settle()
    assert (host.racer(1)["status"], host.racer(1)["steps"]) == ("dnf", 1)


async def test_the_next_race_takes_over_from_a_board_off_the_clock(in_race):
    host, phone = await in_race(BOARD)
    await host.do("end")
    await phone["finish-board"].tap()
    await phone["hint"].tap()
    await host.do("settings", settings={"board": "1 2/0 3"})
    await host.do("start")
    await phone.has_board("1 2/0 3")
    await expect(phone.page.locator("#off-clock:visible, [data-arrow]")).to_have_count(0)
    await phone.keys("L")
    await host.sees_racer(1, status="finished", helped=False)


async def test_an_easy_solo_board_sets_no_best_and_its_time_leads_to_its_replay(site, browse):
    phone = await browse(site.url)
    await phone["solo"].tap()
    await phone.racing()
    await phone["solo-size"].select_option("4x4 easy")
    await expect(phone.page.locator("#board:not(.covered) .tile")).to_have_count(15)
    await phone.keys(solve(read_board(await phone.racing())))
    await phone.says("remark", "set no best or average")
    await phone["new-board"].tap()
    await phone["show-times"].tap()
    await phone.says("solves", "Easy")
    await expect(phone["times-summary"].locator("dd")).to_have_text(["–"] * 3)
    await phone["solves"].get_by_role("link").tap()
    await phone.says("replay-heading", "easy 4×4")
    await expect(phone["times"]).to_be_hidden()


async def test_each_of_two_racers_is_told_of_an_even_start_from_the_first_race_on(site, browse):
    host = await site.create(even=True, board=BOARD)
    await host.do("sit_out", sit_out=True)
    fast, slow = [
        await (await browse(f"{site.url}?room={host.code}")).join(name) for name in ("Ana", "Bo")
    ]
    await slow.says("summary", "this race sets the waits")
    await slow.says("seated-title", "Racers (2)")
    await host.do("start")
    await slow.says("call", "This race sets the waits")
    await fast.racing()
    await fast.keys(SOLUTION)
    await slow.says("clock", re.compile(r"^[6-9]|\d\d\."))  # which makes for a wait of over 4 s
    await slow.keys(SOLUTION)
    await host.sees(phase="finished")
    await host.do("settings", settings={"board": BOARD})
    await host.do("start")
    await fast.says("start-note", "Bo has a head start")
    await slow.says("call", "Your head start")
    await slow.twice("give-up")
    await fast.racing()
    await fast.keys(SOLUTION)
    await host.sees_racer(1, status="finished")
