"""Moves, as letters with or without counts."""

import re

from tilerace.errors import InputError, quoted
from tilerace.text import folded

MAX_STEPS = 50_000

_SLIDE = re.compile(r"([udlr])\s*([0-9]*)|([^\s,])")
_RUN = re.compile(r"(.)\1+")


def read_moves(text: str) -> str:
    """Reads moves in any case, spaced or counted (`r2 u`), and gives plain letters (`RRU`)."""
    runs, steps = [], 0
    for slide in _SLIDE.finditer(folded(text)):
        letter, digits, stray = slide.groups()
        if stray:
            message = f"{quoted(stray)} is no move. Use U, D, L and R, with counts like R2."
            raise InputError(message, "move_text")
        # Nine digits already pass the limit, so the rest need not become a number.
        count = int(digits.lstrip("0")[:9] or 0) if digits else 1
        if count == 0:
            raise InputError(f"{quoted(slide[0].upper())} has a count of zero.", "move_text")
        steps += count
        if steps > MAX_STEPS:
            raise InputError(f"These moves come to over {MAX_STEPS:,} steps.", "too_many_steps")
        runs.append(letter.upper() * count)
    return "".join(runs)


def counted(moves: str) -> str:
    """Writes plain letters (`RRU`) with counts (`R2U`)."""
    return _RUN.sub(lambda run: f"{run[1]}{len(run[0])}", moves)
