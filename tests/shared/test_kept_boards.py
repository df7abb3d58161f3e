"""Boards as people keep them: in spreadsheets, notes, drawings and programs."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.boards import boards, depths
from tilerace import Board, InputError, Size, read_board, read_size
from tilerace.board import require_solvable

FORMS = {
    "remarks": [
        "# easy\n3\n1 2 3 # top\n0 4 5\n7 8 6",
        "// 3 moves\n1 2 3 // top: done\n0 4 5\n7 8 6",
        "Round 1,,\n1,2,3\n0,4,5\n7,8,6",
        "Puzzle 9\n=====\n\n1 2 3\n0 4 5\n7 8 6\nGood luck!",
        "8 puzzle\n3x3\n123045786",
        "第 1 关\n1 2 3\n0 4 5\n7 8 6",
        "A,B,C\n1,2,3\n0,4,5\n7,8,6",
        "2024-05-01\nV1,V2,V3\n1,2,3\n0,4,5\n7,8,6",
        "sep=;\n1;2;3\n0;4;5\n7;8;6",
        "1 2 3/0 4 5/7 8 6 # from https://race.test/?challenge=abc",
        "Scramble: 1 2 3/0 4 5/7 8 6",
        "Puzzle #12: 3x3: 1 2 3 0 4 5 7 8 6",
        "打乱：123045786",
        "Moves: 3\nBoard:\n1 2 3\n0 4 5\n7 8 6\nSolution: LLU",
        "b = [[1, 2, 3], [0, 4, 5], [7, 8, 6]];",
        '{\n  "size": 3,\n  "tiles": [1, 2, 3, 0, 4, 5, 7, 8, 6]\n}',
    ],
    "empty cells": [
        "1,2,3\n,4,5\n7,8,6",
        "1\t2\t3\r\n\t4\t5\r\n7\t8\t6\r\n",
        "1|2|3\n|4|5\n7|8|6",
        ",,,,\n,1,2,3,\n,,4,5,\n,7,8,6,\n,,,,",
        '"1";"2";"3"\n"";"4";"5"\n"7";"8";"6"',
        "1,2,3;,4,5;7,8,6",
        "1;2;3;;4;5;7;8;6",
        "1,2,3,,4,5,7,8,6,",
        '[[1, 2, 3], ["", 4, 5], [7, 8, 6]]',
        "3x3\n1,2,3\n,4,5\n7,8,6",
    ],
    "aligned columns": [
        "3\n 1  2  3\n    4  5\n 7  8  6",
        "1 2 3\n  4 5\n7 8 6",
        "1  2  3\r\n    4  5\r\n 7  8  6",
        "１\u3000２\u3000３\n\u3000\u3000４\u3000５\n７\u3000８\u3000６",
        "+-------+\n| 1 2 3 |\n|   4 5 |\n| 7 8 6 |\n+-------+",
    ],
    "a start and our goal": [
        "1 2 3\n0 4 5\n7 8 6\n\n1 2 3\n4 5 6\n7 8 0",
        "3\n1 2 3\n0 4 5\n7 8 6\n1 2 3\n4 5 6\n7 8 0",
        "3 1 2 3 0 4 5 7 8 6 1 2 3 4 5 6 7 8 0",
        "3 3 1 2 3 0 4 5 7 8 6 1 2 3 4 5 6 7 8 0",
        "1 2 3 0 4 5 7 8 6\n1 2 3 4 5 6 7 8 0",
        "123045786 123456780",
        "1 2 3/0 4 5/7 8 6 -> 1 2 3/4 5 6/7 8 0",
        "Start: 1 2 3/_ 4 5/7 8 6\nGoal: 1 2 3/4 5 6/7 8 _",
        "初始状态\n1,2,3\n,4,5\n7,8,6\n目标状态\n1,2,3\n4,5,6\n7,8,",
        '{"start": [[1,2,3],[0,4,5],[7,8,6]], "goal": [[1,2,3],[4,5,6],[7,8,0]]}',
    ],
    "blanks": [
        *(
            f"1 2 3/{blank} 4 5/7 8 6"
            for blank in [
                "9",
                "-",
                "—",
                "*",
                "b",
                "B",
                "-1",
                "−1",
                "-1.0",
                "□",
                "None",
                "null",
                "NaN",
            ]
        ),
        "123/-45/786",
        "123945786",
        "3x3\n1 2 3\n9 4 5\n7 8 6",
        "[1, 2, 3, 9, 4, 5, 7, 8, 6,]",
        "1\n2\n3\n-\n4\n5\n7\n8\n6",
    ],
    "sides first": ["3 3\n1 2 3\n0 4 5\n7 8 6", "3,3,\n1,2,3\n,4,5\n7,8,6", "3 3\n123045786"],
    "a size in the list": [f"{size} 1 2 3 0 4 5 7 8 6" for size in ("3", "3 3", "3x3")],
    "boxes": [
        "+---+---+---+\n| 1 | 2 | 3 |\n+---+---+---+\n|   | 4 | 5 |\n| 7 | 8 | 6 |\n+---+---+---+",
        "┌─┬─┬─┐\n│1│2│3│\n├─┼─┼─┤\n│ │4│5│\n├─┼─┼─┤\n│7│8│6│\n└─┴─┴─┘",
        "╔═══════╗\n║ 1 2 3 ║\n║ 0 4 5 ║\n║ 7 8 6 ║\n╚═══════╝",
        "| 1 | 2 | 3 |\n|:-:|:-:|:-:|\n|   | 4 | 5 |\n| 7 | 8 | 6 |",
        "| a | b | c |\n|---|---|---|\n| 1 | 2 | 3 |\n| 0 | 4 | 5 |\n| 7 | 8 | 6 |",
    ],
    "numpy": [
        "array([[1, 2, 3],\n       [0, 4, 5],\n       [7, 8, 6]])",
        "array([[1, 2, 3],\n       [0, 4, 5],\n       [7, 8, 6]], dtype=uint8)",
        "board = np.array([[1., 2., 3.], [nan, 4., 5.], [7., 8., 6.]])",
        "[" + ", ".join(f"np.int64({tile})" for tile in "123045786") + "]",
        "\n".join(" ".join(f"{int(tile):.18e}" for tile in row) for row in ("123", "045", "786")),
    ],
}


@pytest.mark.parametrize("text", [text for texts in FORMS.values() for text in texts], ids=ascii)
def test_every_form_gives_the_same_board(text):
    assert str(read_board(text)) == "1 2 3/0 4 5/7 8 6"


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("\t1\t2\n3\t4\t5", "0 1 2/3 4 5"),
        ("1\t2\t3\n5\t4\t\n", "1 2 3/5 4 0"),
        (",1,2,3", "0 1/2 3"),
        ("3,1,2,", "3 1/2 0"),
        ("1,,2\n3,0,", "1 2/3 0"),
        ("1 2//3 0", "1 2/3 0"),
        ("2 3\n1 0\n4 5\n6 7", "2 3/1 0/4 5/6 7"),
        ("2 3\n1 2 3\n4 0 5", "1 2 3/4 0 5"),
        ("3 2\n1 2 3\n4 0 5", "1 2 3/4 0 5"),
        ("3 * 2\n1 4 5", "3 0 2/1 4 5"),
        ("5x2:21849\n50673", "2 1 8 4 9/5 0 6 7 3"),
        ("[[1\n,\n2],[3\n,\n4],[5\n,\n0]]", "1 2/3 4/5 0"),
        ("23\n_1", "2 3/0 1"),
        ("12\n34\n-5", "1 2/3 4/0 5"),
        ("1 2 3\n4   5\n7 8 6", "1 2 3/4 0 5/7 8 6"),
        ("1 2 3\n4 5  \n7 8 6", "1 2 3/4 5 0/7 8 6"),
        (" 1  2  3\n 4  5\n 7  8  6", "1 2 3/4 5 0/7 8 6"),
        ("1  2  3  4\n5  10    8\n9  6  7  11", "1 2 3 4/5 10 0 8/9 6 7 11"),
        ("None 1\n2 3", "0 1/2 3"),
    ],
    ids=ascii,
)
def test_what_could_mean_two_things_means_the_one_that_makes_a_board(text, board):
    assert str(read_board(text)) == board


SIXTEEN = " ".join(map(str, range(16)))


@pytest.mark.parametrize(
    ("text", "reason", "details"),
    [
        ("7 1 2 3 0 4 5 7 8 6", "board_index", {"text": "7"}),
        ("12\n1 2 3\n0 4 5\n7 8 6", "board_index", {"text": "12"}),
        (f"16 {SIXTEEN}", "board_index", {"text": "16"}),
        ("12. 1 2 3/0 4 5/7 8 6", "board_index", {"text": "12."}),
        ("1,1,2,3\n2,0,4,5\n3,7,8,6", "board_index", {"text": "1 2 3"}),
        ("1: 1 2 3\n2: 0 4 5\n3: 7 8 6", "board_index", {"text": "1 2 3"}),
        ("0,1,2\n1,2,3\n0,4,5\n7,8,6", "board_index", {"text": "0 1 2"}),
        (",0,1,2\n0,1,2,3\n1,0,4,5\n2,7,8,6", "board_index", {"text": "0 1 2"}),
        ("D R2", "board_moves", {}),
        ("Scramble: rrdl", "board_moves", {}),
        ("9 1 2 3 0 4 5 7 8 6", "size_needed", {"found": 10}),
        ("2 3\n1 2 3 4 0 5", "size_needed", {"found": 6}),
        (f"Scramble for 2x8: {SIXTEEN}", "size_needed", {"found": 16}),
        (f"width = 8\nheight = 2\n{SIXTEEN}", "size_needed", {"found": 16}),
        ("4 4\n1 2 3\n0 4 5\n7 8 6", "size_conflict", {"size": "4x4", "found": "3x3"}),
        ("5 1 2/3 4 5/7 6 0", "wrong_tiles", {"repeated": "5"}),
        ("1,2,3\n,4,5\n7,,6", "wrong_tiles", {"repeated": "0"}),
        ("-1 0 1/2 3 4/5 6 7", "wrong_tiles", {"repeated": "0"}),
        ("1,2,3,\n4,5,\n7,8,6", "ragged_rows", {"row": 2}),
        ("1 2 3\n4 5\n7 8 6", "ragged_rows", {"row": 2}),
        ("1 2 3\n 4 5\n7 8 6", "ragged_rows", {"row": 2}),
        ("1 2 3 / 4 5 / 7 8 6", "ragged_rows", {"row": 2}),
        ("Board: 1 2 3\n4 5\n7 8 6", "ragged_rows", {"row": 2}),
        ("10 11\n 1  2  3\n 4  5  6\n 7  8  9", "ragged_rows", {"row": 2}),
        ("1 2 3/4 5 6/7 0 9", "wrong_tiles", {"extra": "9", "missing": "8"}),
        ("#DIV/0!,2,3\n0,4,5\n7,8,6", "tile_text", {"text": "#div/0!"}),
        ("1,2,3\n0,N/A,5\n7,8,6", "tile_text", {"text": "n/a"}),
        ("2 8 3\n1 6 4\n7 0 5\n\n1 2 3\n8 0 4\n7 6 5", "board_goal", {"last": 8}),
        ("3 1 2 3 0 4 5 7 8 6 0 1 2 3 4 5 6 7 8", "board_goal", {"last": 8}),
        ("1 2 3 4 5 6 7 0 8\n" * 33, "board_several", {}),
        ("a,b,c,d\r\n" + "1,2,0,3\r\n" * 3, "board_several", {}),
        ("123456708\n123405786\n123045786", "board_several", {}),
        ("1 2 3 4 5 6 7 8 9 10 0 11\n" * 3, "board_several", {}),
        ("Easy: 1 2/0 3\nHard: 0 3/2 1\nLast: 1 0/3 2", "board_several", {}),
        ("1 2 3\n4 5 6\n7 0 8\n\n" * 3, "board_several", {}),
        ("1 2 3   1 2 3\n4 5 6   4 5 6\n7 0 8   7 8 0", "board_several", {}),
        ("Start  Goal\n1 2 3    1 2 3\n4 5 6 -> 4 5 6\n7 _ 8    7 8 _", "board_several", {}),
        ("1 2 3 4\n1 2 3 4\n9 10 11 12\n13 14 15 0", "wrong_tiles", {"missing": "5, 6, 7, 8"}),
        ("1.0\n\n1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n7 8 0", "board_index", {"text": "1.0"}),
        ("https://race.test/?room=K7QF2M", "board_link", {}),
        ("Beat my 12.5 s, in 40 steps! race.test/?challenge=abc", "board_link", {}),
        ("https://puzzles.test/15/easy", "board_link", {}),
        ("1 2 3/4 5 5/7 8 0 # https://puzzles.test/", "wrong_tiles", {"repeated": "5"}),
        ("six 7 8\n1 2 3\n4 0 5", "tile_text", {"text": "six"}),
        ("five 4\n1 2\n3 0", "tile_text", {"text": "five"}),
        ("1 2 3\n4 5 6\n# 7 8", "tile_text", {"text": "#"}),
        ("3 1 2 4 # 6 7 8 5", "tile_text", {"text": "#"}),
        ("1 2 3 4\n5 6 7 8\n9 a b c\nd e f 0", "tile_text", {"text": "a"}),
        ("123\n456\n78o", "tile_text", {}),
        ("#REF!,2,3\n0,4,5\n7,8,6", "tile_text", {"text": "#ref!"}),
        ("A: 1 0 7\nB: 2 4 8\nC: 3 5 6", "tile_text", {"text": "b:"}),
        ("hello", "tile_text", {"text": "hello"}),
        ("# only a comment", "board_empty", {}),
        ("1\n" * 1001, "board_length", {}),
        ("/\n" * 301, "board_length", {}),
        ("│1" * 1001, "board_length", {}),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_what_stays_ambiguous_names_its_cause(text, reason, details):
    with pytest.raises(InputError) as refusal:
        read_board(text)
    assert refusal.value.reason == reason
    assert details.items() <= refusal.value.details.items()


@st.composite
def kept(draw, board):
    """The board's lines in a form drawn at random, and the lines that come before them."""
    size = board.size
    start, between, end = draw(
        st.sampled_from(
            [
                *(("", mark, "") for mark in (" ", ",", ";", "\t", " | ")),
                ("| ", " | ", " |"),
                ("│", "│", "│"),
                ('"', '","', '",'),
                (",", ",", ",,"),
            ]
        )
    )
    blanks = ["0", "_", "-", "*", "b", "-1", "□", "None", str(size.cells)]
    blank = draw(st.sampled_from(blanks + [""] * 3 * (between != " ")))
    number = draw(st.sampled_from(["{}", "{:02}", "{:.1f}", "{:.18e}", "{:>3}"]))
    cells = [number.format(tile) if tile else blank for tile in board.tiles]
    rows = [cells[at : at + size.width] for at in range(0, size.cells, size.width)]
    title = draw(st.sampled_from(["", "Round 1,,", "# easy", "sep=;", "Board:", "+----+----+"]))
    sides = draw(st.sampled_from(["", str(size), f"{size.height} {size.width}"]))
    return [title, sides], [start + between.join(row) + end for row in rows]


@settings(max_examples=400)
@given(boards(), st.data(), st.sampled_from(["\n", "\r\n", "\n\n", "\n+--+--+\n", "# note\n"]))
def test_forms_can_be_mixed(board, data, line_break):
    head, rows = data.draw(kept(board))
    assert read_board(line_break.join(head + rows)) == board


@given(
    boards(),
    st.sampled_from(["{:>3}", "{:<3}", "{:^4}"]),
    st.sampled_from([str, str.rstrip, str.strip]),
)
def test_aligned_columns_give_their_board_or_once_trimmed_a_refusal(board, cell, trim):
    cells, width = [cell.format(tile or "") for tile in board.tiles], board.size.width
    rows = ("".join(cells[at : at + width]) for at in range(0, len(cells), width))
    try:
        assert read_board("\n".join(map(trim, rows))) == board
    except InputError:
        assert trim is not str


@given(boards(), st.sampled_from(["\n", "\n\n", "\nGoal:\n", " -> "]))
def test_any_board_may_be_followed_by_its_goal(board, between):
    goal = Board(board.size, [*range(1, board.size.cells), 0])
    assert read_board(f"{board}{between}{goal}") == board


@settings(max_examples=400)
@given(boards(), st.data(), st.sampled_from(["oops", "q", "#", "1.5", "//", ":", "="]))
def test_a_spoilt_tile_never_gives_another_board(board, data, mistake):
    cells = [str(tile or board.size.cells) for tile in board.tiles]
    cells[data.draw(st.integers(0, len(cells) - 1))] = mistake
    width = board.size.width
    rows = (" ".join(cells[at : at + width]) for at in range(0, len(cells), width))
    with pytest.raises(InputError):
        read_board("\n".join(rows))


PIECES = [*"0123 \n\t,;:|/#=-+[]()xb─", "np.int64(", "Round", "3x3", "1 2\n3 0", "//"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_mixture_gives_a_board_or_a_one_line_refusal(text):
    try:
        board = read_board(text)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert read_board(str(board)) == board


@pytest.mark.parametrize("read", [read_board, read_size])
def test_a_run_of_combining_marks_is_never_normalised(read, monkeypatch):
    normalised = []
    with monkeypatch.context() as patch, pytest.raises(InputError):
        patch.setattr(unicodedata, "normalize", lambda _, text: normalised.append(text) or text)
        read("\u0301\u0316" * 4000)
    assert all(len(text) == 1 for text in normalised)


@pytest.mark.parametrize("size", [Size(2, 2), Size(3, 2), Size(2, 3), Size(4, 2)], ids=str)
def test_unsolvable_names_our_goal_and_whether_the_blank_first_would_do(size):
    board = Board(size, [2, 1, *range(3, size.cells), 0])
    with pytest.raises(InputError, match=f"1 to {size.cells - 1} with the blank last") as refusal:
        require_solvable(board)
    # A half turn, with the tiles numbered backwards, makes the blank-first goal into ours.
    turned = tuple(-tile % size.cells for tile in reversed(board.tiles))
    assert ("blank first" in str(refusal.value)) == (turned in depths(size))
    assert ("other_goal" in refusal.value.details) == (turned in depths(size))
    assert refusal.value.reason == "unsolvable"
