import re

import pytest
from playwright.async_api import expect

from harness.relay import Relay
from harness.waiting import eventually
from tests.support.wire import BOARD, SOLUTION

FAR = "8 6 7/2 5 4/3 0 1"
WANDER = "DDLUURRDDLUL"


async def agree(site, host, phone, steps):
    await host.sees_racer(1, steps=steps)
    stored = (await site.watch(host)).racer(1)["board"]
    await phone.has_board(stored)
    await expect(phone["steps"]).to_have_text(str(steps))


async def test_a_reload_keeps_board_steps_and_clock(site, in_race):
    host, phone = await in_race(FAR)
    await phone.keys(WANDER)
    await phone.says("clock", re.compile("^[1-9]"))
    before = float(await phone["clock"].text_content())
    await phone.page.reload()
    await phone.racing()
    assert float(await phone["clock"].text_content()) >= before
    await agree(site, host, phone, len(WANDER))


async def test_with_300_ms_of_delay_a_move_shows_in_the_next_frame(site, in_race):
    async with Relay(site.port) as relay:
        host, phone = await in_race(FAR, relay.url)
        relay.delay = 0.3
        shown = await phone.page.evaluate(
            """async () => {
              dispatchEvent(new KeyboardEvent("keydown", { code: "ArrowDown" }));
              await new Promise(requestAnimationFrame);
              return document.getElementById("board").ariaLabel;
            }"""
        )
        assert shown == "Board: 8 6 7/2 0 4/3 5 1"
        for letter in WANDER[1:]:
            await phone.keys(letter)
            await host.do("ready", ready=letter in "UD")  # `room` messages that are behind the page
        await agree(site, host, phone, len(WANDER))


async def test_moves_made_offline_are_sent_on_return(site, in_race):
    async with Relay(site.port) as relay:
        host, phone = await in_race(FAR, relay.url)
        await phone.keys(WANDER[:3])
        relay.refusing = True
        relay.cut()
        await phone.says("toast", "Reconnecting")
        await phone.keys(WANDER[3:])
        await phone.says("steps", str(len(WANDER)))
        relay.refusing = False
        await phone.page.evaluate("dispatchEvent(new Event('online'))")
        await agree(site, host, phone, len(WANDER))
        await expect(phone["toast"]).to_be_empty()


async def test_moves_made_offline_are_sent_after_a_reload(site, in_race):
    async with Relay(site.port) as relay:
        host, phone = await in_race(BOARD, relay.url)
        relay.refusing = True
        relay.cut()
        await phone.keys(SOLUTION)
        await phone.says("banner", "Solved, but not sent yet")
        url = phone.page.url
        await phone.page.goto("about:blank")
        relay.refusing = False
        await phone.page.goto(url)
        await host.sees_racer(1, steps=3, place=1)


async def test_the_server_s_word_corrects_the_page(site, in_race):
    host, phone = await in_race(FAR)
    await phone.module("core/state.js", "({ state }) => state.client.run.board.play('DD')")
    await phone.keys("U")
    await phone.says("toast", "did not count")
    await phone.has_board(FAR)
    await phone.keys("D")
    await agree(site, host, phone, 1)


async def test_a_second_tab_takes_the_seat_and_the_first_stops(site, browse, in_race):
    host, first = await in_race(FAR)
    await first.keys("DD")
    second = await browse(first.page.url, beside=first)
    await first.says("stopped-text", "another tab")
    assert await first.module("core/state.js", "({ state }) => state.client") is None
    await second.racing()
    await second.keys("L")
    await agree(site, host, second, 3)

    await first["as-another"].tap()
    await first.join("Cy")
    await second.page.reload()
    await agree(site, host, second, 3)
    await host.sees_racer(2, name="Cy", connected=True)

    await host.do("end")
    await second["see-results"].tap()
    await second["brand"].tap()
    await host.sees_racer(1, connected=False)
    await first.page.reload()  # which makes Cy's seat the one that was used last
    await first.shows("results")
    await second["return"].tap()
    await expect(second["result-rows"].locator(".own")).to_contain_text("Bo")


@pytest.mark.timings(host_away=1)
async def test_a_lone_host_who_switches_apps_finds_room_and_seat(site, browse):
    async with Relay(site.port) as relay:
        phone = await (await browse(relay.url)).create()
        relay.refusing = True
        relay.cut()
        await eventually(lambda: not site.nodes[0].rooms)
        relay.refusing = False
        await phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        guest = await site.join(phone)
        await guest.sees_racer(0, connected=True)
        await phone.says("action-hint", "0 of 1 ready")


async def test_the_home_page_leads_back_to_a_seat_and_leaving_it_takes_two_taps(site, in_race):
    host, phone = await in_race(FAR)
    assert await phone["brand"].evaluate("(link) => link.inert")
    await phone.page.goto(site.url)
    await phone["return"].tap()
    await phone.twice("give-up")
    await expect(phone.page.locator("#gallery")).to_be_visible()
    await phone.twice("leave")
    await host.sees_racer(1, left=True)
    await expect(phone["return"]).to_be_hidden()


async def test_nothing_on_the_page_outlives_its_room(site, browse):
    phone = await browse(site.url)
    await phone.shows("home")
    count = await phone.page.locator("body *").count()
    await phone.create()
    await phone["add-bot"].wait_for()
    await phone["lock"].wait_for(state="attached")
    await phone["leave"].tap()
    await phone.shows("home")
    await expect(phone.page.locator("body *")).to_have_count(count)


async def test_with_storage_blocked_the_page_races_and_even_resumes(site, in_race):
    blocked = """Object.defineProperty(window, "localStorage", {
      get() { throw new DOMException("", "SecurityError") } })"""
    host, phone = await in_race(BOARD, script=blocked)
    await phone.keys(SOLUTION[0])
    await host.sees_racer(1, steps=1)
    await phone.page.reload()
    await phone.racing()
    await phone.keys(SOLUTION[1:])
    await phone.says("banner", "You won!")


async def test_a_lost_welcome_lists_nobody_twice_and_leaving_offline_keeps_the_seat(site, browse):
    async with Relay(site.port) as relay:
        host = await site.create(board=BOARD)
        phone = await browse(f"{relay.url}?room={host.code}")
        await phone.shows("invited")
        relay.down = lambda data: b"" if b'"welcome"' in data or b'"racers"' in data else data
        await phone["invited-name"].fill("Bo")
        await phone["invited-name"].press("Enter")
        await host.sees_racer(1, name="Bo")
        relay.down = lambda data: data
        relay.cut()
        await phone.shows("room")

        await host.do("start")
        await phone.racing()
        relay.refusing = True
        relay.cut()
        await phone.twice("leave")
        await phone.says("toast", "you have not left")
        relay.refusing = False
        await phone["return"].tap()
        await phone.racing()
        await host.sees_racer(1, name="Bo", connected=True)
        assert len(host.room["racers"]) == 2


@pytest.mark.timings(seat_away=100)
async def test_whoever_comes_back_has_their_score_or_is_told_of_their_removal(site, in_race):
    host, phone = await in_race(BOARD)
    url = phone.page.url
    await phone.keys(SOLUTION)
    await host.sees_racer(1, place=1)
    await host.do("end")
    await phone.page.goto("about:blank")
    await host.until(lambda: not host.racer(1) or host.racer(1)["left"])
    await phone.page.goto(url)
    await expect(phone["score"].locator(".own")).to_have_text("Bo1–––")

    await host.do("start")
    await phone.racing()
    await phone.page.goto("about:blank")
    await host.do("kick", seat=1)
    await phone.page.goto(url)
    await phone.says("invited-problem", "The host removed you")


async def test_solo_stays_solo_when_its_room_is_gone(site, browse):
    phone = await browse(f"{site.url}?room=ZZZZZZ")
    await phone.says("home-problem", "no such room")
    seat = {"room": "ZZZZZZ", "token": "x" * 32, "solo": True}
    await phone.page.evaluate("(seat) => history.replaceState(seat, '', '?room=ZZZZZZ')", seat)

    async def once_in_a_room(route):
        await eventually(lambda: re.search("room=(?!ZZZZZZ)", phone.page.url))
        await route.continue_()

    await phone.page.route("**/words/en.js", once_in_a_room)  # the words are slower than the socket
    await phone.page.reload()
    await phone.racing()
    await phone.shows("new-board")
