"""A node's estimate of the store's clock."""

import math
from time import monotonic


class Clock:
    """It errs low, so that no deadline fires early."""

    def __init__(self) -> None:
        self._offset = -math.inf  # the store's time less this machine's monotonic time

    @property
    def known(self) -> bool:
        return self._offset > -math.inf

    def at(self, moment: float) -> int:
        """The store's time at a moment of this machine's monotonic clock."""
        return int(moment * 1000 + self._offset)

    def now(self) -> int:
        return self.at(monotonic())

    def observe(self, time: int, asked_at: float) -> None:
        """Takes the time from a reply that has just come."""
        # The store read its clock between the call and its reply, which bounds the offset. An
        # earlier estimate that lies within the bounds is at least as good.
        least, most = time - monotonic() * 1000, time + 1 - asked_at * 1000
        if not least <= self._offset <= most:
            self._offset = least
