import json
from urllib.parse import urljoin

from playwright.async_api import expect

from tests.support.wire import BOARD, SOLUTION
from tilerace import read_board, solve

NARROW = {"viewport": {"width": 320, "height": 553}}
CUT_OFF = """(elements) => elements.filter((element) => element.scrollWidth > element.clientWidth)
  .map((element) => element.textContent)"""


async def cut_off(phone, selector):
    return await phone.page.locator(f"html, :is({selector}):visible").evaluate_all(CUT_OFF)


async def test_at_320_px_names_come_first_and_cards_stay_put(site, browse):
    host = await site.create("W" * 24, board=BOARD)
    guests = [await site.join(host, f"Maria {number}") for number in range(9)]
    phone = await (await browse(f"{site.url}?room={host.code}", **NARROW)).join()
    assert await cut_off(phone, ".card") == []
    await host.do("start")
    await phone.racing()
    await phone.twice("give-up")
    cards = phone.page.locator("#gallery .name")
    await expect(cards).to_have_count(11)
    order = await cards.all_text_contents()
    await guests[-1].move("LL")
    await expect(phone["standings"].locator("li", has_text="Maria 8")).to_contain_text("1Maria 8")
    assert await cards.all_text_contents() == order
    assert await cut_off(phone, "li .name") == ["W" * 24]
    sizes = await phone.page.locator("#watch-note, #watch-code, #gallery .rank").evaluate_all(
        "(lines) => lines.map((line) => parseFloat(getComputedStyle(line).fontSize))"
    )
    headline, code, *ranks = sizes
    assert headline >= 18 > code
    assert min(ranks) >= 12

    await host.move(SOLUTION)
    await host.do("end")
    await phone.page.get_by_text("Running score").tap()
    assert await cut_off(phone, ".card, td") == []
    for name in await phone.page.locator("td.name", has_text="Maria 0").all():
        assert (await name.bounding_box())["width"] >= 100


async def test_what_follows_a_solo_solve_has_the_screen(site, browse):
    size = """localStorage["tilerace:preferences"] = '{"size": "2x2"}'"""
    phone = await browse(site.url, script=size, viewport={"width": 375, "height": 553})
    await phone["solo"].tap()
    board = await phone.racing()
    button = await phone["new-board"].bounding_box()
    await phone.keys(solve(read_board(board)))
    await expect(phone["board"]).to_be_hidden()
    await phone.says("solo-after", "Your fastest yet!")
    assert (await phone["solo-after"].bounding_box())["height"] > 553 / 2
    assert await phone["new-board"].bounding_box() == button


async def test_forced_colours_keep_the_tiles_and_a_room_keeps_the_screen_on(in_race):
    locks = """window.locks = 0;
      navigator.wakeLock.request = async () => { locks++; return { release: () => locks-- } };"""
    host, phone = await in_race(BOARD, script=locks, forced_colors="active")
    tray, tile = await phone.page.locator("#board, #board .tile:first-child").evaluate_all(
        "(both) => both.map((element) => getComputedStyle(element).backgroundColor)"
    )
    assert tile.startswith("oklch")
    assert tray != tile
    await host.do("end")
    await phone.shows("results")
    assert await phone.page.evaluate("locks") == 1
    await phone.twice("leave")
    await phone.shows("home")
    assert await phone.page.evaluate("locks") == 0


async def test_the_manifest_leads_to_the_page_and_to_its_icon(site, browse):
    page = (await browse(site.url)).page
    url, icon = await page.locator("[rel=manifest], [rel=apple-touch-icon]").evaluate_all(
        "(links) => links.map((link) => link.href).sort()"
    )
    loaded = await (await page.context.new_cdp_session(page)).send("Page.getAppManifest")
    manifest = json.loads(loaded["data"])
    assert (loaded["errors"], urljoin(url, manifest["start_url"])) == ([], site.url)
    assert urljoin(url, manifest["icons"][0]["src"]) == icon
    served = await site.get(icon.removeprefix(site.url))
    assert (served.getheader("Content-Type"), served.body[1:4]) == ("image/png", b"PNG")
