"""Checking that a race's record holds together. `docs/records.md` says what that proves."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from tilerace.board import Board
from tilerace.errors import IllegalMove, InputError, quoted
from tilerace.notation import MAX_STEPS, read_board, read_size
from tilerace.record import FORMAT, Ghost, Record, Result
from tilerace.scramble import read_blank, read_shuffle, scramble
from tilerace.text import read_json

_MOST_RACERS = 100
# Each is above what a hundred racers at the most steps take, with as many ghosts, pretty-printed.
_MOST_MIB, _MOST_VALUES = 128, 5_010_000
_LONGEST_TEXT = 1_000  # of a name, a seed or a size


class _Versioned(msgspec.Struct):
    format: int


def read_record(file: bytes | Iterable[bytes]) -> Record:
    """Takes a file whole or in chunks, and refuses one that is larger than any race can make."""
    text = read_json([file] if isinstance(file, bytes) else file, _MOST_MIB, _MOST_VALUES)
    try:
        # Not strict, since a tool that saves it again may write 1 as 1.0.
        version = msgspec.json.decode(text, type=_Versioned, strict=False).format
        if version != FORMAT:
            raise InputError(f"This record has format {version}, and this release reads {FORMAT}.")
        record = msgspec.json.decode(text, type=Record, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"This is not a race's record: {str(error)[:200]}.") from None
    _require_a_race_s_size(record)
    return record


def _require_a_race_s_size(record: Record) -> None:
    texts = [record.size, record.seed or "", *(each.name for each in record.racers)]
    texts += (ghost.name for ghost in record.ghosts)
    steps = [len(each) for racer in record.racers for each in (racer.moves, racer.times_ms)]
    for sizes, most, what in (
        ([len(record.racers), len(record.ghosts)], _MOST_RACERS, "racers or ghosts"),
        (steps, MAX_STEPS, "steps for one racer"),
        (map(len, texts), _LONGEST_TEXT, "characters in a name, a seed or a size"),
    ):
        if any(size > most for size in sizes):
            raise InputError(f"This is too large for a record: over {most:,} {what}.")


def faults(record: Record) -> Iterator[str]:
    """Each way in which the record contradicts itself or the rules."""
    try:
        board = read_board(record.board, read_size(record.size))
        yield from _board_faults(record, board)
    except InputError as error:
        yield f"The size, seed, shuffle or board is not valid. {error}"
        return
    for racer in record.racers:
        for fault in (*_move_faults(racer, board.copy()), *_time_faults(racer)):
            yield f"{_who(racer)}: {fault}"
    yield from _place_faults(record.racers)


def figures(record: Record) -> Iterator[Ghost]:
    """How each racer did, in the form that the ghosts have. The record must have no faults."""
    for racer in record.racers:
        board = read_board(record.board, read_size(record.size))
        board.play(racer.moves)
        slides = len(list(itertools.groupby(racer.moves)))
        play = racer.place, racer.time_ms, racer.steps, slides, board.distance
        marks = racer.dnf_reason, racer.helped, racer.wait_ms or 0
        yield Ghost(racer.seat, racer.name, racer.bot, *play, *marks)


def _board_faults(record: Record, board: Board) -> Iterator[str]:
    blank, shuffle = read_blank(record.blank), read_shuffle(record.shuffle)
    if record.seed is not None:
        if (derived := scramble(board.size, record.seed, blank, shuffle)) != board:
            yield f"The board is not the seed's, which is {derived}."
    elif not record.chosen:
        yield "The board is said to be random, but there is no seed."
    elif board.solved or not board.solvable:
        yield "The board is solved already, or unsolvable."
    elif blank == "corner" and board.tiles[-1]:
        yield "The blank is said to start in the corner, but does not."


def _move_faults(racer: Result, board: Board) -> Iterator[str]:
    if racer.steps != len(racer.moves):
        yield f"steps is {racer.steps}, but there are {len(racer.moves)} moves."
    try:
        played = board.play(racer.moves)
    except IllegalMove as error:
        yield f"step {error.index + 1} is illegal. {error}"
        return
    if played < len(racer.moves):
        yield f"step {played} solves the board, but more moves follow."
    if board.solved != (racer.status == "finished"):
        state = "solved" if board.solved else "not solved"
        yield f"the status is {racer.status}, but after step {played} the board is {state}."


def _time_faults(racer: Result) -> Iterator[str]:
    times, finished = racer.times_ms, racer.status == "finished"
    if len(times) != len(racer.moves):
        yield f"there are {len(times)} times for {len(racer.moves)} moves."
    if (racer.wait_ms or 0) < 0:
        yield f"wait_ms is {racer.wait_ms}, which is below 0."
    elif times and 0 <= times[0] < (racer.wait_ms or 0):
        yield f"step 1 is at {times[0]} ms, before the wait of {racer.wait_ms} ms is over."
    for step, (before, time) in enumerate(itertools.pairwise([0, *times]), start=1):
        if time < before:
            yield f"the time goes down at step {step}, from {before} to {time} ms."
            break
    if (racer.place is not None, racer.time_ms is not None) != (finished, finished):
        yield "a finisher has a place and a time, and nobody else has either."
    elif finished and times[-1:] != [racer.time_ms]:
        yield f"time_ms is {racer.time_ms}, which is not the time of step {len(times)}, the last."


def _place_faults(racers: list[Result]) -> Iterator[str]:
    for seat, count in Counter(racer.seat for racer in racers).items():
        if count > 1:
            yield f"Seat {seat} is listed {count} times."
    placed = sorted((r for r in racers if r.place is not None), key=lambda racer: racer.place or 0)
    for due, racer in enumerate(placed, start=1):
        if racer.place != due:
            yield f"{_who(racer)}: the place is {racer.place}, where {due} comes next."
            break
    for ahead, behind in itertools.pairwise(placed):
        if (behind.time_ms or 0) < (ahead.time_ms or 0):
            yield f"{_who(behind)}: placed behind {_who(ahead)}, but with a better time."


def _who(racer: Result) -> str:
    return f"{quoted(racer.name)} in seat {racer.seat}"
