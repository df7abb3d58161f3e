"""A thread that sees what part of a script keeps a worker's event loop from running."""

import asyncio
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from types import FrameType

from tilerace_load.plan import Script
from tilerace_load.solver import name_of, solution_by

_LOOK_S = 0.05


@contextmanager
def watching(script: Script | None, blocked: Callable[[str, float], None]) -> Iterator[None]:
    """While the script blocks the loop, the thread tells `blocked` where, and for how long yet."""
    loop, loop_thread = asyncio.get_running_loop(), threading.get_ident()
    ended, answered = threading.Event(), threading.Event()

    def watch(script: Script) -> None:
        while not ended.wait(_LOOK_S):
            answered.clear()
            with suppress(RuntimeError):  # the loop has only just ended
                loop.call_soon_threadsafe(answered.set)
            asked_at = monotonic()
            suspect: str | None = None
            while not answered.wait(_LOOK_S) and not ended.is_set():
                # A loop that is only busy may be found in the script once, but seldom twice.
                earlier, suspect = suspect, _culprit(script, sys._current_frames()[loop_thread])
                if earlier and suspect:
                    blocked(suspect, monotonic() - asked_at)

    if script:
        threading.Thread(target=watch, args=[script], daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _culprit(script: Script, innermost: FrameType) -> str | None:
    """The solver that is running, or else the tester's own line, if there is either."""
    stack = list(traceback.walk_stack(innermost))
    for frame, _ in stack:
        # The loop's thread runs on meanwhile, so the call may have returned and lost its locals.
        if frame.f_code is solution_by.__code__ and (solver := frame.f_locals.get("solver")):
            return f"the solver {name_of(solver)}"
    return next(script.own_lines(stack), None)
