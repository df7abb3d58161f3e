"""Boards, sizes and moves, read as people type or paste them."""

import itertools
import re
import unicodedata

from tilerace.board import SIDES, Board, Size
from tilerace.errors import InputError, quoted

MAX_STEPS = 50_000
MAX_BOARD_TEXT = 16_384

_SIZE = re.compile(r"([0-9]{1,3})(?:\s*[x×*]\s*([0-9]{1,3}))?")
_ROW_BREAK = re.compile(r"[\r\n/\])}]")
_LIST = re.compile(r"\s*[\[({][^,]*,")
_ROW_BREAK_IN_A_LINE = re.compile(r"[;|]")
_WORD = re.compile(r"""[^\s,;|、\[({"']+""")
_TILE = re.compile(r"([0-9]{1,4})(?:\.0*)?")  # as a spreadsheet or NumPy may print it
_CODE_MARKS = re.compile(r"```[a-z]*$|`", re.MULTILINE)  # from a chat
_BLANKS = ("_", "__", ".", "x")
_SLIDE = re.compile(r"([udlr])\s*([0-9]*)|([^\s,])")

_Rows = list[list[str]]


def read_size(text: str) -> Size:
    """Reads `4x3` (four columns, three rows), `4X3`, `4×3`, `4*3`, or `4` for a square."""
    match = _SIZE.fullmatch(_plain(text))
    if not match:
        message = f"{quoted(text)} is not a size. Write it like 4x4."
        raise InputError(message, "size_text", text=text[:24])
    return Size(int(match[1]), int(match[2] or match[1]))


def read_board(text: str, size: Size | None = None) -> Board:
    """Reads a board, solvable or not. A `size` shapes a flat list, and must fit any other text."""
    if len(text) > MAX_BOARD_TEXT:
        message = f"This is too long for a board: over {MAX_BOARD_TEXT:,} characters."
        raise InputError(message, "board_length")
    stated, rows = _split_size(_plain(text))
    if not rows:
        raise InputError("The board is empty. Write it like 1 2 3/4 5 6/7 0 8.", "board_empty")
    tiles = [_tile(word) for row in rows for word in row]
    sizes = [known for known in (size, stated, _shape(rows)) if known] or [_square(len(tiles))]
    wanted, found = sizes[0], next((other for other in sizes if other != sizes[0]), None)
    if found:
        message = f"The size is given as {wanted}, but the board is {found}."
        raise InputError(message, "size_conflict", size=str(wanted), found=str(found))
    return Board(wanted, tiles)


def read_moves(text: str) -> str:
    """Reads moves in any case, spaced or counted (`r2 u`), and gives plain letters (`RRU`)."""
    runs, steps = [], 0
    for slide in _SLIDE.finditer(_plain(text)):
        letter, digits, stray = slide.groups()
        if stray:
            message = f"{quoted(stray)} is no move. Use U, D, L and R, with counts like R2."
            raise InputError(message, "move_text")
        # Nine digits already pass the limit, so the rest need not become a number.
        count = int(digits.lstrip("0")[:9] or 0) if digits else 1
        if count == 0:
            raise InputError(f"{quoted(slide[0].upper())} has a count of zero.", "move_text")
        steps += count
        if steps > MAX_STEPS:
            raise InputError(f"These moves come to over {MAX_STEPS:,} steps.", "too_many_steps")
        runs.append(letter.upper() * count)
    return "".join(runs)


def counted(moves: str) -> str:
    """Writes plain letters (`RRU`) with counts (`R2U`)."""
    slides = ((letter, len(list(run))) for letter, run in itertools.groupby(moves))
    return "".join(letter if count == 1 else f"{letter}{count}" for letter, count in slides)


def _plain(text: str) -> str:
    lines = unicodedata.normalize("NFKC", text).replace("\ufeff", "").lower().splitlines()
    return _CODE_MARKS.sub("", "\n".join(lines)).strip()


def _split_size(text: str) -> tuple[Size | None, _Rows]:
    """Takes off a `3x3:` prefix, or a first line that holds only the size."""
    prefix, colon, rest = text.partition(":")
    if colon:
        return read_size(prefix), _rows(rest)
    first, *others = text.splitlines() or [""]
    first, below = first.strip(" \t,;\"'"), _rows("\n".join(others))
    match = _SIZE.fullmatch(first)
    if not match or not below:
        return None, _rows(text)
    words = [word for row in below for word in row]
    if match[2]:
        # `3 x 2` is a row if its x is the only blank.
        is_size = any(word in _BLANKS or not word.strip("0") for word in words)
    else:
        # A lone number is a tile if it heads a column of tiles, and a row if it is like `10/32`.
        is_size = len(words) == int(first) ** 2 or _WORD.findall(others[0]) != [others[0].strip()]
    return (read_size(first), below) if is_size else (None, _rows(text))


def _rows(text: str) -> _Rows:
    # In a bracketed list with commas, line breaks are only layout.
    text = " ".join(text.split()) if _LIST.match(text) else text
    lines = [line for line in _ROW_BREAK.split(text) if _WORD.search(line)]
    if len(lines) == 1:
        lines = _ROW_BREAK_IN_A_LINE.split(lines[0])
    rows = [words for line in lines if (words := _WORD.findall(line))]
    # Up to ten cells, a tile is one character, and so needs no separator: `123/456/708`.
    packed = all(len(row) == 1 and len(row[0]) > 1 for row in rows)
    if packed and sum(len(row[0]) for row in rows) <= 10:
        words = [row[0] for row in rows]
        if all(char in _BLANKS or _TILE.match(char) for word in words for char in word):
            return [list(word) for word in words]
    return rows


def _tile(word: str) -> int:
    if word in _BLANKS:
        return 0
    match = _TILE.fullmatch(word)
    if not match:
        message = f"{quoted(word)} is not a tile. Use numbers with spaces between, and 0 as blank."
        raise InputError(message, "tile_text", text=word[:24])
    return int(match[1])


def _shape(rows: _Rows) -> Size | None:
    """The size that the rows draw, or None for a flat list."""
    if len(rows) == 1 or all(len(row) == 1 for row in rows):
        return None
    width = len(rows[0])
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            message = f"Row {number} has {len(row)} cells, but row 1 has {width}. The blank is 0."
            raise InputError(message, "ragged_rows", row=number, found=len(row), cells=width)
    return Size(width, len(rows))


def _square(cells: int) -> Size:
    fits = [Size(width, height) for height in SIDES for width in SIDES if width * height == cells]
    for size in fits:
        if size.width == size.height:
            return size
    if not fits:
        raise InputError(f"No board from 2x2 to 10x10 has {cells} cells.", "no_size", found=cells)
    options = " or ".join(map(str, fits))
    message = f"{cells} cells could be {options}. Put the size first, like '{fits[0]}: …'."
    raise InputError(message, "size_needed", found=cells, example=str(fits[0]))
