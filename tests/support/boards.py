"""Boards to test with."""

from functools import cache

from hypothesis import strategies as st

from tilerace import Board, Size

SIZES = [Size(width, height) for width in range(2, 11) for height in range(2, 11)]


@st.composite
def boards(draw):
    size = draw(st.sampled_from(SIZES))
    return Board(size, draw(st.permutations(range(size.cells))))


@cache
def depths(size):
    """The least steps for every solvable board, by a search that shares no code with the rules."""
    layer = [(*range(1, size.cells), 0)]
    found = {layer[0]: 0}
    for tiles in layer:
        blank = tiles.index(0)
        row, column = divmod(blank, size.width)
        for y, x in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if 0 <= y < size.height and 0 <= x < size.width:
                after = list(tiles)
                after[blank], after[y * size.width + x] = tiles[y * size.width + x], 0
                if (after := tuple(after)) not in found:
                    found[after] = found[tiles] + 1
                    layer.append(after)
    return found


def solves(board, moves):
    played = board.copy()
    return played.play(moves) == len(moves) and played.solved
