"""A board's size: as it is written, and as its cells imply."""

import re
from collections.abc import Collection

from tilerace.board import SIDES, Size
from tilerace.errors import InputError, quoted
from tilerace.notation.cells import Rows
from tilerace.text import folded

SIZE = re.compile(r"([0-9]{1,3})(?:\s*[x×*]\s*([0-9]{1,3}))?")
_MAX_SIZE_TEXT = 64


def read_size(text: str) -> Size:
    """Reads `4x3` (four columns, three rows), `4X3`, `4×3`, `4*3`, or `4` for a square."""
    match = len(text.strip()) <= _MAX_SIZE_TEXT and SIZE.fullmatch(folded(text).strip())
    if not match:
        message = f"{quoted(text)} is not a size. Write it like 4x4."
        raise InputError(message, "size_text", text=text[:24])
    return Size(int(match[1]), int(match[2] or match[1]))


def size_of(rows: Rows, given: Size | None, stated: list[Size], hints: Collection[int]) -> Size:
    """The one size that the caller, the text and the rows' shape all allow.

    `stated` is what the text's own size can mean. `hints` are the numbers in its remarks.
    """
    drawn = _drawn(rows)
    if given and drawn and given != drawn:
        raise _conflict(given, drawn)
    if known := given or drawn:
        if stated and known not in stated:
            raise _conflict(given, stated[0]) if given else _conflict(stated[0], known)
        return known
    cells = sum(map(len, rows))
    options = stated or _likely(cells, hints)
    if len(options) > 1:
        listed, example = " or ".join(map(str, options)), str(options[0])
        message = f"{cells} cells could be {listed}. Put the size first, like '{example}: …'."
        raise InputError(message, "size_needed", found=cells, example=example)
    return options[0]


def fitting(cells: int) -> list[Size]:
    return [Size(width, height) for height in SIDES for width in SIDES if width * height == cells]


def _drawn(rows: Rows) -> Size | None:
    """The size that the rows draw, or None for a flat list."""
    if len(rows) == 1 or all(len(row) == 1 for row in rows):
        return None
    width = len(rows[0])
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            message = f"Row {number} has {len(row)} cells, but row 1 has {width}. The blank is 0."
            raise InputError(message, "ragged_rows", row=number, found=len(row), cells=width)
    return Size(width, len(rows))


def _likely(cells: int, hints: Collection[int]) -> list[Size]:
    """The sizes of a flat list: just the square, unless a title such as `2x8` suggests another."""
    fits = fitting(cells)
    if not fits:
        raise InputError(f"No board from 2x2 to 10x10 has {cells} cells.", "no_size", found=cells)
    squares = [size for size in fits if size.width == size.height]
    hinted = any(size.width in hints and size.height in hints for size in {*fits} - {*squares})
    return squares if squares and not hinted else fits


def _conflict(wanted: Size, found: Size) -> InputError:
    message = f"The size is given as {wanted}, but the board is {found}."
    return InputError(message, "size_conflict", size=str(wanted), found=str(found))
