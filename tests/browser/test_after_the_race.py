import json
import re

import pytest
from playwright.async_api import expect

from harness.proxy import caddy
from harness.waiting import eventually
from tests.support.phone import DESKTOP, serious_findings
from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board, solve

SUB_PATH = """{
	auto_https disable_redirects
	skip_install_trust
	default_bind 127.0.0.1
}
https://tilerace.test:{$PORT} {
	tls internal
	handle_path /puzzle* {
		reverse_proxy 127.0.0.1:{$NODE_PORT}
	}
	respond 404
}
"""
REMEMBER_BOARDS = """window.painted = new Map();
  const pen = CanvasRenderingContext2D.prototype, { clearRect, fillText } = pen;
  pen.clearRect = function (x, y, side, ...rest) {
    if (this.side !== side) painted.set(this.canvas, new Map());
    Object.assign(this, { side, cell: y * 10000 + x });
    painted.get(this.canvas).set(this.cell, "0");
    clearRect.call(this, x, y, side, ...rest);
  };
  pen.fillText = function (text, ...rest) {
    painted.get(this.canvas).set(this.cell, text);
    fillText.call(this, text, ...rest);
  };"""


async def replay_boards(phone):
    """What is painted on the replay's canvases."""
    await phone.page.evaluate("new Promise(requestAnimationFrame)")
    return (
        await phone["replay-boards"]
        .locator("canvas")
        .evaluate_all(
            """(canvases) => canvases.map((canvas) => [...painted.get(canvas)]
             .sort(([a], [b]) => a - b).map((cell) => cell[1]).join(" "))"""
        )
    )


@pytest.mark.full
@pytest.mark.animated
async def test_race_replay_and_ghost_at_a_sub_path_behind_tls(site, browse, tmp_path):
    (tmp_path / "Caddyfile").write_text(SUB_PATH)
    with caddy(tmp_path, tmp_path / "Caddyfile", NODE_PORT=site.port) as proxy:
        await eventually(lambda: "certificate obtained" in proxy.output)
        url, device = f"https://tilerace.test:{proxy.port}/puzzle/", {"ignore_https_errors": True}
        ana = await (await browse(url.rstrip("/"), **device)).create("Ana")
        await expect(ana["link"]).to_have_value(f"{url}?room={ana.code}")
        await ana["qr"].evaluate("(image) => image.decode()")
        bo = await (await browse(await ana["link"].input_value(), **device)).join("Bo")
        await ana.settings()
        await ana["pasted"].fill(BOARD)
        await ana["go"].tap()
        await bo.racing()
        await bo.keys("L")
        await ana.racing()
        await ana.keys("UD" + SOLUTION)
        await bo.twice("give-up")
        await ana.says("par", "3 steps")
        link = await ana.page.get_by_text("Watch the replay").evaluate("(link) => link.href")
        assert link.startswith(f"{url}?replay=")

        cy = await browse(link, script=REMEMBER_BOARDS, **device)
        await cy["scrub"].press("Home")
        assert await replay_boards(cy) == ["1 2 3 0 4 5 7 8 6"] * 2
        await cy["scrub"].press("End")
        assert await replay_boards(cy) == ["1 2 3 4 5 6 7 8 0", "1 2 3 4 0 5 7 8 6"]

        await cy.page.get_by_text("Race this board").tap()
        await cy["challenge"].get_by_role("textbox").fill("Cy")
        await cy.page.keyboard.press("Enter")
        assert await cy.racing() == BOARD
        ghost = cy["standings"].locator("li.finished")
        await expect(ghost).to_have_text(re.compile("Ana.*ghost"))
        await cy.page.reload()
        await expect(ghost).to_be_visible()
        await cy.keys(SOLUTION)
        await cy.says("verdict", "You came 2nd")
        await expect(cy["result-rows"].locator(".name")).to_have_text(
            ["Ana ghost", "Cy", "Bo ghost"]
        )


async def test_a_replay_steps_plots_copies_and_downloads(site, browse, record):
    phone = await browse(
        f"{site.url}?replay={record}",
        permissions=["clipboard-read", "clipboard-write"],
        **DESKTOP,
    )
    steps = phone["replay-boards"].locator(".figure")
    for button, expected in (("on", ["0", "1"]), ("on", ["2", "1"]), ("back", ["0", "1"])):
        await phone.page.get_by_label(f"One step {button}").click()
        await expect(steps).to_have_text(expected)
    await phone["replay-heading"].click()  # so that no control has the focus
    await phone.page.keyboard.press("ArrowRight")
    await expect(steps).to_have_text(["2", "1"])
    await expect(phone["plot"].locator("polyline")).to_have_count(2)
    await expect(phone["plot"].locator(".band")).to_have_count(2)
    await phone.page.get_by_label("Speed").select_option("8")
    await phone.page.get_by_role("button", name="Play", exact=True).click()
    await expect(steps.last).to_have_text("DNF")

    await phone["watch-par"].click()
    await phone.says("replay-boards", "Par")
    await phone.page.keyboard.press("End")
    await expect(phone["replay-boards"].locator("li.finished .name")).to_have_text("Par")

    for fold in ("Solutions", "Link and downloads"):
        await phone.page.get_by_text(fold).click()
    await phone.says("solutions", "3 steps · optimal")
    for label, text in (("Ana", "L2U"), ("Par", "L2U"), ("Board", BOARD)):
        await phone.page.get_by_label(f"Copy: {label}").click()
        assert await phone.page.evaluate("navigator.clipboard.readText()") == text
    async with phone.page.expect_download() as download:
        await phone.page.get_by_text("Record (JSON)").click()
    saved = await (await download.value).path()
    assert json.loads(saved.read_text())["id"] == record
    assert await serious_findings(phone) == []


async def test_a_challenge_link_shows_neither_board_nor_solutions_first(site, browse, record):
    phone = await browse(f"{site.url}?challenge={record}", locale="zh-CN")
    await phone.says("challenge", "Ana 完成了这局")
    await expect(phone.page.locator("canvas:visible, .tile:visible, .solution")).to_have_count(0)
    assert await serious_findings(phone) == []
    name = phone["challenge"].get_by_role("textbox")
    await expect(name).to_be_focused()
    await name.press("Enter")
    await phone.says("challenge", "请输入")
    await name.fill("Cy")
    await phone["language"].tap()
    await phone.says("challenge", "Can you beat that?")
    await expect(name).to_have_value("Cy")
    await phone["with-friends"].tap()
    await phone.shows("room")
    await phone.page.reload()
    await phone.says("summary", "a challenge’s ghosts")
    friend = await site.join(phone)
    assert friend.room["phase"] == "lobby"
    await phone["go"].tap()
    await friend.sees(phase="countdown", challenge=record)


async def test_a_challenge_link_in_a_new_tab_is_raced_in_the_hosts_room(site, browse, record):
    host = await (await browse(site.url)).create("Di")
    guest = await site.join(host)
    await host.says("seated", "Guest")
    tab = await browse(f"{site.url}?challenge={record}", beside=host)
    await tab.page.get_by_text(f"Race it in room {host.code}").tap()
    await tab.says("summary", "a challenge’s ghosts")
    await guest.until(lambda: guest.room["settings"]["challenge"] == record)
    assert [racer["name"] for racer in guest.room["racers"]] == ["Di", "Guest"]


async def test_a_guest_s_new_tab_offers_to_send_the_challenge_to_the_host(site, browse, record):
    host = await site.create()
    guest = await (await browse(f"{site.url}?room={host.code}")).join()
    tab = await browse(f"{site.url}?challenge={record}", beside=guest)
    await tab.says("challenge-room", "Send it to the host")


async def test_a_shared_challenge_has_the_senders_time_and_marks_bots(site, browse):
    bot = await site.create("Maple", bot=True, board=BOARD)
    phone = await (await browse(f"{site.url}?room={bot.code}")).join()
    await bot.do("start")
    await phone.racing()
    await bot.sees(phase="racing")
    await bot.move(SOLUTION)
    await bot.sees_racer(place=1)
    await phone.keys(SOLUTION)
    await phone.says("gap", "behind Maple (bot)")
    assert await serious_findings(phone) == []
    time = await phone["result-rows"].locator(".own b").inner_text()
    await phone.page.get_by_text("Challenge a friend").tap()
    link = await phone["offers"].get_by_role("textbox").input_value()
    assert link.endswith("&by=1")
    await phone.page.goto(link)
    await phone.says("dare", re.compile(rf"{time}\ssBo solved.*Maple \(bot\)"))


async def test_the_code_field_takes_a_replay_link_and_one_that_is_gone_says_so(site, browse):
    phone = await browse(site.url)
    await phone["code"].fill("https://example.org/?replay=gone")
    await phone["code"].press("Enter")
    await phone.says("replay", "no such race")


async def test_parts_that_failed_to_load_come_once_the_race_is_over(site, browse):
    host = await site.create(board=BOARD)
    phone = await (await browse(f"{site.url}?room={host.code}")).join()
    await phone.page.route("**/after/places.js", lambda route: route.abort(), times=1)
    await host.do("start")
    await phone.racing()
    await host.sees(phase="racing")
    await host.move("L")
    await host.do("end")
    await phone.shows("score")


async def test_a_part_that_fails_just_after_a_reload_is_tried_again(in_race):
    host, phone = await in_race(BOARD)
    await host.move("L")
    await host.do("end")
    await phone.page.route("**/after/results.js", lambda route: route.abort(), times=1)
    await phone.page.reload()
    await phone.page.evaluate("window.notReloaded = true")
    await phone.shows("score")
    assert await phone.page.evaluate("window.notReloaded")


async def test_a_look_at_the_replay_keeps_the_seat_and_the_next_race_calls_back(in_race):
    host, phone = await in_race(BOARD)
    await host.move(SOLUTION)
    await host.do("end")
    await expect(phone["score"].locator("tbody tr")).to_have_text(["Host1–––", "Bo0–––"])
    await phone.page.get_by_text("Running score").tap()
    await phone.page.get_by_text("Past races").tap()
    await phone.says("after", "3×3 · chosen")
    await phone.page.get_by_role("link", name="Race 1").tap()
    await phone["scrub"].press("End")
    await phone.page.go_back()
    await phone.page.get_by_role("link", name="Race 1").tap()
    await expect(phone["scrub"]).to_have_value("0")
    await phone.page.reload()
    await expect(phone.page.get_by_text("Back to the room")).to_be_visible()
    await host.do("start")
    await phone.racing()
    assert phone.code == host.code


async def test_the_score_shows_after_a_look_at_the_home_page_and_to_a_watcher(in_race):
    host, phone = await in_race(BOARD)
    await host.move(SOLUTION)
    await host.do("end")
    await phone.shows("score")
    await phone["brand"].tap()
    await phone["return"].tap()
    await phone.shows("score")
    await phone["change-role"].tap()
    await phone.says("go", "Join the race")
    await phone.shows("score")
    await phone["go"].tap()
    await phone.join()
    await expect(phone["score"].locator(".own")).to_have_text("Bo0–––")


async def test_the_score_stays_after_a_race_that_left_no_record(in_race):
    host, phone = await in_race(BOARD)
    await host.move("L")
    await host.do("end")
    await host.do("leave")
    await phone.says("go", "Race again")
    await phone["go"].tap()
    await phone.twice("end")
    await phone.shows("score")
    await expect(phone.page.get_by_text("Watch the replay")).to_be_hidden()


async def test_a_run_of_wins_is_tagged_on_its_size_and_brings_the_offer_of_an_even_start(
    site, browse
):
    host = await (await browse(site.url)).create("Ana")
    guest = await site.join(host, "Bo")
    ask = "({ state }, message) => state.client.ask(message)"

    async def race(number, size):
        settings = {"size": size, "countdown_s": 0}
        await host.module("core/state.js", ask, {"type": "settings", "settings": settings})
        await host["go"].tap()
        await guest.until(lambda: guest.room["race"] == number and guest.racer()["board"])
        await host.keys(solve(read_board(await host.racing())))
        await guest.sees_racer(0, place=1)
        await guest.move(solve(read_board(guest.room["board"]))[0])
        await guest.do("give_up", race=number)
        await host.module("core/state.js", "({ state }) => { state.client.run.movedAt = null }")
        await host.says("verdict", "You won!")

    await race(1, "2x3")
    await host.says("new-best", "Your fastest yet")
    for number in (2, 3):
        await race(number, "3x2")
    await host["offer-even"].tap()
    await guest.until(lambda: guest.room["settings"]["even"])

    tags = host["result-rows"].locator(".own .tags")
    await expect(tags).to_have_text("2 wins")
    await host.page.get_by_text("Running score").tap()
    await host["score"].get_by_role("button", name="2×3").tap()
    await host.says("score", "Running score · 2×3")
    await expect(tags).to_have_text("2 wins")


async def test_one_who_loses_to_a_ghost_sees_the_replay_with_its_moves_and_can_pass_it_on(
    site, browse, record
):
    phone = await browse(f"{site.url}?challenge={record}")
    await phone["challenge"].get_by_role("textbox").fill("Cy")
    await phone.page.keyboard.press("Enter")
    await phone.racing()
    await phone.says("call", "Ana (ghost) finished")
    await phone.keys(SOLUTION)
    await phone.page.get_by_text("Watch the replay").tap()
    badges = phone["replay-boards"].locator(".badge")
    await expect(badges).to_have_count(3)
    colours = "(badges) => badges.map(({ style }) => style.getPropertyValue('--colour'))"
    assert len(set(await badges.evaluate_all(colours))) == 3
    await expect(phone["solutions"].get_by_label("Ana (ghost)", exact=True)).to_have_value("L2U")

    friend = await browse(phone.page.url.replace("replay=", "challenge="))
    await friend.says("dare", "Ana solved this")
    await friend["challenge"].get_by_role("textbox").fill("Di")
    await friend.page.keyboard.press("Enter")
    await friend.racing()
    await friend.says("call", "Cy (ghost) finished")
    await friend.keys(SOLUTION)
    await friend.says("verdict", "You came 3rd")
