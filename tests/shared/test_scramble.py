import csv
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.boards import SIZES, depths
from tilerace import Board, InputError, Size, read_size, scramble, solve

BLANKS = ["anywhere", "corner"]


def vectors(name):
    lines = (Path(__file__).parents[1] / "vectors" / name).read_text("utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))


@pytest.mark.parametrize("row", vectors("scrambles.tsv") + vectors("shuffles.tsv"))
def test_scramble_vectors(row):
    board = scramble(read_size(row["size"]), row["seed"], row["blank"], row.get("shuffle", "full"))
    assert str(board) == row["board"]


@pytest.mark.parametrize("blank", BLANKS)
@pytest.mark.parametrize(
    ("size", "shuffle", "least", "most"),
    [
        (Size(3, 3), "easy", 4, 8),
        (Size(3, 3), "medium", 10, 16),
        (Size(2, 2), "easy", 2, 4),
        (Size(2, 2), "medium", 4, 6),
        (Size(2, 4), "easy", 4, 7),
        (Size(4, 2), "medium", 9, 14),
    ],
    ids=str,
)
def test_a_shuffle_bounds_the_shortest_solution(size, shuffle, least, most, blank):
    lengths = {len(solve(scramble(size, str(seed), blank, shuffle))) for seed in range(300)}
    allowed = set(range(least, most + 1))
    # Not every number of steps brings the blank back to its corner.
    assert lengths == allowed if blank == "anywhere" else lengths <= allowed


@pytest.mark.parametrize("blank", BLANKS)
@pytest.mark.parametrize(("shuffle", "least", "most"), [("easy", 0.5, 1), ("medium", 1.25, 2)])
def test_every_size_is_shuffled_in_proportion_to_its_tiles(shuffle, least, most, blank):
    for size in SIZES:
        board, tiles = scramble(size, "any", blank, shuffle), size.cells - 1
        assert board.solvable
        assert least * tiles <= board.distance <= max(most * tiles, 4)
        assert blank == "anywhere" or board.tiles[-1] == 0


@given(st.sampled_from(SIZES), st.integers(0, 10**9), st.sampled_from(BLANKS))
def test_any_seed_gives_a_solvable_board_that_is_not_nearly_solved(size, seed, blank):
    board = scramble(size, str(seed), blank)
    assert board.solvable
    assert board.distance >= 4
    assert blank == "anywhere" or board.tiles[-1] == 0


def test_every_board_is_about_equally_likely():
    size = Size(3, 2)
    allowed = {tiles for tiles in depths(size) if Board(size, tiles).distance >= 4}
    counts = Counter(tuple(scramble(size, str(seed)).tiles) for seed in range(20 * len(allowed)))
    assert set(counts) == allowed
    chi_square = sum((count - 20) ** 2 / 20 for count in counts.values())
    assert chi_square < 1.25 * len(allowed)


def test_a_size_may_be_given_as_text():
    assert scramble("4×3", "a") == scramble(Size(4, 3), "a")


def test_letter_case_matters_in_a_seed():
    assert scramble(Size(4, 4), "a") != scramble(Size(4, 4), "A")


@pytest.mark.parametrize("seed", ["", " \t", "x" * 65, "\udcff"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        scramble(Size(4, 4), seed)
