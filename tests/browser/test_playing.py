import re

import pytest
from playwright.async_api import expect

from tests.support.phone import DESKTOP
from tests.support.wire import BOARD, SOLUTION
from tilerace import Size, scramble


@pytest.mark.animated
async def test_a_tap_slides_the_whole_run_and_only_a_run(in_race):
    host, phone = await in_race(BOARD)
    await expect(phone["end"]).to_be_hidden()  # which only the host has
    await phone.tap(8)
    await phone.tap(5)
    await phone.has_board("1 2 3/4 5 0/7 8 6")
    await host.sees_racer(1, steps=2)


async def test_a_downward_swipe_moves_a_tile_and_never_the_page(in_race):
    _, phone = await in_race(BOARD)
    await phone.swipe(2, 0, 150)
    await phone.has_board("0 2 3/1 4 5/7 8 6")
    await phone.swipe(2, -90, 0)
    await phone.has_board("2 3 0/1 4 5/7 8 6")
    assert await phone.page.evaluate("[scrollY, visualViewport.scale]") == [0, 1]


async def test_wasd_goes_by_physical_key_but_not_in_a_field_and_keys_can_be_reversed(in_race):
    host, phone = await in_race(BOARD, **DESKTOP)
    press = """(element, [key, code]) =>
      element.dispatchEvent(new KeyboardEvent("keydown", { key, code, bubbles: true }))"""
    await phone["board"].evaluate(press, ["q", "KeyA"])  # AZERTY
    await phone["board"].evaluate(press, ["Process", "KeyW"])  # an input method
    await phone["link"].evaluate(press, ["s", "KeyS"])
    await phone.has_board("1 2 3/4 8 5/7 0 6")
    await phone.option("reversed")
    await phone.keys("U")
    await phone.has_board("1 2 3/4 0 5/7 8 6")
    await host.sees_racer(1, steps=3)


async def test_hovering_moves_tiles_but_not_from_where_a_new_board_found_the_mouse(in_race):
    host, phone = await in_race(BOARD, **DESKTOP)
    await phone.option("hover")
    await phone.page.mouse.move(*await phone.spot(5))
    await phone.has_board("1 2 3/4 5 0/7 8 6")
    await host.do("end")
    await host.do("settings", settings={"board": BOARD})
    await host.do("start")
    await phone.has_board(BOARD)
    await phone.racing()
    await phone.page.mouse.move(0, 0, steps=10)
    await phone.page.mouse.move(*await phone.spot(0))
    await phone.has_board("0 2 3/1 4 5/7 8 6")


async def test_a_record_holder_s_burst_all_counts_in_order(site, in_race):
    host, phone = await in_race(BOARD)
    moves = "UD" * 45 + SOLUTION
    await phone.page.evaluate(
        """(moves) => {
          const codes = { U: "KeyW", D: "KeyS", L: "KeyA" };
          for (const move of moves)
            dispatchEvent(new KeyboardEvent("keydown", { code: codes[move] }));
        }""",
        moves,
    )
    await host.sees_racer(1, place=1)
    await host.do("end")
    assert (await site.json(f"api/races/{host.room['record']}"))["racers"][0]["moves"] == moves


async def test_tiles_are_coloured_by_fringe_unless_plain(in_race):
    _, phone = await in_race("1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 15")

    async def groups():
        faces = (
            await phone["board"]
            .locator(".home")
            .evaluate_all("(tiles) => tiles.map((tile) => tile.style.background)")
        )
        return [list(dict.fromkeys(faces)).index(face) for face in faces]

    assert await groups() == [0, 0, 0, 0, 1, 2, 2, 2, 1, 3, 4, 4, 1, 3]
    await phone.option("plain")
    await phone.page.evaluate("new Promise(requestAnimationFrame)")
    assert await groups() == [0] * 14


async def test_moves_click_unless_muted(in_race):
    counting = """window.notes = 0;
      const start = OscillatorNode.prototype.start;
      OscillatorNode.prototype.start = function (...args) { notes++; start.apply(this, args) };"""
    _, phone = await in_race(BOARD, script=counting)
    before = await phone.page.evaluate("notes")
    await phone.keys("UD")
    await phone["mute"].tap()
    await phone.keys("UD")
    await phone.says("steps", "4")
    assert await phone.page.evaluate("notes") == before + 2


async def test_a_rival_s_miniature_moves_live(in_race):
    host, phone = await in_race(BOARD)
    rival = phone["standings"].locator("li", has_text="Host")
    before = await rival.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")
    await host.move("L")
    await expect(rival.locator(".figure")).to_have_text("1")
    assert await rival.locator("canvas").evaluate("(canvas) => canvas.toDataURL()") != before


async def test_in_a_crowd_the_lanes_have_the_leader_and_oneself_and_a_finish_is_called(
    site, browse
):
    host = await site.create(board=BOARD)
    guests = [await site.join(host, f"Guest {number}") for number in range(1, 12)]
    knows_the_goal = """localStorage["tilerace:solvedSizes"] = '["3x3"]'"""
    phone = await (await browse(f"{site.url}?room={host.code}", script=knows_the_goal)).join()
    await host.do("start")
    await phone.racing()
    board = await phone["board"].bounding_box()
    await guests[-1].sees(phase="racing")
    await guests[-1].move(SOLUTION)
    await phone.says("call", "Guest 11 finished 1st")
    await host.close()
    lanes = phone["lanes"].locator("li")
    await expect(lanes.first).to_contain_text("1Guest 11")
    await expect(lanes.nth(1)).to_contain_text("Hostaway")
    await expect(lanes.last).to_contain_text("13Bo")
    await expect(lanes.last).to_be_in_viewport(ratio=1)
    assert await phone["board"].bounding_box() == board


@pytest.mark.parametrize("viewport", [(360, 640), (640, 360), (1280, 720)])
async def test_a_10x10_race_of_eight_fits_the_screen(site, browse, viewport):
    width, height = viewport
    host = await site.create(board=str(scramble(Size(10, 10), "a")))
    for number in range(6):
        await site.join(host, f"A rather long name {number}")
    url = f"{site.url}?room={host.code}"
    phone = await (await browse(url, viewport={"width": width, "height": height})).join()
    await host.do("start")
    await phone.racing()
    page = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert await phone.page.evaluate(page) == [width, height]
    await expect(phone["board"]).to_be_in_viewport(ratio=1)
    assert (await phone["board"].bounding_box())["width"] >= 0.8 * min(viewport)
    if viewport == (360, 640):
        await expect(phone["standings"].locator("li").last).to_be_in_viewport(ratio=1)


async def test_a_wrong_device_clock_changes_neither_countdown_nor_timer(site, browse):
    skew = """{ const Real = Date, now = () => Real.now() + 5 * 60_000;
      Date = class extends Real {
        constructor(...args) { super(...(args.length ? args : [now()])) }
        static now = now;
      } }"""
    host = await site.create(countdown_s=2)
    phone = await (await browse(f"{site.url}?room={host.code}", script=skew)).join()
    await host.do("start")
    await expect(phone["announcer"]).to_have_text(re.compile("^[12]$"))
    await phone.racing()
    await expect(phone["clock"]).to_have_text(re.compile(r"^\d+\.[1-9]$"))
