"""What all of one worker's rooms and racers share."""

import asyncio
from time import monotonic

from tilerace_client.load.checks import Check
from tilerace_client.load.plan import Plan, Slice


class WorkerState:
    """Times are on this process's monotonic clock."""

    def __init__(self, plan: Plan, began: float) -> None:
        self.plan = plan
        self.began = began
        self.measured_from = began + plan.ramp_s
        self.ends = self.measured_from + plan.seconds
        self.over = asyncio.Event()
        self.aborted = False
        self.slice = Slice(0)

    def stop(self) -> None:
        self.ends = min(self.ends, monotonic())
        self.over.set()

    def check(self, check: Check, held: bool) -> None:
        self.slice.checks[check.rule] += 1
        if not held:
            self.fail(check.breach)

    def fail(self, what: str) -> None:
        self.slice.failures[what] += 1

    def abort(self) -> None:
        """For a failure after which the figures would mean nothing."""
        self.aborted = True
        self.stop()


def micros(seconds: float) -> int:
    return round(seconds * 1_000_000)
