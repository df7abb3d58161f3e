"""A board's cells: how to find them among boxes, comments and titles, and the tile in each."""

import math
import re
from itertools import pairwise

from tilerace.errors import InputError, quoted

Rows = list[list[str]]

WORD = re.compile(r"""[^\s,;:|、\[\](){}/"']+""")

_BLANKS = {*"_.x-*b□■·空", "__", "--", "none", "null", "nil", "nan", "blank", "empty"}
# As a spreadsheet or NumPy may print it: `7`, `07`, `7.`, `7.0` or `7.0e+00`.
_NUMBER = re.compile(r"-?[0-9]{1,4}(?:\.[0-9]*)?(?:e[+-]0[01])?")
_ROW_BREAK = re.compile(r"[\n/\])}]+")
_ROW_BREAK_IN_A_LINE = re.compile(r"[;|]+")
_LIST = re.compile(r"\s*[\[({][^,]*,")
_OPENING = re.compile(r"\A[\s,;\[({]*[\[({]")
_DELIMITERS = ",、;|\t"  # the likeliest first, since a tab may be only padding
_MAX_DELIMITERS = 1_000  # in a table whose empty cells are looked at one by one
_MAX_PACKED = 10

_BOX = dict.fromkeys(range(0x2500, 0x2580), "-") | dict.fromkeys(map(ord, "│┃┆┇┊┋╎╏║"), "|")
_RULE = re.compile(r"[-=][^-=]*[-=]|___")
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_NUMPY_SCALAR = re.compile(r"np\.[a-z]{3,5}[0-9]{1,2}\(([-0-9.]{1,8})\)")
_NUMPY_ARRAY = re.compile(r"(?:np\.|numpy\.|torch\.)?(?:array|matrix|tensor)(?=\()|dtype=[\w.']+")
# `#1` is part of a title, and `#N/A` and `#REF!` are a spreadsheet's broken cells.
_HASH = re.compile(r"#(?![0-9]|n/a|[a-z/0]{3,5}[!?])")
_LABEL = re.compile(r"[^:=]*[:=]")
_LONE_NUMBER = re.compile(r"\s*[0-9]{1,3}[\s,;]*")
# An x is left out because sizes and blanks are written with it.
_TEXT = re.compile(r"[^\W\d_x]|[#=]")
_DIGIT = re.compile(r"[0-9]")
# A word or a date. One Latin letter among digits is more likely a tile, as in `7x8` or `9 a b`.
_PROSE = re.compile(r"[a-z]{2}|[^\W\d_a-z空]|[0-9]{4}-[0-9]{2}-")


def tile_of(word: str) -> int | None:
    """The tile that a word stands for, with 0 for the blank, or None if it is no tile."""
    if word in _BLANKS:
        return 0
    if not _NUMBER.fullmatch(word):
        return None
    number = float(word)
    if number == -1:
        return 0
    return int(number) if number >= 0 and number.is_integer() else None


def read_tiles(rows: Rows) -> list[int]:
    """The tiles in row order. Where they run from 1 with no blank, the highest is the blank."""
    tiles = []
    for word in (word for row in rows for word in row):
        if (tile := tile_of(word)) is None:
            raise not_a_tile(word)
        tiles.append(tile)
    if tiles and sorted(tiles) == list(range(1, len(tiles) + 1)):
        tiles[tiles.index(len(tiles))] = 0
    return tiles


def not_a_tile(word: str) -> InputError:
    message = f"{quoted(word)} is not a tile. Use numbers with spaces between, and 0 as blank."
    return InputError(message, "tile_text", text=word[:24])


def split_rows(text: str) -> Rows:
    """Each row's cells. An empty cell is the blank if nothing else is, and otherwise padding."""
    lines = _row_texts(text)
    rows = [WORD.findall(line) for line in lines]
    if _is_packed(rows):
        return [list(word) for (word,) in rows]
    if any(tile_of(word) == 0 for row in rows for word in row):
        return rows
    table = _with_empty_cells(lines) or rows
    is_ragged = len({len(row) for row in table}) > 1
    return (is_ragged and "/" not in text and _with_a_gap(lines)) or table


def _row_texts(text: str) -> list[str]:
    # In a bracketed list with commas, line breaks are only layout.
    text = " ".join(text.split()) if _LIST.match(text) else text
    lines = list(filter(WORD.search, _ROW_BREAK.split(text)))
    if len(lines) != 1:
        return lines
    # In a single line, semicolons and bars end rows, unless they come after every cell.
    parts = list(filter(WORD.search, _ROW_BREAK_IN_A_LINE.split(lines[0])))
    rows = [WORD.findall(part) for part in parts]
    return parts if _is_packed(rows) or any(len(row) > 1 for row in rows) else lines


def _is_packed(rows: Rows) -> bool:
    """Up to ten cells, a tile is one character, and so needs no separator: `123/456/708`."""
    if not all(len(row) == 1 and len(row[0]) > 1 for row in rows):
        return False
    cells = "".join(word for (word,) in rows)
    return len(cells) <= _MAX_PACKED and None not in map(tile_of, cells)


def _with_empty_cells(lines: list[str]) -> Rows | None:
    """The rows with 0 in each empty cell, or None if the lines are not a regular table."""
    delimiter = next((mark for mark in _DELIMITERS if all(mark in line for line in lines)), None)
    if not delimiter or sum(line.count(delimiter) for line in lines) > _MAX_DELIMITERS:
        return None
    table = [
        [WORD.findall(cell) for cell in _OPENING.sub("", line).split(delimiter)] for line in lines
    ]
    if len({len(row) for row in table}) != 1:
        return None
    # A column with nothing in it is a margin, or the outside of a box.
    used = [at for at, column in enumerate(zip(*table, strict=True)) if any(column)]
    kept = used if len(table) > 1 else _flat_cells(used, len(table[0]))
    return [[word for at in kept for word in row[at] or ["0"]] for row in table]


def _with_a_gap(lines: list[str]) -> Rows | None:
    """The rows with 0 where aligned columns have a gap, or None if they do not show just one."""
    rows = [list(WORD.finditer(line)) for line in lines]
    width = max(map(len, rows))
    short = [at for at, row in enumerate(rows) if len(row) < width]
    if len(short) != 1 or len(rows[at := short[0]]) != width - 1:
        return None
    # The first line may have lost its indent, to a label or to the trimming of the whole text.
    full = [row for row in rows[1:] if len(row) == width] or rows[:1]
    columns = [
        range(min(word.start() for word in words), max(word.end() for word in words))
        for words in zip(*full, strict=True)
    ]
    cells = [
        " ".join(word[0] for word in rows[at] if _overlaps(word, column)) for column in columns
    ]
    apart = all(left.stop < right.start for left, right in pairwise(columns))
    if not apart or [*filter(None, cells)] != [word[0] for word in rows[at]]:
        return None
    # A short row also seems to end in the gap once a chat has squeezed or stripped its spaces.
    # So some spaces must have survived: those of the gap itself, or an indent.
    indented = any(line.startswith(" ") for line in (lines[1:] if at else lines[:1]))
    if not cells[-1] and len(lines[at]) < columns[-1].stop and not indented:
        return None
    table = [[word[0] for word in row] for row in rows]
    table[at] = [cell or "0" for cell in cells]
    return table


def _overlaps(word: re.Match[str], column: range) -> bool:
    return word.start() < column.stop and column.start < word.end()


def _flat_cells(used: list[int], count: int) -> range:
    """Empty cells at the ends of a flat list are padding, unless it still lacks its blank."""
    inner = range(used[0], used[-1] + 1)
    has_blank = len(used) < len(inner)
    is_square = math.isqrt(len(inner)) ** 2 == len(inner)
    return inner if has_blank or is_square else range(count)


def unboxed(text: str) -> str:
    """The text with bars and dashes for the characters that draw boxes."""
    return text.translate(_BOX)


def split_remarks(text: str) -> tuple[list[str], list[str]]:
    """Gives the lines that hold the board and its size, and the remarks taken from around them."""
    text = _NUMPY_ARRAY.sub("", _NUMPY_SCALAR.sub(r"\1", text))
    lines: list[str] = []
    remarks: list[str] = []
    labels_of_tiles = []
    for line in filter(str.strip, text.split("\n")):
        line, comment = _split_comment(line)
        if not _is_rule(line):
            label, line = _split_label(line)
            lines.append(line)
            remarks += filter(None, (label, comment))
            if label and sum(tile_of(word) is not None for word in WORD.findall(line)) > 1:
                labels_of_tiles.append(label)
    if len(labels_of_tiles) > 1:  # they could name rows, columns or separate boards
        raise not_a_tile(labels_of_tiles[1].strip())
    filled = [at for at, line in enumerate(lines) if line.strip(" \t,;|\"'")]
    if not filled:
        return [], remarks
    # Text that is all titles stays, so that the refusal can quote what is not a tile.
    body = [at for at in filled if not _is_title(lines[at])] or filled
    start, end = body[0], body[-1] + 1
    return lines[start:end], remarks + lines[:start] + lines[end:]


def _is_rule(line: str) -> bool:
    """Whether it is a line such as `+---+---+` or `|:-:|:-:|`. A single dash is a blank."""
    return not _LETTER_OR_DIGIT.search(line) and bool(_RULE.search(line))


def _split_comment(line: str) -> tuple[str, str]:
    start = mark.start() if (mark := _HASH.search(line)) else len(line)
    # With no text after them, two slashes only end a row.
    slashes = line.find("//", 0, start)
    if slashes >= 0 and _TEXT.search(line, slashes, start):
        start = slashes
    return line[:start], line[start:]


def _split_label(line: str) -> tuple[str, str]:
    """Takes off `Scramble:` or `board =`, and the whole of a line such as `Moves: 31`."""
    label = _LABEL.match(line)
    if not label or not _TEXT.search(label[0]):
        return "", line
    rest = line[label.end() :]
    return (line, "") if _LONE_NUMBER.fullmatch(rest) else (label[0], rest)


def _is_title(line: str) -> bool:
    """Whether it is a title, a header or a footer, rather than a row with a mistake in it."""
    words = WORD.findall(line)
    others = [word for word in words if tile_of(word) is None]
    if not others:
        return False
    is_header = len(others) == len(words) > 1 and all(map(_TEXT.search, words))  # `V1,V2,V3`
    if is_header or not _DIGIT.search(line):
        return True
    return 2 * len(others) >= len(words) and any(map(_PROSE.search, others))
