"""Par: the solver's solution to a finished race's board, worked out once and then kept."""

import asyncio
import sys
from contextlib import suppress

from tilerace import read_board
from tilerace.solver import is_optimal
from tilerace_server.net.content import REVALIDATE, Content
from tilerace_server.node.services import Services
from tilerace_server.store.contract import StoreDown

_MOST_WAITING = 8  # boards; each takes about a second at most
# In a process, since a thread would take the interpreter's lock from the races.
_SOLVER = "import sys, tilerace; print(tilerace.solve(tilerace.read_board(sys.argv[1])))"


class Pars:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._waiting: dict[str, asyncio.Task[str]] = {}
        self._solving = asyncio.Lock()

    async def content(self, race_id: str) -> Content | None:
        """None if there is no such record, as there is none before a race has finished."""
        kept = await self._services.store.par(race_id)
        if not kept:
            return None
        board, moves = kept
        if moves is None:
            if race_id not in self._waiting:
                if len(self._waiting) >= _MOST_WAITING:
                    return Content.text(503, "The solver is busy. Try again in a few seconds.")
                self._waiting[race_id] = asyncio.create_task(self._work_out(race_id, board))
            moves = await self._waiting[race_id]
        optimal = is_optimal(read_board(board), moves)
        return Content.json({"moves": moves, "steps": len(moves), "optimal": optimal}, REVALIDATE)

    async def _work_out(self, race_id: str, board: str) -> str:
        try:
            async with self._solving:
                moves = await _solve(board)
            with suppress(StoreDown):  # it can be worked out again
                await self._services.store.keep_par(race_id, moves)
            return moves
        finally:
            del self._waiting[race_id]


async def _solve(board: str) -> str:
    solver = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-c", _SOLVER, board, stdout=asyncio.subprocess.PIPE
    )
    try:
        output, _ = await solver.communicate()
    except asyncio.CancelledError:
        with suppress(ProcessLookupError):
            solver.kill()
        raise
    if solver.returncode:
        raise RuntimeError(f"the solver exited with {solver.returncode}")
    return output.decode().strip()
