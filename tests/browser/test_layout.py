"""What a racer looks for is in view, on a small phone and on a projector."""

from playwright.async_api import expect

from tests.support.phone import DESKTOP
from tests.support.wire import BOARD, SOLUTION


async def edges(locator):
    box = await locator.bounding_box()
    return {**box, "right": box["x"] + box["width"], "bottom": box["y"] + box["height"]}


async def play_round(host, *solvers):
    await host.do("settings", settings={"board": BOARD})
    await host.do("start")
    for wire in solvers:
        await wire.sees(phase="racing", race=host.room["race"])
        await wire.move(SOLUTION)
    await host.do("end")


async def test_a_notice_covers_no_lane_and_a_finisher_sees_the_rival_and_the_flag(in_race):
    _, phone = await in_race(BOARD)
    await phone.module("core/app/effects.js", "({ toast }) => toast('error.offline')")
    await phone.says("toast", "offline")
    assert (await edges(phone["standings"]))["bottom"] <= (await edges(phone["toast"]))["y"]
    await phone.keys(SOLUTION)
    cards = phone["gallery"].locator("li")
    await expect(cards).to_have_count(2)
    await expect(cards.last).to_be_in_viewport(ratio=1)
    track = phone["gallery"].locator(".finished .track")
    badge, line = await edges(track.locator(".badge")), await edges(track)
    assert line["right"] - badge["right"] >= 0.4 * badge["width"]  # the flag's width


async def test_a_phone_s_podium_says_what_decided_and_hides_neither_own_place_nor_download(
    site, browse
):
    host = await site.create(rounds=3)
    three = [host, await site.join(host, "Bo"), await site.join(host, "Cy")]
    phone = await (await browse(f"{site.url}?room={host.code}")).join("Di")
    for first in range(3):
        await play_round(host, *three[first:], *three[:first])
    await phone.says("tie-breaks", "the later rounds decided")
    await phone.page.reload()
    await expect(phone["podium"].locator("li")).to_have_count(3)
    bar = await edges(phone["action"])
    for shown in (phone["point-rows"].locator(".own"), phone["match-csv"]):
        assert (await edges(shown))["bottom"] <= bar["y"]


async def test_thirty_rows_fit_a_projector_however_long_a_name_is(site, browse):
    projector = DESKTOP | {"viewport": {"width": 1920, "height": 1080}}
    host = await site.create(rounds=3)
    for number in range(29):
        await site.join(host, "W" * 24 if number < 2 else f"Pupil {number}")
    screen = await browse(f"{site.url}?room={host.code}", **projector)
    await screen.page.get_by_text("Just watch").click()
    await play_round(host, host)
    rows = screen["point-rows"].locator("li")
    await expect(rows).to_have_count(30)
    assert (await edges(screen["point-rows"]))["bottom"] <= (await edges(screen["action"]))["y"]


async def test_solo_s_buttons_fit_a_finger(site, browse):
    phone = await browse(site.url)
    await phone["solo"].tap()
    await phone.shows("hint")
    await phone.shows("new-board")
    for control in await phone["race"].locator("button:visible, select:visible").all():
        assert (await control.bounding_box())["height"] >= 44
