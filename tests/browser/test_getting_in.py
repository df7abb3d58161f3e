import re

import pytest
from playwright.async_api import expect

from harness.relay import Relay
from tests.support.phone import DESKTOP
from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board, solve

# As under iCloud Private Relay, a second websocket never opens. The wait for it is cut short.
ONE_SOCKET = """{
  const Real = WebSocket, later = setTimeout;
  let open;
  WebSocket = Object.assign(function (url) {
    return open?.readyState <= Real.OPEN ? { close() {} } : (open = new Real(url));
  }, { OPEN: Real.OPEN });
  setTimeout = (action, ms, ...rest) => later(action, ms === 8000 ? 300 : ms, ...rest);
}"""


@pytest.mark.animated
async def test_two_browsers_race_to_the_end_and_again(site, browse):
    ana = await (await browse(site.url, **DESKTOP)).create("Ana")
    await ana.settings()
    await ana.page.get_by_role("button", name="3×3").click()
    bo = await (await browse(await ana["link"].input_value())).join("Bo")
    await bo["go"].tap()
    await ana.says("action-hint", "1 of 1 ready")
    await ana["go"].click()
    await bo.says("announcer", re.compile("[123]"))
    board = await ana.racing()
    assert await bo.racing() == board

    moves = solve(read_board(board))
    await bo.keys(moves[:2])
    await expect(ana["standings"].locator("li", has_text="Bo").locator(".figure")).to_have_text("2")
    await bo.keys(moves[2:])
    await bo.says("banner", "You won!")
    await ana.keys(moves)
    await ana.says("verdict", "You came 2nd")
    await ana.says("announcer", "You came 2nd")
    for phone in (ana, bo):
        await expect(phone["result-rows"].locator("li")).to_have_text(
            [re.compile(rf"{who} +\d+\.\d\d {len(moves)} steps") for who in ("1Bo", "2Ana")]
        )
    await bo["go"].tap()
    await ana.says("action-hint", "1 of 1 ready")
    await ana["go"].click()
    await bo.says("count", re.compile("[123]"))


async def test_no_socket_opens_before_a_room_and_the_first_load_is_small_and_local(site, browse):
    host = await site.create()
    phone = await browse(f"{site.url}?room={host.code}", locale="zh-CN")
    await phone.says("invited-lead", "Host 邀请你来比赛")
    loads = await phone.page.evaluate(
        """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
             .map((entry) => [entry.name, entry.encodedBodySize])"""
    )
    assert all(url.startswith(site.url) for url, _ in loads)
    preloaded = await phone.page.locator("[rel=modulepreload]").evaluate_all(
        "(links) => links.map((link) => link.href)"
    )
    assert {url for url, _ in loads if url.endswith(".js")} == {
        *preloaded,
        preloaded[0].replace("main.js", "words/zh.js"),
    }
    assert not [url for url in preloaded if "/replay/" in url]
    assert 10_000 < sum(size for _, size in loads) <= 50_000
    assert "tilerace_sockets 1.0" in (await site.get("metrics")).body.decode()  # the host's


async def test_a_code_and_then_a_name_lead_to_that_room_and_the_name_is_kept(site, browse):
    host = await site.create()
    phone = await browse(site.url)
    await phone["code"].fill(f"Race me! (https://example.org/p/?room={host.code})。")
    await phone.create("华容道")
    await host.sees_racer(1, name="华容道")
    await phone["leave"].tap()
    await host.until(lambda: len(host.all("room")) > 1 and not host.racer(1))
    await phone.page.reload()
    await expect(phone["home-name"]).to_have_value("华容道")


async def test_a_full_room_says_so_at_once_and_a_watcher_keeps_watching(site, browse):
    host = await site.create(max_racers=1)
    phone = await browse(f"{site.url}?room={host.code}，快来")
    await phone.says("invited-problem", "This room is full")
    await expect(phone["invited-name"]).to_be_hidden()
    await phone.shows("own-race")
    await phone["just-watch"].tap()
    await phone["go"].tap()
    await phone.says("toast", "This room is full")
    await host.do("settings", settings={"max_racers": 2})
    await host.do("start")
    await phone["take-seat"].tap()
    await phone["invited-name"].fill("\ufe0f")
    await phone["invited-name"].press("Enter")
    await phone.says("invited-problem", "Type a name")
    await phone.join()
    await phone.says("watch-note", "in the next race")


async def test_an_invitation_follows_a_room_that_fills_and_then_has_space(site, browse):
    host = await site.create("Ana", max_racers=2, size="5x5")
    phone = await browse(f"{site.url}?room={host.code}")
    await phone.says("invited", re.compile(r"Ana invites you to race\s+5×5.*Ana is in", re.S))
    await phone.page.route("**/api/rooms/*", lambda route: route.abort())
    await phone["invited-name"].fill("Cy")
    await site.join(host, "Bo")
    await phone["invited-name"].press("Enter")
    await phone.page.unroute("**/api/rooms/*")
    await phone.says("invited-problem", "This room is full")
    await expect(phone["invited-lead"]).to_have_text(f"Room {host.code}")
    await host.do("settings", settings={"max_racers": 3})
    await phone.says("invited", re.compile("Ana invites you.*Ana and Bo are in", re.S))
    await expect(phone["invited-problem"]).to_be_empty()


async def test_with_one_websocket_to_a_site_the_racer_s_own_works_and_a_bot_says_why_not(
    site, browse
):
    phone = await browse(site.url, script=ONE_SOCKET)
    await phone["solo"].tap()
    await phone["race-bot"].tap()
    await phone["speeds"].get_by_text("Expert").tap()
    await phone.shows("room")
    await phone.says("toast", "The bot cannot connect")
    await phone["go"].tap()
    await phone.shows("race")


async def test_the_home_page_leads_to_your_times(site, browse):
    phone = await browse(site.url)
    await phone["solo"].tap()
    await phone.keys(solve(read_board(await phone.racing())))
    await phone.shows("solo-after")
    await phone["brand"].tap()
    await phone["open-times"].tap()
    await expect(phone["solves"].locator("li")).to_have_count(1)


async def test_a_dead_link_and_wrong_codes_lead_home_with_the_error(site, browse):
    phone = await browse(f"{site.url}ANF7R")
    await phone.says("home-problem", "no such room")
    await phone.page.goto(f"{site.url}/?room=ZZZZZZ")
    await phone.says("home-problem", "no such room")
    await expect(phone["code"]).to_be_in_viewport(ratio=1)
    await expect(phone["code"]).to_have_value("ZZZZZZ")
    for code, error in (("ABC", "six letters"), ("YYYYYY", "no such room"), ("AB", "six letters")):
        await phone["code"].fill(code)
        await phone["code"].press("Enter")
        await phone.says("home-problem", error)
        await expect(phone["code"]).to_have_value(code)


@pytest.mark.parametrize(
    ("header", "passed_as", "cause"),
    [
        (b"Host: 127.0.0.1", b"Host: tilerace.test", "the Host header"),
        (b"Upgrade: websocket", b"X-Dropped: upgrade", "Upgrade"),
    ],
)
async def test_a_broken_proxy_is_named(site, browse, header, passed_as, cause):
    async with Relay(site.port) as proxy:
        proxy.up = lambda data: data.replace(header, passed_as)
        phone = await browse(proxy.url)
        await phone["solo"].tap()
        await phone.says("waiting-help", cause)
        proxy.refusing = True
        await phone.says("waiting-text", "The server does not answer")


async def test_enter_while_composing_pinyin_does_not_submit(site, browse):
    phone = await browse(site.url)
    await phone["home-name"].fill("hua")
    session = await phone.page.context.new_cdp_session(phone.page)
    enter = {"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229}
    await session.send("Input.dispatchKeyEvent", enter)
    assert (
        await phone.module("core/state.js", "({ state }) => state.entry ?? state.entering") is None
    )
    await session.send("Input.dispatchKeyEvent", {**enter, "windowsVirtualKeyCode": 13})
    await phone.shows("room")


async def test_on_localhost_the_page_says_how_to_let_friends_in(site, browse):
    phone = await (await browse(site.url)).create()
    await phone.says("local-only", "--host 0.0.0.0")
    await expect(phone["local-only"]).to_be_visible()
    await expect(phone["qr"]).to_be_hidden()


@pytest.mark.config(public_url="https://example.org/puzzle/")
async def test_on_localhost_the_invitation_uses_the_public_address(site, browse):
    phone = await (await browse(site.url)).create()
    await expect(phone["link"]).to_have_value(f"https://example.org/puzzle/?room={phone.code}")
    await expect(phone["qr"]).to_have_attribute("src", re.compile("example.org"))
    await phone["invite"].tap()
    await phone.shows("qr")
    await phone["qr"].evaluate("(image) => image.decode()")


async def test_copy_on_plain_http_copies_or_says_that_it_did_not(site, browse):
    phone = await (await browse(f"http://tilerace.test:{site.port}/")).create()
    assert not await phone.page.evaluate("isSecureContext")
    await phone["invite"].tap()
    await phone.says("toast", "Copied")
    await phone.settings()
    await phone["seed"].press("Control+v")
    await expect(phone["seed"]).to_have_value(phone.page.url)
    await phone.page.evaluate("() => { document.execCommand = () => false }")
    await phone["invite"].tap()
    await phone.says("toast", "Copy it manually")


async def test_a_racer_can_watch_instead_and_come_back(site, browse):
    host = await site.create(board=BOARD)
    phone = await (await browse(f"{site.url}?room={host.code}")).join()
    await phone["change-role"].tap()
    await phone.says("go", "Join the race")
    await host.until(lambda: len(host.all("room")) > 1 and not host.racer(1))
    await host.do("start")
    await phone.page.reload()
    await expect(phone.page.locator("#gallery li")).to_have_count(1)
    await host.move(SOLUTION)
    await phone.says("verdict", "Host wins")
    await phone["go"].tap()
    await phone.join()
    await host.sees_racer(1, name="Bo", connected=True)


@pytest.mark.timings(host_away=100)
async def test_when_the_host_drops_another_can_start_and_ten_taps_make_one_race(site, browse):
    host = await site.create(countdown_s=30)
    phone = await (await browse(f"{site.url}?room={host.code}")).join()
    await host.close()
    await phone.says("go", "Start the race")
    await phone["go"].evaluate("(button) => { for (let n = 0; n < 10; n++) button.click() }")
    await phone.shows("race")
    assert (await site.watch(host)).room["race"] == 1
    await expect(phone["toast"]).to_be_empty()


async def test_a_setting_that_one_room_never_answered_does_not_hold_the_next_room(site, browse):
    async with Relay(site.port) as relay:
        phone = await (await browse(relay.url)).create()
        await phone.settings()
        relay.mute()
        await phone.page.get_by_role("button", name="3×3").tap()
        await phone["leave"].tap()
        await phone.create()
        await phone["go"].tap()
        await phone.shows("race")
