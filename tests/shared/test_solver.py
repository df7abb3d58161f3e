import random

import pytest

from tests.support.boards import SIZES, depths, solves
from tilerace import Board, InputError, Size, read_board, scramble, solve
from tilerace.solver import is_optimal


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_every_size_is_solved(size):
    for seed in "abc":
        board = scramble(size, seed)
        assert solves(board, solve(board, quick=True))
        assert board == scramble(size, seed)


@pytest.mark.parametrize("size", [size for size in SIZES if size.cells <= 9], ids=str)
def test_up_to_nine_cells_the_solution_is_optimal(size):
    known = list(depths(size).items())
    for tiles, depth in [known[0], known[-1], *random.Random(1).choices(known, k=60)]:
        board = Board(size, tiles)
        moves = solve(board)
        assert solves(board, moves)
        assert len(moves) == depth
        assert is_optimal(board, moves)


@pytest.mark.parametrize("size", [Size(4, 4), Size(5, 2), Size(3, 4), Size(5, 5)], ids=str)
def test_the_beam_beats_the_quick_method(size):
    board = scramble(size, "a")
    moves = solve(board)
    assert solves(board, moves)
    assert len(moves) < len(solve(board, quick=True))
    assert not is_optimal(board, moves)


def test_a_solution_as_long_as_the_distance_is_optimal():
    board = read_board("1 2 3 4/5 6 7 8/0 10 11 12/9 13 14 15")
    assert solve(board) == "ULLL"
    assert is_optimal(board, "ULLL")


def test_an_unsolvable_board_is_called_so():
    with pytest.raises(InputError, match="unsolvable"):
        solve(read_board("1 2 3/4 5 6/8 7 0"))
