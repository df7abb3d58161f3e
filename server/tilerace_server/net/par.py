"""Par: the solver's solution to a finished race's board, worked out once and then kept."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress

from tilerace import read_board
from tilerace.solver import is_optimal
from tilerace_server.net.content import REVALIDATE, Content
from tilerace_server.node.services import Services
from tilerace_server.rules.records import Head
from tilerace_server.store.contract import StoreDown

_MOST_WAITING = 8  # boards; each takes about a second at most
_COST_MS = 100  # less than it takes, as it runs beside the event loop
# In a process, since a thread would take the interpreter's lock from the races.
_SOLVER = "import sys, tilerace; print(tilerace.solve(tilerace.read_board(sys.argv[1])))"


class Pars:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._waiting: dict[str, asyncio.Task[str]] = {}
        self._solving = asyncio.Lock()

    async def content(self, head: Head, spend_ms: Callable[[int], None]) -> Content:
        race_id, board = head.race.id, head.race.board
        moves = await self._services.records(race_id).par(race_id)
        if moves is None:
            if race_id not in self._waiting:
                if len(self._waiting) >= _MOST_WAITING:
                    return Content.text(503, "The solver is busy. Try again in a few seconds.")
                spend_ms(_COST_MS)
                self._waiting[race_id] = asyncio.create_task(self._work_out(race_id, board))
            moves = await asyncio.shield(self._waiting[race_id])  # others may be waiting too
        optimal = is_optimal(read_board(board), moves)
        return Content.json({"moves": moves, "steps": len(moves), "optimal": optimal}, REVALIDATE)

    async def _work_out(self, race_id: str, board: str) -> str:
        try:
            async with self._solving:
                moves = await _solve(board)
            with suppress(StoreDown):  # it can be worked out again
                await self._services.records(race_id).keep_par(race_id, moves)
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
