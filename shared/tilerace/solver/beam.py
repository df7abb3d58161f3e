"""Short solutions, by beam search on Manhattan distance plus linear conflicts."""

import bisect
from collections.abc import Callable
from functools import cache
from operator import itemgetter

from tilerace.board import Board, sources
from tilerace.solver.exact import swap

_Line = tuple[slice, Callable[[bytes], int]]  # a row or column: where it lies, and what it costs


def solve(board: Board, width: int, shorter_than: int) -> str | None:
    """Keeps the `width` most promising boards at each depth. None if that finds nothing shorter."""
    side = board.size.width
    homes = [divmod(tile - 1, side) for tile in range(board.size.cells)]
    turned = [(column, row) for row, column in homes]
    rows = [(slice(y * side, (y + 1) * side), _cost(y, homes)) for y in range(board.size.height)]
    columns = [(slice(x, None, side), _cost(x, turned)) for x in range(side)]

    def crossed(letter: str, cell: int) -> _Line:
        return rows[cell // side] if letter in "UD" else columns[cell % side]

    # A move changes the cost of only the line that its tile leaves and the one that it enters.
    options = [
        [(way, cell, *crossed(way, cell), *crossed(way, blank)) for way, cell in around.items()]
        for blank, around in enumerate(sources(board.size))
    ]
    start = bytes(board.tiles)
    beam = [(sum(cost(start[line]) for line, cost in rows + columns), start, "")]
    seen = {start}
    for _ in range(shorter_than - 1):
        reached = []
        for estimate, tiles, moves in beam:
            for letter, source, left, left_cost, entered, entered_cost in options[tiles.index(0)]:
                after = tiles.translate(swap(tiles[source]))
                if after in seen:
                    continue
                seen.add(after)
                change = left_cost(after[left]) + entered_cost(after[entered])
                change -= left_cost(tiles[left]) + entered_cost(tiles[entered])
                if estimate + change == 0:
                    return moves + letter
                reached.append((estimate + change, after, moves + letter))
        beam = sorted(reached, key=itemgetter(0))[:width]
    return None


def _cost(line: int, homes: list[tuple[int, int]]) -> Callable[[bytes], int]:
    """The least steps that a line's tiles must take across it, given each one's (line, spot)."""

    @cache
    def cost(tiles: bytes) -> int:
        wanted = [homes[tile] for tile in tiles if tile]
        spots = [spot for home, spot in wanted if home == line]
        # All but the longest rising run must step out of the line and back to let others by.
        rising: list[int] = []
        for spot in spots:
            at = bisect.bisect(rising, spot)
            rising[at : at + 1] = [spot]
        return sum(abs(home - line) for home, _ in wanted) + 2 * (len(spots) - len(rising))

    return cost
