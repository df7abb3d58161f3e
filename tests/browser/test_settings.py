from playwright.async_api import expect

from tests.support.wire import BOARD


async def test_the_host_s_settings_reach_the_room_and_a_bad_board_holds_the_start(site, browse):
    phone = await (await browse(site.url, locale="zh-CN")).create()
    guest = await site.join(phone)
    await phone.settings()
    await phone["rows"].select_option("2")
    await phone["pasted"].fill("1 2 3\n4 5 9\n7 8 0")
    await phone["time-limit"].select_option("120")
    await phone["countdown"].select_option("0")
    await phone["corner"].check()
    await phone["even"].check()
    await phone["max-racers"].fill("5")
    await phone["summary"].tap()
    await phone["go"].tap()
    await expect(phone["pasted"]).to_be_focused()
    await phone.says("board-problem", "多出：9。缺少：6。")
    await expect(phone["board-problem"]).to_be_in_viewport(ratio=1)
    expected = {
        "size": "4x2",
        "blank": "corner",
        "time_limit_s": 120,
        "max_racers": 5,
        "even": True,
    }
    await guest.until(lambda: expected.items() <= guest.room["settings"].items())
    assert guest.room["phase"] == "lobby"
    await phone["pasted"].fill(" 1  2  3\n    4  5\n 7  8  6")
    await phone["go"].tap()
    assert await phone.racing() == BOARD


async def test_the_form_shows_the_truth_while_typing_and_after_a_reload(site, browse):
    phone = await (await browse(site.url)).create()
    await phone.settings()
    await phone["max-racers"].fill("0")
    await phone.says("max-racers-problem", "from 1 to 100")
    await phone["pasted"].fill(BOARD)
    await phone["go"].tap()
    await expect(phone["max-racers"]).to_be_focused()
    await phone.page.reload()
    await expect(phone["pasted"]).to_have_value(BOARD)
    await expect(phone["corner"]).to_be_disabled()
    await phone.says("summary", "a chosen board")
    await phone.settings()
    await phone["unchoose"].tap()
    await expect(phone["pasted"]).to_have_value("")
    await expect(phone["summary"]).to_have_text("One race on 3×3")
    await phone["pasted"].fill(BOARD)
    await phone["sizes"].get_by_text("5×5").tap()
    await phone.says("toast", "board was taken out")


async def test_a_guest_sees_the_room_s_size_and_next_race_without_scrolling(site, browse):
    host = await site.create(max_racers=4, size="5x5")
    await site.join(host)
    phone = await (await browse(f"{site.url}?room={host.code}")).join()
    await host.do("start")
    await host.sees(phase="racing")
    await host.do("end")
    await phone.shows("results")
    await phone.says("seated-title", "3 of 4")
    await expect(phone["seated"].locator("li")).to_have_count(3)
    await phone.says("summary", "5×5")
    await expect(phone["summary"]).to_be_in_viewport(ratio=1)


async def test_a_seed_that_takes_a_pasted_board_s_place_says_so(site, browse):
    phone = await (await browse(site.url)).create()
    await phone.settings()
    await phone["pasted"].fill(BOARD)
    await phone["seed"].fill("abc")
    await phone.says("toast", "The seed takes the place of the pasted board.")
