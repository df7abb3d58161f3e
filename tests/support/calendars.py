"""Moving a server's calendar and a browser's to the same moment, and playing a league's day."""

import time
from datetime import UTC, datetime

from tilerace import read_board, solve

EASY = {"size": "3x3", "shuffle": "easy"}


def shift_to(day, hour):
    """The ms from now to that hour in UTC of a day in January 2027, whose 4th is a Monday."""
    return int((datetime(2027, 1, day, hour, tzinfo=UTC).timestamp() - time.time()) * 1000)


def shifted(ms):
    """A script that moves the page's calendar by that much."""
    return f"""{{ const now = Date.now; window.Date = class extends Date {{
      static now() {{ return now() + {ms} }}
      constructor(...given) {{ super(...(given.length ? given : [now() + {ms}])) }} }} }}"""


async def begin_try(phone, button="Play today’s board"):
    await phone["day"].get_by_role("button", name=button).click()
    return await phone.racing()


async def play_try(phone, button="Play today’s board"):
    await phone.keys(solve(read_board(await begin_try(phone, button))))
    await phone.says("day", "Share your result")
