"""The seeded scramble. It is part of the protocol: the same arguments always give one board."""

import hashlib
import itertools
import math
import struct
from collections.abc import Iterator
from typing import Literal, get_args

from tilerace.board import Board, Size, gaps, sources
from tilerace.errors import InputError
from tilerace.notation import read_size
from tilerace.text import read_seed

Blank = Literal["anywhere", "corner"]
Shuffle = Literal["full", "medium", "easy"]

_LEAST_DISTANCE = 4
# The bounds on the shortest solution of a 3x3 board. Other sizes go by their number of tiles.
_STEPS_FOR_8_TILES = {"easy": (4, 8), "medium": (10, 16)}
_SHORTEST_LOOP = 4  # the steps that take the blank out of its corner and back by another way


def scramble(
    size: Size | str, seed: str, blank: Blank = "anywhere", shuffle: Shuffle = "full"
) -> Board:
    """The seed's board, which is solvable and never solved."""
    size = read_size(size) if isinstance(size, str) else size
    in_corner = read_blank(blank) == "corner"
    words = _words(f"tilerace/1/{size}/{read_seed(seed)}")
    if read_shuffle(shuffle) == "full":
        return _any_board(size, in_corner, words)
    least, most = (math.ceil(steps * (size.cells - 1) / 8) for steps in _STEPS_FOR_8_TILES[shuffle])
    return _near_board(size, in_corner, words, least, max(most, _SHORTEST_LOOP))


def read_blank(text: str) -> Blank:
    choices: tuple[Blank, ...] = get_args(Blank)
    if text not in choices:
        raise InputError("The blank starts 'anywhere' or in the 'corner'.", "blank")
    return text


def read_shuffle(text: str) -> Shuffle:
    choices: tuple[Shuffle, ...] = get_args(Shuffle)
    if text not in choices:
        raise InputError("The shuffle is 'easy', 'medium' or 'full'.", "shuffle")
    return text


def _any_board(size: Size, in_corner: bool, words: Iterator[int]) -> Board:
    """Drawn evenly from all solvable boards of distance 4 or more."""
    shuffled = size.cells - in_corner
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


def _near_board(size: Size, in_corner: bool, words: Iterator[int], least: int, most: int) -> Board:
    """Walks away from the goal, to a board whose shortest solution has `least` to `most` steps.

    That takes no search: no solution is shorter than the board's distance, and the walk, played
    backwards, is a solution.
    """
    goal = Board(size, [*range(1, size.cells), 0])
    way_back = gaps(size)[-1] if in_corner else [0] * size.cells
    while True:
        board, steps, came_from = goal.copy(), 0, None
        wanted = least + _below(most - least + 1, words)
        while steps + way_back[board.blank] < wanted:
            letters, came_from = _ways_on(board, came_from), board.blank
            board.move(letters[_below(len(letters), words)])
            steps += 1
        steps += way_back[board.blank]
        for letter in "LU" if in_corner else "":
            while letter in board.legal_moves:
                board.move(letter)
        if board.distance >= least and steps <= most:
            return board


def _ways_on(board: Board, came_from: int | None) -> str:
    """Of the moves that do not go back, those that add to the distance, or else all."""
    between, blank = gaps(board.size), board.blank
    onward = away = ""
    for letter, cell in sources(board.size)[blank].items():
        if cell != came_from:
            onward += letter
            from_home = between[board.tiles[cell] - 1]
            if from_home[blank] > from_home[cell]:
                away += letter
    return away or onward


def _words(prefix: str) -> Iterator[int]:
    for block in itertools.count():
        yield from struct.unpack(">8I", hashlib.sha256(f"{prefix}/{block}".encode()).digest())


def _below(bound: int, words: Iterator[int]) -> int:
    # Words past the last whole multiple of the bound would favour small results.
    fair = 2**32 - 2**32 % bound
    return next(word for word in words if word < fair) % bound
