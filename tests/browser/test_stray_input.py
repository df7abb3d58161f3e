"""A `settling` page keeps the pause that other tests skip. A tap by position lands on whatever is
there, while Playwright's tap on an element waits until that element would take it."""

from playwright.async_api import expect

from tests.support.calendars import EASY
from tests.support.phone import DESKTOP
from tests.support.wire import BOARD, SOLUTION


async def test_a_tap_on_ready_is_held_when_the_host_leaves_and_the_guest_is_told(site, browse):
    host = await site.create()
    phone = await (await browse(f"{site.url}?room={host.code}", settling=True)).join()
    watcher = await site.watch(host)
    await expect(phone.page.locator("[data-settling]")).to_have_count(0)
    async with phone.hurrying():
        await host.do("leave")
        await phone.says("toast", "You are the host now")
        await phone.page.touchscreen.tap(*await phone.centre(phone["go"]))
    await phone["change-role"].tap()
    await watcher.sees_racer(1, sit_out=True)
    assert (watcher.room["phase"], watcher.room["host"]) == ("lobby", 1)


async def test_a_double_tap_confirms_nothing_and_moves_no_button(site, browse):
    host = await site.create(board=BOARD)
    phone = await browse(f"{site.url}?room={host.code}", settling=True, locale="zh-CN")
    await phone.join()
    guest = await site.join(host)
    await host.do("start")
    await guest.sees(phase="racing")
    await host.do("leave")
    await phone.shows("end")
    boxes = [await phone[id].bounding_box() for id in ("end", "give-up")]
    await phone.double_click(phone["end"])
    await phone.says("end", "确定")
    assert [await phone[id].bounding_box() for id in ("end", "give-up")] == boxes
    await phone.twice("give-up")
    await guest.sees_racer(1, status="dnf")
    await phone.shows("leave")
    assert (guest.room["phase"], await phone["end"].bounding_box()) == ("racing", boxes[0])


async def test_a_new_screen_ignores_enter_and_start_stays_put(site, browse):
    wide = {**DESKTOP, "viewport": {"width": 1920, "height": 1080}}
    phone = await browse(site.url, settling=True, **wide)
    await phone["home-name"].fill("Ana")
    async with phone.hurrying():
        await phone.page.keyboard.press("Enter")
        await expect(phone["go"]).to_be_focused()
        await phone.page.keyboard.press("Enter")
    await phone.settings()
    box = await phone["go"].bounding_box()
    await phone["pasted"].fill(BOARD)
    await phone.shows("unchoose")
    assert await phone["go"].bounding_box() == box
    assert (await site.watch(phone)).room["phase"] == "lobby"


async def test_a_form_that_a_slow_device_still_shows_takes_no_second_seat(site, browse):
    host = await site.create("Ana")
    phone = await browse(f"{site.url}?room={host.code}")
    await phone["invited-name"].fill("Bo")
    async with phone.undrawn():
        await phone.page.keyboard.press("Enter")
        await expect(phone["go"]).to_be_attached()  # so the server has let it in
        await phone.page.keyboard.press("Enter")
    await phone["go"].tap()
    await host.until(lambda: any(racer["ready"] for racer in host.room["racers"]))
    assert await phone.page.locator("#seated .name").all_inner_texts() == ["Ana", "Bo"]


async def test_taps_that_go_on_as_the_race_ends_open_nothing(in_race):
    host, phone = await in_race(BOARD, settling=True)
    async with phone.hurrying():
        await phone.keys(SOLUTION)
        await host.sees_racer(1, status="finished")
        await host.do("end")
        await phone.shows("score")
        link = phone.page.get_by_text("Watch the replay")
        await phone.page.touchscreen.tap(*await phone.centre(link))
    await phone["go"].tap()
    await host.sees_racer(1, ready=True)


async def test_solo_counts_no_untouched_board_and_its_size_list_takes_no_arrow(site, browse):
    size = """localStorage["tilerace:preferences"] = '{"size": "4x3"}'"""
    phone = await browse(site.url, settling=True, script=size)
    await phone["solo"].tap()
    await phone.racing()
    await expect(phone["solo-size"]).to_have_value("4x3 full")
    watcher = await site.watch(phone)
    await phone.double_click(phone["new-board"], between=lambda: watcher.sees(race=2))
    await phone.has_board((await watcher.sees(race=2, phase="racing"))["board"])
    await phone["solo-size"].focus()
    await phone.keys("UD")
    await watcher.until(lambda: watcher.racer(0)["steps"])
    await watcher.do("score")
    assert (watcher.room["race"], watcher.all("score")[-1]["racers"]) == (2, [])


async def test_a_tap_outside_or_a_race_closes_the_options_and_the_keypad_moves(site, browse):
    host = await site.create(board=BOARD)
    phone = await (await browse(f"{site.url}?room={host.code}", **DESKTOP)).join()
    await phone["open-options"].click()
    await phone.page.mouse.click(5, 300)
    await expect(phone["options"]).to_be_hidden()
    await phone["open-options"].click()
    await host.do("start")
    await phone.racing()
    for key in ("Numpad4", "Numpad4", "Numpad8"):
        await phone.page.keyboard.press(key)
    await host.sees_racer(1, place=1)


async def test_a_double_click_that_opens_a_screen_selects_none_of_its_text(site, browse):
    host = await site.create(league=EASY, countdown_s=10)
    laptop = await (await browse(f"{site.url}?room={host.code}", settling=True, **DESKTOP)).join()
    play = laptop["day"].get_by_role("button", name="Play today’s board")
    await play.hover()
    await expect(laptop.page.locator("[data-settling]")).to_have_count(0)
    async with laptop.hurrying():
        await play.click()
        await laptop.shows("starting")
        await laptop.page.mouse.click(*await laptop.centre(laptop["goal"]), click_count=2)
    assert await laptop.page.evaluate("getSelection().type") != "Range"
