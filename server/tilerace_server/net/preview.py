"""What a chat shows for a link: Open Graph tags, in both languages, written into the page."""

from html import escape
from typing import NamedTuple

from tilerace_server.rules.records import Head

_MARKER = b"<!-- preview -->"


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


def challenge(head: Head) -> Preview:
    size, best = head.race.size.replace("x", "×"), head.results[0]
    if best.time_ms is None:
        return Preview(f"Nobody has solved this {size} yet", "Can you? 还没有人完成，你来试试？")
    title = f"{best.name} solved this {size} in {_clock(best.time_ms)}"
    return Preview(title, "Can you beat that on the same board? 同一个盘面，你能更快吗？")


def replay(head: Head) -> Preview:
    results = (
        f"{result.name} {'DNF' if result.time_ms is None else _clock(result.time_ms)}"
        for result in head.results[:3]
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


def _clock(ms: int) -> str:
    """As the page shows a time: cut to hundredths, never rounded up."""
    minutes, hundredths = divmod(ms // 10, 6000)
    return f"{minutes}:{hundredths / 100:05.2f}" if minutes else f"{hundredths / 100:.2f} s"
