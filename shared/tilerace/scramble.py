"""The seeded scramble. It is part of the protocol: a size and a seed never change their board."""

import hashlib
import itertools
import struct
from collections.abc import Iterator
from typing import Literal, get_args

from tilerace.board import Board, Size
from tilerace.errors import InputError
from tilerace.text import read_seed

Blank = Literal["anywhere", "corner"]

_LEAST_DISTANCE = 4


def scramble(size: Size, seed: str, blank: Blank = "anywhere") -> Board:
    """A solvable board, drawn evenly from all those of distance 4 or more."""
    shuffled = size.cells - (read_blank(blank) == "corner")
    words = _words(f"tilerace/1/{size}/{read_seed(seed)}")
    while True:
        tiles = [*range(1, size.cells), 0]
        for cell in range(shuffled - 1, 0, -1):
            other = _below(cell + 1, words)
            tiles[cell], tiles[other] = tiles[other], tiles[cell]
        if not Board(size, tiles).solvable:
            first, second = [cell for cell in range(3) if tiles[cell]][:2]
            tiles[first], tiles[second] = tiles[second], tiles[first]
        board = Board(size, tiles)
        if board.distance >= _LEAST_DISTANCE:
            return board


def read_blank(text: str) -> Blank:
    choices: tuple[Blank, ...] = get_args(Blank)
    if text not in choices:
        raise InputError("The blank starts 'anywhere' or in the 'corner'.", "blank")
    return text


def _words(prefix: str) -> Iterator[int]:
    for block in itertools.count():
        yield from struct.unpack(">8I", hashlib.sha256(f"{prefix}/{block}".encode()).digest())


def _below(bound: int, words: Iterator[int]) -> int:
    # Words past the last whole multiple of the bound would favour small results.
    fair = 2**32 - 2**32 % bound
    return next(word for word in words if word < fair) % bound
