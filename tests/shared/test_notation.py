import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.boards import boards
from tilerace import InputError, Size, counted, read_board, read_moves, read_size


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3/4 5 6/7 0 8",
        "1 2 3\n4 5 6\n7 0 8\n",
        "\ufeff1 2 3\r\n\r\n  4\t5\t6 \r\n7   0   8\r\n\r\n",
        "1,2,3\n4,5,6\n7,0,8",
        "1;2;3\n4;5;6\n7;0;8",
        "1,2,3;4,5,6;7,0,8",
        "1;2;3;4;5;6;7;0;8",
        '"1","2","3"\n"4","5","6"\n"7","0","8"',
        "1 2 3 4 5 6 7 0 8",
        "1\n2\n3\n4\n5\n6\n7\n0\n8",
        "[[1,2,3],[4,5,6],[7,0,8]]",
        "[\n [\n  1,\n  2,\n  3\n ],\n [\n  4,\n  5,\n  6\n ],\n [\n  7,\n  0,\n  8\n ]\n]",
        "[1, 2, 3, 4, 5, 6, 7, 0, 8]",
        "[1, 2, 3, 4, 5,\n 6, 7, 0, 8]",
        "((1, 2, 3), (4, 5, 6), (7, 0, 8))",
        "3x3: 1 2 3 4 5 6 7 0 8",
        "3×3：1 2 3/4 5 6/7 0 8",
        "3\n 1  2  3\n 4  5  6\n 7  0  8",
        "3x3\n1 2 3 4 5 6 7 0 8",
        "3 x 3\n123\n456\n7x8",
        "3\n123456708",
        "1 2 3/4 5 6/7 _ 8",
        "1 2 3/4 5 6/7 . 8",
        "1 2 3/4 5 6/7 X 8",
        "１，２，３／４，５，６／７，０，８",
        "1、2、3；4、5、6；7、0、8",
        "| 1 | 2 | 3 |\n| 4 | 5 | 6 |\n| 7 | 0 | 8 |",
        "01 02 03/04 05 06/07 00 08",
        "123456708",
        "[[1. 2. 3.]\n [4. 5. 6.]\n [7. 0.0 8.00]]",
        "```text\r\n1 2 3\r\n4 5 6\r\n7 0 8\r\n```",
        "`1 2 3/4 5 6/7 0 8`",
        "123/456/7_8",
    ],
)
def test_boards_as_people_type_them(text):
    assert str(read_board(text)) == "1 2 3/4 5 6/7 0 8"


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("3 x 2\n4 5 6\n7 1 8", "3 0 2/4 5 6/7 1 8"),
        ("3x2\n456\n718", "3 0 2/4 5 6/7 1 8"),
        ("3x2\n123\n405", "1 2 3/4 0 5"),
        ("10\n32", "1 0/3 2"),
        ("2\n1\n0\n3", "2 1/0 3"),
        ("2\n2\n1\n0\n3", "2 1/0 3"),
    ],
)
def test_a_first_line_that_only_looks_like_a_size_is_a_row(text, board):
    assert str(read_board(text)) == board


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2 3/4 5 5/7 8 0", "repeated: 5; missing: 6"),
        ("1 2 3/4 5 6/7 8 10", "unexpected: 10; missing: 0"),
        ("1 2 3 4 5 6 7 8 9 10 11 0", "could be 6x2 or 4x3 or 3x4 or 2x6. Put the size first"),
        ("1 2 3 4 5 6 0", "No board .* has 7 cells"),
        ("1 2 3/4 5 6/7 8", "Row 3 has 2 cells, but row 1 has 3"),
        ("1,2,3\n4,5,6\n7,8", "Row 3 has 2 cells"),
        ("1 2 3/4 five 6/7 0 8", "'five' is not a tile"),
        ("1 2 3/4 5 6/7 -2 8", "'-2' is not a tile"),
        ("1.5 2/3 0", "'1.5' is not a tile"),
        ("1 2/3 \x1b[0m", r"'\\x1b' is not a tile"),
        ("4x4: 1 2 3/4 5 6/7 0 8", "given as 4x4, but the board is 3x3"),
        ("4\n1 2 3\n4 5 6\n7 0 8", "given as 4x4, but the board is 3x3"),
        ("4x4: 1 2 3 0", "has 16 cells, but this one has 4"),
        (" \n", "empty"),
        ("1 " * 9000, "too long"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_board_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_board(text)


def test_a_size_shapes_a_flat_list():
    assert str(read_board("1 2 3 4 5 0", Size(2, 3))) == "1 2/3 4/5 0"


@given(boards())
def test_board_text_reads_back(board):
    assert read_board(str(board)) == board
    assert read_board(f"{board.size}\n" + str(board).replace("/", "\r\n")) == board


@pytest.mark.parametrize("text", ["4", "4x4", "4X4", "4×4", "4*4", " 4 x 4 ", "４ｘ４"])
def test_sizes_as_people_type_them(text):
    assert read_size(text) == Size(4, 4)


@pytest.mark.parametrize("text", ["", "four", "4x", "4x4x4", "1", "11x2", "-4", "9" * 5000])
def test_a_wrong_size_is_refused(text):
    with pytest.raises(InputError, match=r"not a size|2 to 10"):
        read_size(text)


@pytest.mark.parametrize("text", ["RRU", "R2U", "r2 u", "r, r, u", "Ｒ２Ｕ", "R 2\nU1"])
def test_moves_as_people_type_them(text):
    assert read_moves(text) == "RRU"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("R999999999", "over 50,000"),
        ("R" + "9" * 9000, "over 50,000"),
        ("R0", "count of zero"),
        ("RX", "'x' is no move"),
        ("2R", "'2' is no move"),
    ],
    ids=lambda value: value[:12],
)
def test_wrong_moves_name_their_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_moves(text)


@given(st.text("UDLR"))
def test_counted_moves_read_back(moves):
    assert read_moves(counted(moves)) == moves


def test_runs_are_counted():
    assert counted("RRULLLD") == "R2UL3D"


@settings(max_examples=1500)
@given(st.text() | st.text("0123456789 \n/,;:x_.[]|×-RU²\ufeff", max_size=30))
def test_readers_give_a_value_or_a_one_line_refusal(text):
    for read in (read_board, read_size, read_moves):
        try:
            read(text)
        except InputError as error:
            assert str(error).isprintable()
