"""Where a racer's moves come from: the built-in solver, or a tester's, whose answer is checked."""

import inspect
from collections.abc import AsyncIterable, Awaitable, Callable, Iterable
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from tilerace import Board, IllegalMove, read_board, solve
from tilerace.notation import MAX_STEPS

Solver = Callable[[Board], Iterable[str] | AsyncIterable[str] | Awaitable[Iterable[str]]]


class SolverError(Exception):
    """A tester's solver gave no solution."""


@lru_cache(1024)
def built_in_solution(board: str) -> str:
    """A room's racers share the work of solving."""
    return solve(read_board(board), quick=True)


def name_of(solver: Solver) -> str:
    while isinstance(solver, partial):
        solver = solver.func
    return getattr(solver, "__name__", type(solver).__name__)


async def solution_by(solver: Solver, board: Board) -> str:
    """The solver's letters, up to the one that solves the board."""
    name = name_of(solver)
    try:
        letters = await _letters_in(solver(board.copy()))
    except (Exception, SystemExit) as error:
        fault = SolverError(f"{name} raised {error!r} on {board}")
        raise fault.with_traceback(error.__traceback__) from None  # which has the solver's line
    if wrong := [letter for letter in letters if not isinstance(letter, str)]:
        raise SolverError(f"{name} gave {wrong[0]!r:.40}, and not letters like 'LLU'")
    solution, played = "".join(letters), board.copy()
    try:
        steps = played.play(solution)
    except IllegalMove as error:
        step = error.index + 1
        raise SolverError(
            f"{name} gave an illegal move at step {step} of {board}. {error}"
        ) from None
    if not played.solved:
        raise SolverError(f"the moves that {name} gave do not solve {board}")
    return solution[:steps]


async def _letters_in(answer: Any) -> list[Any]:
    """A solver that gives them one by one may never stop, so they are cut off."""
    if inspect.isawaitable(answer):
        answer = await answer
    if not isinstance(answer, AsyncIterable):
        return list(islice(answer, MAX_STEPS)) if isinstance(answer, Iterable) else [answer]
    letters = []
    async for letter in answer:
        letters.append(letter)
        if len(letters) == MAX_STEPS:
            break
    return letters
