"""Every screen gives the same result, and says how it came about."""

import csv
import re

import pytest
from playwright.async_api import expect

from harness.relay import Relay
from tests.support.wire import BOARD, SOLUTION


async def test_a_challenge_has_one_result_for_host_guest_score_and_replay(site, browse, record):
    di = await (await browse(site.url)).create("Di")
    await di.settings()
    await di["countdown"].select_option("0")
    ed = await (await browse(di.page.url)).join("Ed")
    await di.page.evaluate(
        "(url) => { history.pushState(history.state, '', url); location.reload() }",
        f"?replay={record}",
    )
    await expect(di.page.get_by_text("Back to the room")).to_be_visible()
    await di.says("replay", "3 steps")
    await di.page.get_by_text("Race this board").tap()
    await ed.says("summary", "a challenge’s ghosts")
    await di["go"].tap()
    assert await di.racing() == BOARD
    await expect(ed["standings"].locator("li.finished")).to_have_text(re.compile("Ana.*ghost"))
    await di.keys(SOLUTION)
    await ed.twice("give-up")
    await di.says("verdict", "You came 2nd")
    await ed.says("verdict", "Ana (ghost) wins")
    for phone in (di, ed):
        names = phone["result-rows"].locator(".name")
        await expect(names).to_have_text(["Ana ghost", "Di", "Bo ghost", "Ed"])
    await expect(di["score"].locator(".own")).to_have_text("Di0–––")

    await ed.says("no-replay", "while a challenge is the next race")
    await expect(di["go"]).to_have_text("Try this board again")
    await expect(ed.page.locator("#offers a, #par:not(:empty)")).to_have_count(0)

    await di.page.get_by_text("Watch the replay").tap()
    await di["scrub"].press("End")
    await expect(di["replay-boards"].locator("[data-place='2'] + .name")).to_have_text("Di")
    await di.page.go_back()
    await di.says("verdict", "You came 2nd")


@pytest.mark.animated
async def test_three_racers_play_to_a_tied_podium_and_the_download_agrees(site, browse):
    host = await (await browse(site.url)).create("Ana")
    guest = await (await browse(host.page.url)).join("Bo")
    namesake = await site.join(host, "Bo")
    await host.settings()
    await host["rounds"].get_by_role("button", name="3").tap()
    await host["summary"].tap()
    # The guests stop at the same distance in every round, and the host gives up.
    for number in (1, 2, 3):
        await host.says("go", f"Start round {number}")
        await host.start_on(BOARD)
        await host.racing()
        await expect(guest["steps"]).to_have_text("0")  # and not the last round's board
        await guest.racing()
        await guest.keys("L")
        await namesake.sees(phase="racing", race=number)
        await namesake.move("L")
        await expect(host["standings"].locator("li:not(.own) .figure")).to_have_text(["1", "1"])
        await host.twice("give-up")
        await host.twice("end")

    await guest["see-results"].tap()
    await host.says("champions", "Bo #2 and Bo #3 share the title!")
    await guest.says("champions", "You share the title with Bo #3!")
    table = [("1", "Bo #2", "3"), ("1", "Bo #3", "3"), ("3", "Ana", "0")]
    shown = [re.compile(rf"{name}\s*{rank}{points} points") for rank, name, points in table[:2]]
    for phone in (host, guest):
        await expect(phone["podium"].locator("li")).to_have_text(shown)
    async with host.page.expect_download() as started:
        await host["match-csv"].tap()
    download = await started.value
    assert host.code in download.suggested_filename
    rows = csv.DictReader((await download.path()).read_text("utf-8-sig").splitlines())
    assert [(row["rank"], row["label"], row["points"]) for row in rows] == table


@pytest.mark.animated
async def test_a_match_in_which_nobody_scores_has_no_champion_and_no_confetti(site, browse):
    host = await site.create(rounds=2, board=BOARD)
    phone = await (await browse(f"{site.url}?room={host.code}")).join()
    for race in (1, 2):
        await host.do("settings", settings={"board": BOARD})
        await host.do("start")
        await host.sees(phase="racing", race=race)
        await host.move("L")
        await host.do("give_up", race=race)
        await host.do("end")
    await phone.says("match-title", "there is no champion")
    assert await phone["confetti"].locator("i").count() == 0
    await expect(phone["podium"]).to_be_hidden()


async def test_a_room_whose_challenge_is_forgotten_says_so_and_goes_on(site, browse, record):
    phone = await browse(f"{site.url}?challenge={record}")
    await phone["challenge"].get_by_role("textbox").fill("Cy")
    await phone.page.keyboard.press("Enter")
    await phone.racing()
    await phone.twice("give-up")
    await phone.says("go", "Try this board again")
    await site.nodes[0].services.records(record).forget(record)
    await phone.says("challenge-gone", "record is gone")
    await expect(phone.page.get_by_text("Try this board again")).to_have_count(0)
    await phone["go"].tap()
    await phone.shows("race")


async def test_a_record_that_gives_404_is_said_to_be_gone_and_leaves_no_dead_link(in_race):
    host, phone = await in_race(BOARD)
    await phone.page.route("**/par", lambda route: route.fulfill(status=404))
    await host.move(SOLUTION)
    await host.do("end")
    await phone.says("no-replay", "its record has expired or was deleted")
    await expect(phone.page.get_by_text("Challenge a friend")).to_be_hidden()


async def test_a_guest_is_asked_before_a_challenge_takes_them_out_of_the_room(in_race):
    host, phone = await in_race(BOARD)
    await host.do("end")
    await phone.page.get_by_text("Watch the replay").tap()
    await phone.says("replay", "0 steps")
    await expect(phone.page.get_by_label("Copy: Host")).to_have_count(0)
    await phone.page.get_by_text("Race this board").tap()
    await phone.says("challenge-room", "send this challenge to the host")
    await phone.says("challenge", f"out of room {host.code}")
    await host.settle()
    assert not host.racer(1)["left"]
    await phone["challenge"].get_by_role("textbox").press("Enter")
    await host.sees_racer(1, left=True)
    await phone.shows("race")


async def test_a_solve_made_offline_says_when_it_counts_and_why_it_did_not(site, in_race):
    async with Relay(site.port) as relay:
        host, phone = await in_race(BOARD, relay.url)
        relay.refusing = True
        relay.cut()
        await phone.keys(SOLUTION)
        await phone.says("banner", "your time is taken when you are back")
        await expect(phone["place"]).to_have_text("–")
        await host.do("end")
        relay.refusing = False
        await phone.says("ending", "The host ended the race. Your solve did not reach the server")


@pytest.mark.timings(racers_away=1500)
async def test_a_race_that_ends_by_absence_says_so_before_and_after(site, browse):
    host, guest = await site.race(2)
    phone = await browse(f"{site.url}?room={host.code}")
    await phone["just-watch"].tap()
    await phone.shows("race")
    await host.move(SOLUTION)
    await guest.close()
    await phone.says("ending", "stayed away")
    await phone.says("watch-code", "The others are away")
