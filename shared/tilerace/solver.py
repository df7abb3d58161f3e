"""Solutions for every size: the shortest for small boards, short or quick ones for the rest."""

import bisect
import heapq
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from operator import itemgetter

from tilerace.board import OPPOSITE, Board, Size, gaps, require_solvable, sources

_BEAM_WIDTHS = ((16, 1000), (25, 300))  # (up to this many cells, boards kept at each depth)

# Bringing a tile one cell nearer takes up to five steps, as the blank goes round it.
_STEPS_PER_CELL = 5

_EXACT_CELLS = 9  # the most that are searched whole
_NEAR_GOAL = 10_000  # boards, which on 3x3 are those within 16 steps

_Line = tuple[slice, Callable[[bytes], int]]  # a row or column: where it lies, and what it costs


def solve(board: Board, *, quick: bool = False) -> str:
    """Letters that solve the board, which is left as it is. Raises `InputError` if none do.

    Up to nine cells the solution is optimal. Up to 25, about a second goes into making it short,
    unless `quick` is set.
    """
    require_solvable(board)
    moves = _peel(board)
    if quick or is_optimal(board, moves):
        return moves
    for cells, width in _BEAM_WIDTHS:
        if board.size.cells <= cells:
            return _beam_search(board, width, shorter_than=len(moves)) or moves
    return moves


def is_optimal(board: Board, moves: str) -> bool:
    """Whether a solution from `solve` is known to be the shortest."""
    return board.size.cells <= _EXACT_CELLS or len(moves) == board.distance


def _peel(start: Board) -> str:
    """Solves as a person does: a row or a column at a time, down to a small corner."""
    board, moves = start.copy(), ""
    width, height = board.size.width, board.size.height
    grid = [list(range(row * width, (row + 1) * width)) for row in range(height)]
    while len(grid) * len(grid[0]) > _EXACT_CELLS:
        free = frozenset(cell for row in grid for cell in row)
        if len(grid) >= len(grid[0]):
            line, grid = grid[0], grid[1:]
        else:
            line, grid = [row[0] for row in grid], [row[1:] for row in grid]
        # A line's last tile cannot enter without moving the one before it, so they go together.
        for homes in [*([cell] for cell in line[:-2]), line[-2:]]:
            cells = tuple(board.tiles.index(home + 1) for home in homes)
            letters = _bring_home(board.size, (board.blank, cells), tuple(homes), free)
            for letter in letters:
                board.move(letter)
            moves += letters
            free = free.difference(homes)
    return _without_returns(moves + _shortest(_corner(board, grid)))


@lru_cache(2048)  # which holds nearly all that 4x4 boards ask
def _bring_home(
    size: Size, first: tuple[int, tuple[int, ...]], homes: tuple[int, ...], free: frozenset[int]
) -> str:
    """Best-first search over where the blank and the tiles of `homes` are, within `free`."""
    around, gap = sources(size), gaps(size)
    queue, seen = [(0, "", first)], {first}
    while True:
        _, moves, (blank, cells) = heapq.heappop(queue)
        if cells == homes:
            return moves
        for letter, source in around[blank].items():
            state = (source, tuple(blank if cell == source else cell for cell in cells))
            if source not in free or state in seen:
                continue
            seen.add(state)
            astray = [(at, home) for at, home in zip(state[1], homes, strict=True) if at != home]
            guess = _STEPS_PER_CELL * sum(gap[at][home] for at, home in astray)
            guess += min((gap[source][at] for at, _ in astray), default=0)
            heapq.heappush(queue, (len(moves) + 2 * guess, moves + letter, state))


def _corner(board: Board, grid: list[list[int]]) -> Board:
    """What is left to solve, as a board of its own."""
    cells = [cell for row in grid for cell in row]
    tiles = (board.tiles[cell] for cell in cells)
    size = Size(len(grid[0]), len(grid))
    return Board(size, (cells.index(tile - 1) + 1 if tile else 0 for tile in tiles))


def _without_returns(moves: str) -> str:
    kept: list[str] = []
    for letter in moves:
        if kept and kept[-1] == OPPOSITE[letter]:
            kept.pop()
        else:
            kept.append(letter)
    return "".join(kept)


@cache
def _swap(tile: int) -> bytes:
    """The table with which `bytes.translate` moves a tile into the blank."""
    return bytes.maketrans(bytes([0, tile]), bytes([tile, 0]))


def _shortest(board: Board) -> str:
    """Breadth-first search from both ends. The board must be solvable."""
    near_goal = _near_goal(board.size)
    for layer in _layers(board.size, bytes(board.tiles)):
        if met := layer.keys() & near_goal.keys():
            middle = min(met)
            return layer[middle] + "".join(OPPOSITE[way] for way in reversed(near_goal[middle]))
    raise AssertionError("a solvable board reaches the goal")


@cache
def _near_goal(size: Size) -> dict[bytes, str]:
    """Whole layers around the goal. They are the same for every board, so they are kept."""
    found: dict[bytes, str] = {}
    for layer in _layers(size, bytes([*range(1, size.cells), 0])):
        found |= layer
        if len(found) >= _NEAR_GOAL:
            break
    return found


def _layers(size: Size, start: bytes) -> Iterator[dict[bytes, str]]:
    """The boards at each distance from the start, as tiles to the letters that lead there."""
    around, layer = sources(size), {start: ""}
    inner: dict[bytes, str] = {}
    while layer:
        yield layer
        # Every move changes the blank's colour on a chessboard, so it leads one layer in or out.
        outer = {
            after: moves + letter
            for tiles, moves in layer.items()
            for letter, source in around[tiles.index(0)].items()
            if (after := tiles.translate(_swap(tiles[source]))) not in inner
        }
        inner, layer = layer, outer


def _beam_search(board: Board, width: int, shorter_than: int) -> str | None:
    """Keeps the `width` most promising boards at each depth. None if that finds nothing shorter.

    A board's promise is its Manhattan distance plus its linear conflicts.
    """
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
                after = tiles.translate(_swap(tiles[source]))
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
