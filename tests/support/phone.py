"""A page in Chromium, used as a racer uses it."""

import re
from contextlib import asynccontextmanager

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from harness.waiting import eventually

ARROWS = {"U": "ArrowUp", "D": "ArrowDown", "L": "ArrowLeft", "R": "ArrowRight"}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}, "has_touch": False, "is_mobile": False}

# A move is drawn in the frame after it is made, so the board is read only then.
_BOARD = """async (board) => {
  await new Promise(requestAnimationFrame);
  const read = (element, name) => Number(element.style.getPropertyValue(name));
  const row = () => Array(read(board, "--columns")).fill(0);
  const rows = Array.from({ length: read(board, "--rows") }, row);
  for (const tile of board.children) rows[read(tile, "--y")][read(tile, "--x")] = tile.textContent;
  return rows.map((tiles) => tiles.join(" ")).join("/");
}"""
# Holds back the timers that end a pause, so that a slow machine cannot delay a quick tap past it.
_HOLD_PAUSES = """() => {
  const { setTimeout } = window, held = [];
  window.setTimeout = (...call) =>
    call[2] instanceof Element ? void held.push(call) : setTimeout(...call);
  window.endPauses = () => {
    window.setTimeout = setTimeout;
    for (const call of held) setTimeout(...call);
  };
}"""
_HOLD_FRAMES = """() => {
  const { requestAnimationFrame } = window, held = [];
  window.requestAnimationFrame = (draw) => held.push(draw);
  window.resumeFrames = () => {
    window.requestAnimationFrame = requestAnimationFrame;
    for (const draw of held) requestAnimationFrame(draw);
  };
}"""
# Does what a beginner does, in the page since a tap from outside takes many times as long: taps the
# tile that each hint marks.
_FOLLOW_HINTS = """async () => {
  const $ = (selector) => document.querySelector(selector), purposes = [];
  while (!$("#board.solved")) {
    const tile = $("[data-arrow]");
    if (tile) {
      if (tile.textContent !== $("#taps b").textContent) throw new Error("Marks and words differ.");
      if (purposes.at(-1) !== $("#purpose").textContent) purposes.push($("#purpose").textContent);
      const { x, y, width } = tile.getBoundingClientRect();
      const spot = { clientX: x + width / 2, clientY: y + width / 2, bubbles: true };
      for (const type of ["pointerdown", "pointerup"])
        tile.dispatchEvent(new PointerEvent(type, { ...spot, pointerType: "touch" }));
    }
    await new Promise(requestAnimationFrame);
  }
  return purposes;
}"""


class Phone:
    def __init__(self, page):
        self.page = page

    def __getitem__(self, id):
        return self.page.locator(f"#{id}")

    @property
    def code(self):
        return self.page.url.rpartition("room=")[2][:6]

    async def shows(self, screen):
        await expect(self[screen]).to_be_visible()

    async def says(self, id, text):
        await expect(self[id]).to_contain_text(text)

    async def create(self, name="Ana"):
        await self["home-name"].fill(name)
        await self["home-name"].press("Enter")
        await self.shows("room")
        return self

    async def join(self, name="Bo"):
        await expect(self["invited-name"]).to_be_focused()
        await self["invited-name"].fill(name)
        await self.page.keyboard.press("Enter")
        await expect(self.page.locator("#room:visible, #race:visible")).to_be_visible()
        return self

    async def racing(self):
        """Waits for an unsolved board, and gives its text."""
        await expect(self.page.locator("#board:not(.covered, .solved)")).to_be_visible()
        return await self.board()

    async def board(self):
        return await self["board"].evaluate(_BOARD)

    async def has_board(self, text):
        async def equal():
            return await self.board() == text

        await eventually(equal)

    async def keys(self, moves):
        for letter in moves:
            await self.page.keyboard.press(ARROWS[letter])

    async def spot(self, cell):
        rows = (await self.board()).split("/")
        width, box = len(rows[0].split()), await self["board"].bounding_box()
        x = box["x"] + box["width"] * (cell % width + 0.5) / width
        return x, box["y"] + box["height"] * (cell // width + 0.5) / len(rows)

    async def tap(self, cell):
        await self.page.touchscreen.tap(*await self.spot(cell))

    async def swipe(self, cell, across, down):
        x, y = await self.spot(cell)
        session = await self.page.context.new_cdp_session(self.page)
        for step in range(6):
            point = {"x": x + across * step / 5, "y": y + down * step / 5}
            kind = "touchMove" if step else "touchStart"
            await session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        await session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    async def follow_hints(self):
        """Solves the board by the hints, and gives their purposes."""
        await expect(self.page.locator("[data-arrow]")).to_be_visible()
        return await self.page.evaluate(_FOLLOW_HINTS)

    async def option(self, name):
        await self["open-options"].click()
        await self.page.locator(f"[name={name}]").check()
        await self.page.keyboard.press("Escape")

    async def settings(self):
        """Unfolds all of the host's settings."""
        await self.page.locator("#summary[aria-expanded=false]:enabled").click()
        await self["more"].evaluate("(more) => { more.open = true }")

    async def start_on(self, board):
        """Starts a race on that board, with no countdown."""
        await self.settings()
        await self["countdown"].select_option("0")
        await self["pasted"].fill(board)
        await self["go"].click()

    async def pick(self, name):
        """Opens the dialog behind a racer's name."""
        await self["room"].get_by_role("button", name=name, exact=True).first.click()
        await self.shows("seat")

    async def twice(self, id):
        await self[id].click()
        await expect(self[id]).to_have_class(re.compile("problem"))
        await self[id].click()

    @asynccontextmanager
    async def hurrying(self):
        """All that is done inside counts as done within the page's pause after a change."""
        await self.page.evaluate(_HOLD_PAUSES)
        yield
        await self.page.evaluate("endPauses()")

    @asynccontextmanager
    async def undrawn(self):
        """All that is done inside happens before the page's next frame, as on a slow device."""
        await self.page.evaluate("new Promise(requestAnimationFrame)")
        await self.page.evaluate(_HOLD_FRAMES)
        yield
        await self.page.evaluate("resumeFrames()")

    async def centre(self, locator):
        await locator.scroll_into_view_if_needed()
        box = await locator.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def double_click(self, locator, between=None):
        """The second click lands on the same spot, whatever is there by then."""
        await expect(self.page.locator("[data-settling]")).to_have_count(0)
        spot = await self.centre(locator)
        async with self.hurrying():
            await locator.click()
            if between:
                await between()
            await self.page.evaluate("new Promise(requestAnimationFrame)")
            await self.page.mouse.click(*spot)

    async def module(self, path, script, argument=None):
        """Runs a function of (one of the page's modules, the argument)."""
        return await self.page.evaluate(
            f"""async (argument) => {{
              const main = document.querySelector("script[type=module]").src;
              return ({script})(await import(new URL("{path}", main)), argument);
            }}""",
            argument,
        )


async def serious_findings(phone):
    found = (await Axe().run(phone.page)).response["violations"]
    return [
        (finding["id"], node["html"])
        for finding in found
        for node in finding["nodes"]
        if finding["impact"] in ("serious", "critical")
    ]
