import os
import subprocess

import pytest

from harness.processes import TILERACE
from tests.support.in_process import tilerace
from tilerace import Size, read_board, scramble


def test_scramble_prints_the_board_alone():
    printed = tilerace("scramble", "--size", "3×3", "--seed", "华容道")
    assert printed == (0, "4 5 8/2 1 3/0 6 7\n", "")


def test_scramble_takes_a_shuffle():
    printed = tilerace("scramble", "--seed", "a", "--shuffle", "easy")
    assert printed == (0, f"{scramble(Size(4, 4), 'a', shuffle='easy')}\n", "")


def test_scramble_without_a_seed_is_a_random_4x4():
    boards = [read_board(tilerace("scramble", "--blank", "corner")[1]) for _ in range(2)]
    assert boards[0] != boards[1]
    assert [board.tiles[15:] for board in boards] == [[0], [0]]


@pytest.mark.parametrize(
    ("args", "stdin"),
    [
        (["1 2 3/0 4 5/7 8 6"], b""),
        ([*"123045786"], b""),
        (["--size", "3", "123045786"], b""),
        (["-"], "1,2,3\r\n_,4,5\r\n7,8,6\r\n".encode("utf-16")),
        (["-"], b"Round 1\t\t\r\n1\t2\t3\r\n\t4\t5\r\n7\t8\t6\r\n"),
        (["--", "1", "2", "3", "-1", "4", "5", "7", "8", "6"], b""),
        (["+-----+\n|1 2 3|\n|- 4 5|\n|7 8 6|\n+-----+"], b""),
    ],
)
def test_solve_prints_the_letters_alone(args, stdin):
    assert tilerace("solve", *args, stdin=stdin) == (0, "LLU\n", "")


def test_solve_exits_with_1_if_there_is_no_solution():
    code, output, errors = tilerace("solve", "1 2 3/4 5 6/8 7 0")
    assert (code, output) == (1, "")
    assert "unsolvable" in errors


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["solve", "1 2 3/4 5 5/7 8 0"], "repeated: 5; missing: 6"),
        (["solve", "-"], "empty"),
        (["solve", __file__], "is a file. Use: tilerace solve - < FILE"),
        (["solve", "x" * 300], "is not a tile"),
        (["solve"], "Missing argument"),
        (["scramble", "--size", "12"], "2 to 10"),
        (["scramble", "--blank", "left"], "corner"),
        (["scramble", "--shuffle", "hard"], "'easy', 'medium' or 'full'"),
        (["scramble", "--\x1b[31m"], "No such option"),
        (["dance"], "No such command"),
    ],
)
def test_a_wrong_use_gets_one_line_and_exit_code_2(args, cause):
    code, output, errors = tilerace(*args)
    assert (code, output) == (2, "")
    assert cause in errors
    assert errors.removesuffix("\n").isprintable()


def printing_to(output):
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [*TILERACE, "scramble"]
    done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, env=buffered, timeout=90)
    os.close(output)
    return done.returncode, done.stderr.decode()


def test_a_reader_that_has_gone_ends_a_command_in_silence():
    reader, writer = os.pipe()
    os.close(reader)
    assert printing_to(writer) == (1, "")


def test_output_to_a_full_disk_gets_one_line_and_exit_code_2():
    ended = printing_to(os.open("/dev/full", os.O_WRONLY))
    assert ended == (2, "tilerace: [Errno 28] No space left on device\n")
