"""What stands around a board's cells: boxes, code, comments, labels and titles."""

import re

from tilerace.notation.cells import WORD, not_a_tile, tile_of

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
