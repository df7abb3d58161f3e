"""Shortest solutions, by breadth-first search from both ends."""

from functools import cache

from tilerace.board import OPPOSITE, Board, sources

MAX_CELLS = 9


@cache
def swap(tile: int) -> bytes:
    """The table with which `bytes.translate` moves a tile into the blank."""
    return bytes.maketrans(bytes([0, tile]), bytes([tile, 0]))


def solve(board: Board) -> str:
    """The board must be solvable."""
    around = sources(board.size)
    # Each side holds its last two layers, as tiles to the letters that lead there. That is enough:
    # every move changes the blank's colour on a chessboard, so it leads one layer in or one out.
    ahead, behind = {bytes(board.tiles): ""}, {bytes(sorted(board.tiles)[1:]) + b"\0": ""}
    inner: tuple[dict[bytes, str], dict[bytes, str]] = ({}, {})

    def widen(layer: dict[bytes, str], before: dict[bytes, str]) -> dict[bytes, str]:
        return {
            after: moves + letter
            for tiles, moves in layer.items()
            for letter, source in around[tiles.index(0)].items()
            if (after := tiles.translate(swap(tiles[source]))) not in before
        }

    while not (met := ahead.keys() & behind.keys()):
        if len(ahead) <= len(behind):
            ahead, inner = widen(ahead, inner[0]), (ahead, inner[1])
        else:
            behind, inner = widen(behind, inner[1]), (inner[0], behind)
    middle = min(met)
    return ahead[middle] + "".join(OPPOSITE[letter] for letter in reversed(behind[middle]))
