import csv
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.boards import SIZES, depths
from tilerace import Board, InputError, Size, read_size, scramble

LINES = (Path(__file__).parents[1] / "vectors/scrambles.tsv").read_text("utf-8").splitlines()


@pytest.mark.parametrize("row", list(csv.DictReader(LINES, delimiter="\t")))
def test_scramble_vectors(row):
    assert str(scramble(read_size(row["size"]), row["seed"], row["blank"])) == row["board"]


@given(st.sampled_from(SIZES), st.integers(0, 10**9), st.sampled_from(["anywhere", "corner"]))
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


def test_letter_case_matters_in_a_seed():
    assert scramble(Size(4, 4), "a") != scramble(Size(4, 4), "A")


@pytest.mark.parametrize("seed", ["", " \t", "x" * 65, "\udcff"])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(InputError, match="seed"):
        scramble(Size(4, 4), seed)
