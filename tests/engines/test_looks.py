from tests.support.wire import BOARD


async def test_the_icons_have_a_size_and_the_board_wears_no_focus_ring(page, site):
    host = await site.create(board=BOARD)
    await (await page.open(f"{site.url}?room={host.code}")).join()
    await host.do("start")
    await page.racing()
    await page.keys("L")
    assert await page.run("return [innerWidth, document.hasFocus()]") == [360, True]
    for button in ("mute", "open-options"):
        _, _, width, height = await page.box(f"#{button} svg")
        assert min(width, height) >= 16
    ring = "return getComputedStyle(document.getElementById('board')).outlineStyle"
    assert await page.run(ring) == "none"


async def test_numbers_fit_their_tiles_when_webkit_is_zoomed(start_browser, site):
    """WebKit zooms a font twice if its size is given in container units."""
    page, host = await start_browser("webkit", zoom=2), await site.create(size="4x4")
    await (await page.open(f"{site.url}?room={host.code}")).join()
    await host.do("start")
    await page.racing()
    await page.run("return new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    shares = await page.run(
        """return [...document.getElementById("board").children].map((tile) => {
          const number = new Range();
          number.selectNodeContents(tile);
          const { width, height } = number.getBoundingClientRect();
          return Math.max(width, height) / tile.getBoundingClientRect().width;
        })"""
    )
    assert 0.3 < max(shares) < 0.9
