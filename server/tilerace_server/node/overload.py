"""Whether a node is too busy to open new rooms. It judges by how long moves wait."""

from tilerace_server.config import Timings


class Overload:
    """It looks once a heartbeat. A late look raises a level, and a quick one lowers it.

    The node is busy from when the level reaches the top until it is back at zero. A stall, however
    long, shows in one look, so it does not make the node busy. Nor do a few quick moments let more
    rooms into a node that is mostly behind.
    """

    def __init__(self, timings: Timings) -> None:
        self.busy = False
        self._late_s = timings.move_late / 1000
        self._top = max(timings.behind // timings.heartbeat, 1)
        self._level = 0

    def look(self, move_wait_s: float) -> bool:
        """Takes how long moves wait at this moment. True if that has changed `busy`."""
        step = 1 if move_wait_s > self._late_s else -1
        self._level = min(max(self._level + step, 0), self._top)
        changed = self._level == (0 if self.busy else self._top)
        self.busy ^= changed
        return changed
