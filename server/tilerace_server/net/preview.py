"""What a chat shows for a link: Open Graph tags, in both languages, written into the page."""

from html import escape
from typing import NamedTuple

from tilerace_server.rules import standings
from tilerace_server.rules.records import Head

_MARKER = b"<!-- preview -->"
_LISTED = 3


class Preview(NamedTuple):
    title: str
    text: str


HOME = Preview(
    "Tilerace 数字华容道", "Race your friends at the sliding puzzle. 和朋友比拼数字华容道。"
)


def invitation(code: str) -> Preview:
    """It says nothing of the room, so that previews are no way to guess codes."""
    text = "Everyone gets the same board. First to put it in order wins. 同一个盘面，谁先排好谁赢。"
    return Preview(f"Join race {code} · 加入数字华容道比赛", text)


def challenge(head: Head, sender: str | None) -> Preview:
    """The time to beat is that of the seat that sent the link, or else the fastest person's.

    If none of the race's own racers solved it, it is the fastest ghost's.
    """
    size = head.race.size.replace("x", "×")
    own = standings.placings(standings.as_ghosts(head.results), ghosts=())
    earlier = standings.placings(standings.as_ghosts(head.race.ghosts), ghosts=())
    placings = own if own[0].place else earlier
    best = min(
        (placing for placing in placings if placing.place),
        key=lambda placing: (
            placings is own and str(placing.result.seat) != sender,
            placing.result.bot,
        ),
        default=None,
    )
    if not best:
        return Preview(f"Nobody has solved this {size} yet", "Can you? 还没有人完成，你来试试？")
    title = f"{best.label} solved this {size} in {_time(best)}"
    return Preview(title, "Can you beat that on the same board? 同一个盘面，你能更快吗？")


def replay(head: Head) -> Preview:
    """It lists the first three. If those are all ghosts, the best of the racers follows them."""
    placings = standings.placings(head.results, head.race.ghosts)
    best_racer = next(placing for placing in placings if not placing.ghost)
    results = (
        f"{each.place}. {each.label} {_time(each)}" if each.place else f"{each.label} DNF"
        for each in dict.fromkeys([*placings[:_LISTED], best_racer])
    )
    return Preview(
        f"Replay of a {head.race.size.replace('x', '×')} race · 回放", " · ".join(results)
    )


def with_preview(page: bytes, preview: Preview, picture_url: str) -> bytes:
    properties = {
        "og:type": "website",
        "og:site_name": "Tilerace",
        "og:title": preview.title,
        "og:description": preview.text,
        "og:image": picture_url,
    }
    tags = [f'<meta property="{key}" content="{escape(text)}">' for key, text in properties.items()]
    tags.append('<meta name="twitter:card" content="summary_large_image">')
    return page.replace(_MARKER, "".join(tags).encode(), 1)


def _time(placing: standings.Placing) -> str:
    """As the page shows a time: cut to hundredths, never rounded up."""
    minutes, hundredths = divmod((placing.result.own_ms or 0) // 10, 6000)
    time = f"{minutes}:{hundredths / 100:05.2f}" if minutes else f"{hundredths / 100:.2f} s"
    waited = f" after waiting {placing.result.wait_ms / 1000:.1f} s" * bool(placing.result.wait_ms)
    return time + waited + " with help" * placing.result.helped
