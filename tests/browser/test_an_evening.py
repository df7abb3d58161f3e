import re

import pytest
from playwright.async_api import expect

from harness.relay import Relay
from harness.waiting import eventually
from tests.support.deployment import NODE
from tests.support.forked import ForkedServer
from tests.support.phone import DESKTOP, serious_findings
from tests.support.wire import BOARD, SOLUTION


async def has_points(phone, **points):
    rows = phone["point-rows"]
    await expect(rows.locator("bdi")).to_have_text(list(points))
    await expect(rows.locator(".points")).to_have_text([str(each) for each in points.values()])


async def play_round(host, finishers):
    """Scripted racers finish in this order, and the host ends the race for any others."""
    race = host.room["race"] + 1
    await host.do("settings", settings={"board": BOARD})
    await host.do("start")
    for wire in finishers:
        await wire.sees(phase="racing", race=race)
        await wire.move(SOLUTION)
        await wire.sees_racer(status="finished")
    await host.ask("end")
    await host.sees(phase="finished", race=race)


async def test_a_match_with_a_host_who_sits_out_a_far_racer_and_a_restart_has_one_champion(
    tmp_path, redis, browse, monkeypatch
):
    # On a busy machine the far browser may need longer than the usual 2 s to come back.
    monkeypatch.setenv("QUICK_NODE_PLACES_HELD", "8000")
    with ForkedServer(tmp_path, "--redis", redis.url, command=NODE) as server:
        async with Relay(server.port) as relay:
            host = await (await browse(server.url, **DESKTOP)).create("Hal")
            near = await (await browse(f"{server.url}?room={host.code}")).join("Nia")
            far = await browse(f"{relay.url}?room={host.code}")
            await far.shows("invited")
            relay.delay = 0.15
            await far.join("Fay")
            await far.says("lag", re.compile(r"Your lag is ([3-9]\d\d|\d{4}) ms. The start makes"))
            await host["change-role"].click()
            await near.says("seated", "watching")
            await host.settings()
            await host["rounds"].get_by_role("button", name="3").click()

            async def start(number):
                await host["pasted"].fill(BOARD)
                await host.says("go", f"Start round {number}")
                await host["go"].click()
                await near.racing()
                await far.racing()
                await host.says("watch-note", "Final" if number == 3 else f"Round {number} of 3")
                await near.says("round", f"{number}/3")
                await expect(host.page.locator("#gallery li")).to_have_count(2)

            await start(1)
            await near.keys(SOLUTION)
            await near.says("banner", "You won!")
            await far.keys(SOLUTION)
            await has_points(host, Nia=2, Fay=1)

            # Both solve while the server is away. The first to solve is the slower to come back.
            await host.settings()
            await host["countdown"].select_option("0")
            await start(2)
            server.stop()
            await far.says("toast", "Your moves are kept")
            await far.keys(SOLUTION)
            await far.says("banner", "If the server is down, this time stands")
            solved = float(await far["clock"].text_content())
            await near.page.wait_for_function("(time) => +clock.textContent > time", arg=solved + 1)
            await near.keys(SOLUTION)
            server.start()
            await has_points(host, Fay=3, Nia=3)
            await expect(host["point-rows"].locator(".rose")).to_have_text(["▲1"])

            await host.settings()
            await start(3)
            await far.keys(SOLUTION)
            await far.says("banner", "You won!")
            await near.keys(SOLUTION)
            await far.says("champions", "You are the champion!")
            for phone in (host, near):
                await phone.says("champions", "Fay is the champion!")
            for phone in (host, near, far):
                await expect(phone["podium"].locator("bdi")).to_have_text(["Fay", "Nia"])
                await expect(phone["podium"].locator("b")).to_have_text(["5 points", "4 points"])

            # A new match leaves the podium and its download in reach, until it has a round.
            await host.settings()
            await host["rounds"].get_by_role("button", name="5").click()
            await near.says("summary", "Round 1 of 5")
            await near.shows("podium")
            await expect(near["results"]).to_be_hidden()
            await host["summary"].click()
            async with host.page.expect_download() as download:
                await host["match-csv"].click()
            assert "Fay" in (await (await download.value).path()).read_text()


async def test_thirty_racers_fit_a_projector_in_the_lobby_and_on_the_table(site, browse):
    host = await site.create("Racer 0", rounds=2)
    racers = [host, *[await site.join(host, f"Racer {seat}") for seat in range(1, 30)]]
    projector = {**DESKTOP, "viewport": {"width": 1920, "height": 1080}}
    screen = await browse(f"{site.url}?room={host.code}", **projector)
    await screen["just-watch"].click()

    async def fits(rows, count):
        await expect(screen[rows].locator("li")).to_have_count(count)
        box, bar = await screen[rows].bounding_box(), await screen["action"].bounding_box()
        assert box["y"] + box["height"] <= bar["y"]

    await fits("seated", 30)
    await play_round(host, racers)
    await fits("point-rows", 30)
    await play_round(host, racers[:3])
    await fits("podium", 3)
    await screen.says("champions", "Racer 0 is the champion!")
    assert await serious_findings(screen) == []


async def test_rounds_take_one_tap_but_two_in_a_match(site, browse):
    host = await (await browse(site.url)).create()
    guest = await site.join(host)
    await host.settings()
    three, five = (host["rounds"].get_by_role("button").nth(at) for at in (1, 2))
    await three.tap()
    await host["countdown"].select_option("0")
    await host["finish-window"].select_option("30")
    await host["pasted"].fill(BOARD)
    await host["go"].tap()
    await guest.sees(phase="racing")
    await guest.move(SOLUTION)
    await host.says("timer", re.compile(r"Time left[12]\d\.\d"))
    await host.says("announcer", "Time left")
    await host.twice("end")

    await host.settings()
    await five.tap()
    await host.says("rounds-warning", "This ends the match")
    await guest.settle()
    assert guest.room["match"]["played"] == 1
    await five.tap()
    await guest.until(lambda: guest.room["match"]["rounds"] == 5)
    assert guest.room["match"]["played"] == 0


async def test_a_guest_renames_only_themselves_and_their_button_says_what_it_does(site, browse):
    host = await site.create("Ana")
    phone = await (await browse(f"{site.url}?room={host.code}")).join("Bo")
    await phone.pick("Bo")
    await expect(phone["room"].get_by_role("button", name="Ana")).to_have_count(0)
    await phone["seat-name"].fill(" ")
    await phone["seat-name"].press("Enter")
    await phone.says("seat-problem", "Type a name")
    await phone["seat-name"].fill("Bob")
    await phone["seat-name"].press("Enter")
    await host.sees_racer(1, name="Bob")

    await phone.pick("Bob")
    await host.do("start")
    await phone.racing()
    await expect(phone["seat"]).to_be_hidden()
    await host.do("end")
    await phone.says("go", "I’m ready")
    await phone["go"].tap()
    await phone.says("go", "Tap to undo")


@pytest.mark.parametrize(
    "listed", [True, pytest.param(False, marks=pytest.mark.timings(seat_away=100))]
)
async def test_the_host_hands_an_absent_racer_s_seat_and_points_to_a_newcomer(site, browse, listed):
    ana = await site.create("Ana", rounds=5)
    bo = await site.join(ana, "Bo")
    await site.join(ana, "Cy")
    await play_round(ana, [bo, ana])
    await bo.close()
    await ana.sees_racer(1, **({"connected": False} if listed else {"left": True}))
    if not listed:
        await play_round(ana, [])
    seat = {"room": ana.code, "token": ana.token}
    host = await browse(site.url)
    await host.page.evaluate("(seat) => history.replaceState(seat, '', `?room=${seat.room}`)", seat)
    await host.page.reload()
    laptop = await (await browse(f"{site.url}?room={ana.code}", **DESKTOP)).join("Laptop")

    await laptop.says("absent-help", "hand you your old seat")
    await host.says("absent-help", "Tap their old name")
    await host.pick("Bo")
    await host.twice("hand-over")
    await expect(laptop["point-rows"].locator(".own bdi, .own .points")).to_have_text(["Bo", "3"])
    await host.pick("Bo")
    await expect(host["hand-over"]).to_be_hidden()
    await host["seat-name"].fill("Bob")
    await host["seat-name"].press("Enter")
    await has_points(laptop, Bob=3, Ana=2, Cy=0)


@pytest.mark.config(record_bytes=1)
async def test_a_race_with_no_replay_says_why(site, in_race):
    host, phone = await in_race(BOARD)
    # The room itself spends the budget.
    await eventually(lambda: site.nodes[0].services.storage.why_no_record([]))
    await host.move(SOLUTION)
    await host.do("end")
    await phone.says("no-replay", "no replay: the server’s storage is full")


async def test_a_site_that_wants_a_new_sign_in_reloads_the_page(site, browse):
    answer = {"status": 302, "headers": {"Location": "//tilerace.test/sign-in"}}
    async with Relay(site.port) as relay:
        phone = await (await browse(relay.url)).create()
        await phone.page.route("**/api/origin*", lambda route: route.fulfill(**answer), times=1)
        async with phone.page.expect_event("load"):
            relay.cut()
        await phone.shows("room")
