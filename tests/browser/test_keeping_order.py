"""What a host can do about who is in the room, and what happens while the host is away."""

import re

import pytest
from playwright.async_api import expect

from tests.support.commands import run
from tests.support.phone import serious_findings
from tests.support.wire import BOARD, SOLUTION


async def test_a_removed_guest_is_told_and_is_offered_no_join(site, browse):
    ana = await (await browse(site.url)).create()
    bo = await (await browse(ana.page.url)).join()
    await ana.pick("Bo")
    await ana.twice("remove")
    await bo.says("invited-problem", "The host removed you")
    await ana.says("seated-title", "(1)")
    await bo.page.reload()
    await bo.says("invited-problem", "The host removed you")
    await expect(bo["join-form"]).to_be_hidden()
    await bo.shows("own-race")
    await bo["just-watch"].tap()
    await bo.says("action-hint", "The host removed you")
    await expect(bo["go"]).to_be_hidden()


async def test_a_locked_room_lets_in_only_its_own_until_it_is_unlocked(site, browse):
    ana = await (await browse(site.url)).create()
    bo = await (await browse(ana.page.url)).join()
    cy = await browse(ana.page.url)
    await cy.shows("join-form")
    await ana["go"].tap()
    await ana["open-options"].tap()
    await ana["lock-in-options"].tap()
    await expect(ana["lock-in-options"]).to_be_checked()
    await ana.page.keyboard.press("Escape")
    await ana.twice("end")

    await cy.says("invited-problem", "This room is locked")
    await expect(cy["join-form"]).to_be_hidden()
    await cy.shows("just-watch")
    await cy.shows("own-race")
    await bo.twice("leave")
    await bo.page.goto(ana.page.url)
    await bo.join()
    await bo.says("seated-title", "Locked")
    await expect(bo["lock"]).to_be_hidden()

    await ana.settings()
    await ana["lock"].tap()
    await cy.shows("join-form")
    await expect(cy["invited-problem"]).to_be_empty()


async def test_one_who_left_is_renamed_for_good_and_can_be_removed(site, browse):
    ana = await (await browse(site.url)).create()
    bo = await (await browse(ana.page.url)).join()
    await ana.start_on(BOARD)
    await bo.racing()
    await bo.keys(SOLUTION)
    await ana.twice("give-up")
    await bo.twice("leave")
    await ana.says("result-rows", "Bo left")
    await ana.pick("Bo")
    await ana["seat-name"].fill("Bob")
    await ana["seat-name"].press("Enter")
    await ana.says("score", "Bob")

    await bo.page.goto(ana.page.url)
    await bo.join("Bo")
    await bo.pick("Bob")
    await bo.shows("name-fixed")
    await expect(bo["seat-name"]).to_be_hidden()
    await bo["close-seat"].tap()
    await bo.twice("leave")
    await ana.says("result-rows", "Bob left")
    await ana.pick("Bob")
    await ana.twice("remove")
    await ana.says("result-rows", "Bob removed")
    await expect(ana["score"].locator("tbody bdi")).to_have_text(["Ana"])


async def test_a_seat_that_looks_connected_is_handed_over_and_its_old_device_starts_anew(
    site, browse
):
    ana = await (await browse(site.url)).create()
    phone = await (await browse(ana.page.url)).join("Bo")
    laptop = await (await browse(ana.page.url)).join("Laptop")
    await ana.says("seated", "Laptop")
    await ana.pick("Bo")
    await ana.page.get_by_text("on another device now?").tap()
    assert await serious_findings(ana) == []
    await ana.twice("hand-over")
    await laptop.says("seated", "Bo you")
    await phone.says("invited-problem", "gave your seat to another device")
    await phone.join("Cy")
    await expect(ana["seated"].locator("bdi")).to_have_text(["Ana", "Bo", "Cy"])


@pytest.mark.timings(host_away=100)
async def test_a_stand_in_is_told_so_and_spares_the_creator_and_their_board(site, browse):
    host = await site.create("Ana", board=BOARD)
    phone = await (await browse(f"{site.url}?room={host.code}")).join()
    await host.close()
    await phone.says("stand-in", "You are the host until Ana is back. Starting uses up the board")
    await phone.pick("Ana")
    await expect(phone["remove"]).to_be_hidden()
    await phone["close-seat"].tap()
    await phone.twice("go")
    assert await phone.racing() == BOARD


@pytest.mark.timings(host_away=100)
async def test_the_owner_is_told_what_a_stand_in_did_and_undoes_it(site, browse):
    ana = await (await browse(site.url)).create()
    link, bo = ana.page.url, await site.join(ana, "Bo")
    cy = await (await browse(link)).join("Cy")
    await ana["brand"].tap()
    await bo.sees(host=bo.seat)
    await bo.do("kick", seat=2)
    await bo.do("settings", settings={"locked": True})
    await cy.says("invited-problem", "The host removed you")

    await ana["return"].tap()
    await ana.says("notices", re.compile("Bo removed Cy.*Bo locked the room"))
    await ana["notices"].get_by_text("Let back in").tap()
    await expect(ana["notices"]).not_to_contain_text("Cy")
    await ana["notices"].get_by_text("OK").tap()
    await expect(ana["notices"]).to_be_hidden()
    await cy.page.reload()
    await cy.join("Cy")
    await bo.sees_racer(2, name="Cy", connected=True)


async def test_one_who_only_watches_can_be_removed_and_then_starts_a_race_of_their_own(
    site, browse
):
    ana = await (await browse(site.url)).create()
    bo = await (await browse(ana.page.url)).join()
    await bo["change-role"].tap()
    await ana["absent-title"].tap()
    await ana.pick("Bo")
    await ana.twice("remove")
    await ana.says("absentees", "Bo removed")
    await bo.page.goto(site.url)
    await bo.page.goto(ana.page.url)
    await bo["invited-name"].press("Enter")
    await bo.says("invited-problem", "The host removed you")
    await bo["own-race"].tap()
    await bo.says("seated", "Bo you · host")
    assert bo.code != ana.code


async def test_the_owner_is_asked_before_leaving_gives_the_room_away(site, browse):
    ana = await (await browse(site.url)).create()
    bo = await site.join(ana, "Bo")
    await ana.says("seated", "Bo")
    await ana["leave"].tap()
    await ana.says("toast", "the room is no longer yours")
    await ana["leave"].tap()
    await bo.sees(creator=bo.seat)


async def test_those_in_a_closed_room_and_those_who_follow_its_link_are_told(site, browse, redis):
    phone = await (await browse(site.url)).create()
    link = phone.page.url
    assert (await run("close", phone.code, "--redis", redis.url))[0] == 0
    await phone.says("home-problem", "owner closed this room")
    await phone.page.goto(link)
    await phone.says("home-problem", "owner closed this room")
