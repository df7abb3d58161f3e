"""The rules of the sliding puzzle, with no I/O and no clock.

The names below, `tilerace.messages` and `tilerace.record` are public. Other modules are not.
"""

from tilerace.board import Board, Size
from tilerace.errors import IllegalMove, InputError
from tilerace.notation import counted, read_board, read_moves, read_size
from tilerace.scramble import scramble
from tilerace.solver import solve

__all__ = [
    "Board",
    "IllegalMove",
    "InputError",
    "Size",
    "counted",
    "read_board",
    "read_moves",
    "read_size",
    "scramble",
    "solve",
]
