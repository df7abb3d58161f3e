"""A room's latest match, as a file for a spreadsheet."""

from functools import partial

from tilerace_server.export.sheets import match_sheet
from tilerace_server.jobs import Jobs, compute
from tilerace_server.node.services import Services
from tilerace_server.rules.state import Room

_MOST_AT_ONCE = 100


class MatchSheets:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._jobs = Jobs[bytes | None](_MOST_AT_ONCE)

    async def of(self, room: Room) -> bytes | None:
        """None if the room has played no round. All who ask for it at once share the work."""
        return await self._jobs.run((room.code, room.stage), partial(self._make, room))

    async def _make(self, room: Room) -> bytes | None:
        score = await self._services.partition(room.code).store.score(room.code)
        return await compute(match_sheet, room, score.rounds) if score.rounds else None
