"""Boards, read in stages: set remarks aside, take off the size, split rows, then read tiles.

The stages can afford to be generous, because what they leave must hold each tile exactly once.
Where they fail, the `_as_…` functions look for a likelier cause to name.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from tilerace.board import SIDES, Board, Size
from tilerace.errors import InputError, quoted
from tilerace.links import MAX_LINK_TEXT, read_link
from tilerace.notation.cells import (
    WORD,
    Rows,
    not_a_tile,
    read_tiles,
    split_remarks,
    split_rows,
    tile_of,
    unboxed,
)
from tilerace.notation.moves import read_moves
from tilerace.notation.sizes import SIZE, fitting, read_size, size_of
from tilerace.text import folded

MAX_BOARD_TEXT = 16_384
# These bound the work on any text. The largest board has 100 words, perhaps one to a line.
_MAX_WORDS, _MAX_LINES = 1_000, 300

_CANONICAL = re.compile(r"[0-9]{1,2}(?:[ /][0-9]{1,2}){3,99}")
_FILLED_LINE = re.compile(r"\S.*")
_EMPTY_LINE = re.compile(r"\n\s*\n")
_SMALL_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,3}(?![0-9])")

_MOST_WORDS_BEFORE = 2  # that are numbers and no tiles, such as the two sides of a size

_OUR_LINK = re.compile(r"[?&](?:room|replay|challenge)=|/api/races/")
_ANY_LINK = re.compile(r"://|\bwww\.")
_BROKEN_CELL = re.compile(r"#?\bn/a\b|#div/0!")
_NO_TILES_FOUND = ("board_empty", "size_text", "tile_text")


def read_board(text: str, size: Size | None = None) -> Board:
    """Reads a board, solvable or not. A `size` shapes a flat list, and must fit any other text."""
    if board := _stored_board(text, size):
        return board
    text = _short(unboxed(folded(_short(text))))
    try:
        return _one_board(text, size)
    except InputError as error:
        if board := _start_before_a_goal(text, size):
            return board
        likelier = _as_several(text, size) or _as_link(text, error) or _as_broken_cell(text)
        raise likelier or error from None


def challenge_in_place_of_board(text: str) -> str | None:
    """The record that a challenge link names, unless the link is only a remark on a board."""
    if len(text) > MAX_LINK_TEXT or not (challenge := read_link(text).challenge):
        return None
    try:
        read_board(text)
    except InputError:
        return challenge
    return None


def _one_board(text: str, size: Size | None) -> Board:
    lines, remarks = split_remarks(text)
    stated, rows = _split_size(lines)
    if not rows:
        raise InputError("The board is empty. Write it like 1 2 3/4 5 6/7 0 8.", "board_empty")
    hints = {int(number) for number in _SMALL_NUMBER.findall(" ".join(remarks))}
    try:
        tiles = read_tiles(rows)
        board = Board(size_of(rows, size, stated, hints), tiles)
    except InputError as error:
        likelier = _as_moves(lines) or _as_indexed(rows, size, stated) or _as_side_by_side(rows)
        raise likelier or error from None
    _require_no_row_among(remarks, board.size)
    return board


def _start_before_a_goal(text: str, size: Size | None) -> Board | None:
    """The first of two boards, as many solvers' files have them. The second must be our goal."""
    for first, second in _halves(text):
        try:
            start = _one_board(first, size)
            goal = _one_board(second, start.size)
        except InputError as error:
            if error.reason == "board_index" and _is_a_board(second, size):
                raise
            continue
        if goal.solved:
            return start
        last = start.size.cells - 1
        message = f"These are two boards, and the second is not our goal, 1 to {last} with the "
        raise InputError(f"{message}blank last. Give one board.", "board_goal", last=last)
    return None


def _stored_board(text: str, size: Size | None) -> Board | None:
    """A shortcut for what `str(board)` writes, which the server reads for every race."""
    if _CANONICAL.fullmatch(text) and "/" in text and " " in text:
        rows = [row.split() for row in text.split("/")]
        with suppress(InputError):
            return Board(size_of(rows, size, [], ()), map(int, text.replace("/", " ").split()))
    return None


def _short(text: str) -> str:
    if (
        len(text) > MAX_BOARD_TEXT
        or len(WORD.findall(text)) > _MAX_WORDS
        or len(_FILLED_LINE.findall(text)) > _MAX_LINES
    ):
        limits = f"{MAX_BOARD_TEXT:,} characters, {_MAX_WORDS:,} words or {_MAX_LINES} lines"
        raise InputError(f"This is too long for a board: over {limits}.", "board_length")
    return text


def _split_size(lines: list[str]) -> tuple[list[Size], Rows]:
    """Takes off a `3x3:` prefix, or a size on the first line or before a flat list."""
    text = "\n".join(lines)
    if text.count(":") == 1:
        prefix, _, rest = text.partition(":")
        return [read_size(prefix)], split_rows(rest)
    below = split_rows("\n".join(lines[1:]))
    if below and (stated := _size_line(lines[0], below)):
        return stated, below
    rows = split_rows(text)
    for count in (1, 2) if len(rows) == 1 else ():
        words, flat = rows[0][:count], rows[0][count:]
        stated = _size_line(" ".join(words), [flat]) if fitting(len(flat)) else []
        if stated and stated[0].cells == len(flat):
            return stated, [flat]
    return [], rows


def _size_line(line: str, below: Rows) -> list[Size]:
    """The sizes that a first line can mean, or none if it is a row.

    `3 x 2`, `3 2` and `3` can be either. A size's numbers come again as tiles, and a row's do not.
    """
    tiles = {tile_of(word) for row in below for word in row}
    written = SIZE.fullmatch(line.strip().strip(" \t,;\"'"))
    if written and written[2] and 0 in tiles:
        return [read_size(written[0])]  # its x cannot be the blank
    words = filter(None, written.groups()) if written else WORD.findall(line)
    sides = [tile_of(word) or 0 for word in words]
    if not all(side in SIDES and side in tiles for side in sides):
        return []
    if written:
        return [read_size(written[0])]
    if len(sides) == 2:
        # Files give rows before columns, or the reverse. Only the rows below can tell which.
        return list(dict.fromkeys([Size(*reversed(sides)), Size(*sides)]))
    return []


def _require_no_row_among(remarks: list[str], size: Size) -> None:
    """A remark with the tiles that would come next, like `# 7 8`, may be a larger board's row."""
    next_row = range(size.cells, size.cells + size.width + 1)
    for words in map(WORD.findall, remarks):
        if sum(tile_of(word) in next_row for word in set(words)) >= size.width - 1:
            raise not_a_tile(next((word for word in words if tile_of(word) is None), words[0]))


def _halves(text: str) -> Iterator[tuple[str, str]]:
    """Each way to cut the text in two that leaves as many tiles after the cut as before it.

    What stands between the _halves, such as `Goal:` or an arrow, is left out.
    """
    tiles = [word for word in WORD.finditer(text) if _holds_tiles(word[0])]
    for before in range(len(tiles) % 2, min(_MOST_WORDS_BEFORE + 1, len(tiles) - 1), 2):
        middle = (len(tiles) + before) // 2
        end, start = tiles[middle - 1].end(), tiles[middle].start()
        # Where each has its own lines it keeps them whole, with their empty cells and boxes.
        if "\n" in text[end:start]:
            end, start = text.index("\n", end), text.rindex("\n", end, start)
        yield text[:end], text[start:]


def _holds_tiles(word: str) -> bool:
    """A word of digits may be a whole row, like `123`, or a whole board."""
    return word.isdigit() or tile_of(word) is not None


def _is_a_board(text: str, size: Size | None) -> bool:
    """A flat list that lacks only its size is one too."""
    try:
        _one_board(text, size)
    except InputError as error:
        return error.reason == "size_needed"
    return True


def _as_several(text: str, size: Size | None) -> InputError | None:
    """Most of the lines or paragraphs must be boards, since a row like `1 2 3 4` is one too."""
    for parts in (text.split("\n"), _EMPTY_LINE.split(text)):
        numbered = [part for part in parts if any(map(str.isdigit, part))]
        boards = sum(_is_a_board(part, size) for part in numbered)
        if boards > 1 and 2 * boards > len(numbered):
            return InputError("These are several boards. Give one board.", "board_several")
    return None


def _as_side_by_side(rows: Rows) -> InputError | None:
    """A word in the middle of a row, such as an arrow, belongs to neither board."""
    if len(rows) == 1:
        return None
    left = [row[: len(row) // 2] for row in rows]
    right = [row[(len(row) + 1) // 2 :] for row in rows]
    try:
        for half in (left, right):
            Board(size_of(half, None, [], ()), read_tiles(half))
    except InputError:
        return None
    return InputError("These are two boards, side by side. Give one board.", "board_several")


def _as_link(text: str, error: InputError) -> InputError | None:
    """Another site's link may be the source of a board, whose own `error` then says more."""
    if _OUR_LINK.search(text) or (_ANY_LINK.search(text) and error.reason in _NO_TILES_FOUND):
        message = "This is a link, not a board. Write its tiles, like 1 2 3/4 5 6/7 0 8."
        return InputError(message, "board_link")
    return None


def _as_broken_cell(text: str) -> InputError | None:
    """Names the whole of `n/a` or `#div/0!`, which would else be cut at the slash, as rows are."""
    cell = _BROKEN_CELL.search(text)
    return not_a_tile(cell[0]) if cell else None


def _as_moves(lines: list[str]) -> InputError | None:
    try:
        read_moves(" ".join(lines))
    except InputError:
        return None
    message = "These are moves, not a board. Write its tiles, like 1 2 3/4 5 6/7 0 8."
    return InputError(message, "board_moves")


def _as_indexed(rows: Rows, given: Size | None, stated: list[Size]) -> InputError | None:
    """Names an index that alone spoils a board. It is not dropped: it could be mistyped tiles."""
    cells = sum(map(len, rows))
    if len(rows) == 1 and fitting(cells) and {*map(tile_of, rows[0])} == {*range(cells)}:
        return None  # it is a whole board as it stands, and lacks only its size
    for index, rest in _indexes(rows):
        with suppress(InputError):
            Board(size_of(rest, given, stated, ()), read_tiles(rest))
            text = " ".join(index)
            message = f"{quoted(text)} looks like an index, not part of the board. Remove it."
            return InputError(message, "board_index", text=text[:24])
    return None


def _indexes(rows: Rows) -> Iterator[tuple[list[str], Rows]]:
    """What could number the board, its columns or its rows, each with the rows that it leaves."""
    first, *others = rows
    if tile_of(first[0]) is not None:
        yield first[:1], [row for row in (first[1:], *others) if row]
    if _counts(first):
        yield first, others
    for body in (rows, others):  # with no header, and under one
        if _counts(column := [row[0] for row in body]):
            yield column, [row[1:] for row in body]


def _counts(words: list[str]) -> bool:
    numbers, count = list(map(tile_of, words)), len(words)
    return count > 1 and numbers in (list(range(count)), list(range(1, count + 1)))
