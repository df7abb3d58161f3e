from playwright.async_api import expect

from tests.support.phone import serious_findings
from tilerace import read_board, solve

# As in a background tab, there are no frames, and the page's own timers are as good as stopped.
HIDE = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  window.requestAnimationFrame = window.setTimeout = () => 0;
  document.dispatchEvent(new Event("visibilitychange"));
}"""


async def add_bot(phone, speed):
    await phone["add-bot"].tap()
    await phone["speeds"].get_by_text(speed).tap()
    await phone.says("seated", f"{speed} bot")


async def start_on(phone, board):
    await phone.start_on(board)
    await phone.racing()


async def test_two_bots_race_a_match_through_a_reload_and_can_be_removed(site, browse):
    phone = await (await browse(site.url)).create()
    await add_bot(phone, "Expert")
    await add_bot(phone, "Regular")
    await phone.says("action-hint", "2 of 2 ready")
    await phone.settings()
    await phone["rounds"].get_by_role("button", name="3").tap()
    await phone["summary"].tap()
    watcher = await site.watch(phone)
    board = "3 1/0 2"
    await start_on(phone, board)
    await watcher.until(lambda: watcher.all("standings"))
    assert not watcher.room["settings"]["wait_for_bots"]
    await phone.page.reload()
    await watcher.sees_racer(1, status="finished", bot=True)
    await phone.keys(solve(read_board(await phone.racing())))
    await expect(phone["point-rows"].locator("li", has_text="Regular bot")).to_have_count(1)
    record = await site.json(f"api/races/{(await watcher.sees(phase='finished'))['record']}")
    assert sorted(racer["name"] for racer in record["racers"]) == ["Ana", "Expert", "Regular"]

    await phone.pick("Regular")
    await phone.twice("remove")
    await watcher.sees_racer(2, left=True)
    await phone.page.reload()
    await phone.says("action-hint", "1 of 1 ready")
    await start_on(phone, board)
    await phone.page.evaluate(HIDE)
    await watcher.sees(race=2, phase="racing")
    await watcher.sees_racer(1, place=1)
    assert len(watcher.room["racers"]) == 2
    assert all(racer["points"] for racer in watcher.room["match"]["racers"])


async def test_a_race_with_a_bot_ends_at_giving_up_and_the_bot_leaves_with_its_owner(site, browse):
    phone = await browse(site.url)
    await phone["solo"].tap()
    await phone["race-bot"].tap()
    assert await serious_findings(phone) == []
    await phone["speeds"].get_by_text("Beginner").tap()
    await phone.says("standings", "Beginner")
    await expect(phone["hint"]).to_be_hidden()
    watcher = await site.watch(phone)
    await phone.twice("give-up")
    await watcher.sees(phase="finished", end_reason="host")
    await phone.says("ending", "You gave up, so the race ended.")
    await phone.twice("leave")
    await watcher.sees_racer(1, left=True)


async def test_a_full_room_says_why_no_bot_came(site, browse):
    phone = await (await browse(site.url)).create()
    await phone.settings()
    await phone["max-racers"].fill("1")
    await phone.says("seated-title", "1 of 1")
    await phone["summary"].tap()
    await phone["add-bot"].tap()
    await phone["speeds"].get_by_text("Expert").tap()
    await phone.says("toast", "no seat for a bot")
