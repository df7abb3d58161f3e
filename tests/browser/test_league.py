"""Rooms that last, and a league in them."""

import re
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest
from playwright.async_api import expect

from harness.relay import Relay
from tests.support.calendars import EASY, begin_try, play_try, shift_to, shifted
from tests.support.phone import DESKTOP, serious_findings
from tests.support.wire import BOARD, SOLUTION, Site
from tilerace import read_board, solve
from tilerace_server.serve import bind, running
from tilerace_server.store.choice import open_store

WEDNESDAY = shift_to(6, 12)
on_wednesday = pytest.mark.timings(calendar_shift=WEDNESDAY)


async def personal_link(phone):
    await phone["week"].locator("summary").click()
    await phone["own-seat"].click()
    await phone.says("key", "It is a key")
    await expect(phone["seat"].locator(".primary")).to_have_text(["Get the link"])
    link = await phone["key"].locator("textarea").input_value()
    await phone["close-seat"].click()
    await expect(phone["key"]).to_be_empty()
    return link


async def tries(wire):
    await wire.do("league")
    days = wire.all("league")[-1]["days"]
    return [(day["day"], each["name"], each["status"]) for day in days for each in day["results"]]


@on_wednesday
async def test_a_first_race_offers_a_league_whose_board_waits_on_the_home_page(site, browse):
    ana = await (await browse(site.url, script=shifted(WEDNESDAY))).create()
    bo = await (await browse(ana.page.url, script=shifted(WEDNESDAY))).join()
    await ana.settings()
    await ana["title"].fill("The <b>Lees")
    await ana["title"].press("Enter")
    await bo.says("room-title", "The <b>Lees")
    await ana["summary"].tap()
    await ana.start_on(BOARD)
    for phone in (ana, bo):
        await phone.racing()
        await phone.keys(SOLUTION)
    await expect(ana["offer-league"]).to_be_visible()
    offer, bar = [await ana[id].bounding_box() for id in ("offer-league", "action")]
    assert offer["y"] + offer["height"] <= bar["y"]
    await expect(bo["kept-for"]).to_be_visible()
    await bo.says("kept-for", "kept for 365 days")
    await expect(bo["offer-league"]).to_be_hidden()
    await ana["offer-league"].tap()
    await ana.says("day", re.compile("3×3.*Nobody has played it yet"))
    await expect(ana["kept"]).to_be_hidden()

    await bo["brand"].tap()
    await bo.says("return", re.compile("The <b>Lees.*Today’s board waits"))
    await bo["return"].tap()
    await begin_try(bo)
    await expect(bo["give-up"]).to_be_visible()
    await expect(bo["end"]).to_be_hidden()
    await bo.twice("give-up")
    await bo["hint"].tap()
    await bo.follow_hints()
    await bo["see-results"].tap()
    await bo.says("day", re.compile("Not solved.*Still to play: Ana"))
    await ana.says("day", "Bo has played it")
    assert await serious_findings(bo) == []
    await bo["brand"].tap()
    await bo.says("return", "Played today")


async def test_the_switch_stays_in_view_and_the_league_begins_with_the_rooms_board(site, browse):
    ana = await (await browse(site.url)).create()
    await ana["summary"].tap()
    await ana["sizes"].get_by_text("3×3").tap()
    await ana["shuffles"].get_by_text("Easy").tap()
    await ana["league-on"].tap()
    await ana.says("day", "easy 3×3")
    await expect(ana["league-on"]).to_be_in_viewport(ratio=1)
    await ana["summary"].tap()
    await expect(ana["invite"]).to_be_in_viewport(ratio=1)


@on_wednesday
async def test_a_try_is_not_begun_offline_and_its_replay_gives_no_link_to_its_board(site, browse):
    async with Relay(site.port) as relay:
        host = await site.create("Ana", league=EASY)
        bo = await browse(f"{relay.url}?room={host.code}", script=shifted(WEDNESDAY))
        await bo.says("invited", re.compile("A board every day · 3×3.*your personal link", re.S))
        await bo.join()
        await expect(bo["day"]).to_be_focused()
        relay.refusing = True
        relay.cut()
        await expect(bo["toast"]).to_have_text("Reconnecting…")
        await bo["day"].get_by_text("Play today’s board").tap()
        await bo.says("toast", "You are offline")
        relay.refusing = False
        await expect(bo["toast"]).to_be_empty()
        assert await tries(host) == []
        await play_try(bo)
        await bo["day"].locator("summary").tap()
        await bo["day"].get_by_role("link").tap()
        await bo.says("withheld", "no link until its week closes")
        for id in ("race-this", "dare-friend", "links"):
            await expect(bo[id]).to_be_hidden()


@pytest.mark.timings(calendar_shift=WEDNESDAY, seat_away=100)
async def test_a_member_whose_seat_was_freed_is_one_tap_from_the_board(site, browse):
    host = await site.create("Ana", league=EASY)
    link, script = f"{site.url}?room={host.code}", shifted(WEDNESDAY)
    bo = await (await browse(link, script=script)).join()
    await bo["leave"].tap()
    await bo.says("toast", "goes off your list")
    await bo.page.goto("about:blank")
    await host.until(lambda: len(host.room["racers"]) == 1)
    await play_try(await browse(link, beside=bo, script=script))
    assert await tries(host) == [("2027-01-06", "Bo", "finished")]


@on_wednesday
async def test_back_a_reload_a_second_tab_and_a_lost_network_cost_no_try(site, browse):
    async with Relay(site.port) as relay:
        host = await site.create("Ana", league=EASY)
        link, script = f"{relay.url}?room={host.code}", shifted(WEDNESDAY)
        first = await browse(relay.url, script=script)
        await first.page.goto(link)
        await first.join()
        moves = solve(read_board(await begin_try(first)))
        await first.keys(moves[0])
        board = await first.board()
        await first.page.reload()
        assert await first.racing() == board
        await first.page.go_back()
        await first.says("return", "Your try is running")
        await first.page.go_forward()
        assert await first.racing() == board

        second = await browse(first.page.url, beside=first, script=script)
        assert await begin_try(second, "Go on with your try") == board
        await first.shows("stopped")
        relay.refusing = True
        relay.cut()
        await second.keys(moves[1:])
        await second.says("banner", "not sent yet")
        relay.refusing = False
        await second.says("day", "You set the time to beat")
        await first["come-back"].tap()
        await first.says("day", "You set the time to beat")
        assert await tries(host) == [("2027-01-06", "Bo", "finished")]


@on_wednesday
async def test_a_missed_day_is_made_up_and_a_locked_room_gives_its_member_the_sheet(site, browse):
    host = await site.create("Ana", league=EASY)
    bo = await (await browse(f"{site.url}?room={host.code}", script=shifted(WEDNESDAY))).join()
    await host.do("settings", settings={"locked": True})
    await bo["grid"].get_by_role("button", name="Monday · Not played").tap()
    await play_try(bo, "Make up this day")
    await bo.says("day", "Monday, January 4")
    assert await tries(host) == [("2027-01-04", "Bo", "finished")]
    await bo["week"].locator("summary").tap()
    async with bo.page.expect_download() as download:
        await bo["league-csv"].tap()
    assert "Bo" in (await (await download.value).path()).read_text("utf-8")
    stranger = await browse(bo.page.url, script=shifted(WEDNESDAY))
    await stranger["just-watch"].tap()
    await stranger.shows("league-locked")


async def test_a_personal_link_opens_the_seat_and_leaves_the_address(site, browse):
    host = await site.create("Ana", league=EASY)
    phone = await (await browse(f"{site.url}?room={host.code}")).join()
    link = await personal_link(phone)
    laptop = await browse(link[:-1], **DESKTOP)
    await laptop.says("invited-problem", "personal link, check that it is whole")
    await laptop.page.goto(link)
    await laptop.says("seated", "Bo you")
    assert laptop.page.url == phone.page.url
    await laptop.page.goto(site.url)
    await laptop.says("return", host.code)


@asynccontextmanager
async def serving(config, shift):
    """A node whose calendar is moved, which stops when the block ends."""
    config = replace(config, timings=replace(config.timings, calendar_shift=shift))
    async with open_store(config) as (stores, _):
        with bind(config) as port:
            async with (
                running(config, port, stores),
                Site(f"http://127.0.0.1:{config.port}/") as site,
            ):
                yield site


@pytest.mark.full
async def test_friends_in_three_time_zones_play_a_week_and_see_one_champion(
    config, redis, chromium, browse
):
    config = replace(config, redis=redis.url, port=chromium.port)
    zones = {"Ana": "America/Los_Angeles", "Bo": "Europe/London", "Cy": "Asia/Shanghai"}
    tabs, link = {}, ""

    @asynccontextmanager
    async def moment(shift):
        """Afterwards everyone closes the page, since a tab's calendar cannot be moved again."""
        async with serving(config, shift) as site:
            yield site
            for tab in tabs.values():
                await tab.page.goto("about:blank")

    async def visit(name, shift):
        """Taps the link in the chat, which opens a new tab."""
        tabs[name] = await browse(link, beside=tabs[name], script=shifted(shift))
        return tabs[name]

    async def make_up(phone, day):
        await phone["grid"].get_by_role("button", name=f"{day} · Not played").click()
        await play_try(phone, "Make up this day")

    # At 15:00 UTC it is the same date in all three places.
    async with moment(shift := shift_to(4, 15)) as site:
        for name, zone in zones.items():
            tabs[name] = await browse(link or site.url, script=shifted(shift), timezone_id=zone)
            if link:
                await tabs[name].join(name)
            else:
                ana = await tabs[name].create(name)
                await ana.settings()
                await ana["league-on"].tap()
                await ana["league-size"].select_option("3x3")
                await ana.says("day", "3×3")
                await ana["league-shuffle"].select_option("easy")
                await ana.says("day", "easy")
                await ana["countdown"].select_option("0")
                await ana.says("summary", "no countdown")
                link = ana.page.url
            await play_try(tabs[name])

    async with moment(shift := shift_to(5, 15)):
        for name in ("Ana", "Cy"):
            await play_try(await visit(name, shift))
        await tabs["Cy"].says("day", "Still to play: Bo")

    # The server is down on Wednesday and Thursday.
    async with moment(shift := shift_to(8, 15)):
        for name in zones:
            phone = await visit(name, shift)
            await play_try(phone)
            for day in ("Tuesday", "Wednesday") if name == "Bo" else ("Wednesday",):
                await make_up(phone, day)
        key = await personal_link(tabs["Cy"])
        tabs["Cy"] = await browse(key, script=shifted(shift), timezone_id=zones["Cy"], **DESKTOP)
        await tabs["Cy"].says("day", "Friday")

    # It is Monday in London and Shanghai, and still Sunday evening in Los Angeles.
    async with moment(shift := shift_to(11, 3)):
        ana = await visit("Ana", shift)
        await ana.says("day", "Sunday")
        await play_try(ana)
        cy = await visit("Cy", shift)
        await cy.says("day", "Monday, January 11")
        await cy.says("week-note", "Last week closes when Sunday is over everywhere")
        await cy["earlier"].click()
        await make_up(cy, "Sunday")
        await expect(cy["week-podium"]).to_be_hidden()

    async with moment(shift := shift_to(11, 15)) as site:
        watcher = await site.watch(await visit("Ana", shift))
        await watcher.do("league", day="2027-01-04")
        week = watcher.all("league")[-1]
        assert [len(day["results"]) for day in week["days"]] == [3, 3, 3, 0, 3, 0, 2]
        champion = week["racers"][0]
        assert week["champions"] == [champion["seat"]]
        for name in zones:
            phone = tabs[name] if name == "Ana" else await visit(name, shift)
            who = "You are" if name == champion["name"] else f"{champion['name']} is"
            await phone.says("week-podium", f"{who} the champion!")
            await phone.page.reload()
            await phone.says("day", "Play today’s board")
            await expect(phone["week-podium"]).to_be_hidden()
            await phone["earlier"].click()
            points = [str(racer["points"]) for racer in week["racers"]]
            await expect(phone["grid"].locator(".points")).to_have_text(points)
