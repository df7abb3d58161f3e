"""Solutions for every size: the shortest for small boards, short or quick ones for the rest."""

from tilerace.board import Board, require_solvable
from tilerace.solver import beam, exact, peel

_BEAM_WIDTHS = ((16, 1000), (25, 300))  # (up to this many cells, boards kept at each depth)


def solve(board: Board, *, quick: bool = False) -> str:
    """Letters that solve the board, which is left as it is. Raises `InputError` if none do.

    Up to nine cells the solution is optimal. Up to 25, about a second goes into making it short,
    unless `quick` is set.
    """
    require_solvable(board)
    moves = peel.solve(board)
    if quick or is_optimal(board, moves):
        return moves
    for cells, width in _BEAM_WIDTHS:
        if board.size.cells <= cells:
            return beam.solve(board, width, shorter_than=len(moves)) or moves
    return moves


def is_optimal(board: Board, moves: str) -> bool:
    """Whether a solution from `solve` is known to be the shortest."""
    return board.size.cells <= exact.MAX_CELLS or len(moves) == board.distance
