"""first_release.json is what that release's page had kept, in Chromium, for a racer who had set
every option but hovering, won a 3x3, and made two moves offline in the room's second race."""

import json
from pathlib import Path

from playwright.async_api import expect

from tests.support.wire import BOARD

KEPT = Path(__file__).with_name("first_release.json").read_text()


async def test_what_the_first_release_kept_in_the_browser_opens_whole(site, browse):
    host, guest = await site.race(2)
    await host.do("end")
    await host.do("settings", settings={"board": BOARD})
    await host.do("start")
    await guest.sees(phase="racing", race=2)
    await guest.close()
    old = json.loads(KEPT)["history"]
    kept = json.loads(KEPT.replace(old["room"], host.code).replace(old["token"], guest.token))

    phone = await browse(site.url)
    await phone.page.evaluate(
        "(kept) => { Object.assign(localStorage, kept) }", kept["localStorage"]
    )
    await phone.page.reload()
    await expect(phone["home-name"]).to_have_value("华容道")
    await expect(phone.page.locator("html[lang=zh-Hans][data-theme=dark]")).to_be_visible()
    await expect(
        phone.page.locator("#mute[aria-pressed=true], #options input:checked")
    ).to_have_count(3)

    await phone.page.goto(f"{site.url}?room={host.code}")
    await host.sees_racer(1, steps=2, distance=1)
    await host.do("end")
    await phone.says("after", "0.41")
    await phone.says("after", "23 步")

    await phone.page.evaluate(
        "(seat) => { localStorage.clear(); history.replaceState(seat, '') }", kept["history"]
    )
    await phone.page.reload()
    await expect(phone["result-rows"].locator(".own")).to_contain_text("Guest 1")
