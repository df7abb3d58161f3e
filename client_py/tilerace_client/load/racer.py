"""One racer of a load test. It moves by a timetable, whatever the server does."""

import asyncio
import random
from collections import deque
from time import monotonic

from tilerace import Board
from tilerace import messages as m
from tilerace_client.client import Client
from tilerace_client.errors import Closed, Refused
from tilerace_client.load.checks import Check
from tilerace_client.load.state import WorkerState, micros

_STEPS_PER_ILLEGAL_MOVE = 10


class Racer:
    def __init__(self, client: Client, worker: WorkerState, drops: bool, cheats: bool) -> None:
        self.client = client
        self.steps = 0
        self.unrefused = 0  # illegal moves that are still to be answered
        self._worker = worker
        self._drops = drops
        self._cheats = cheats
        self._race = 0
        self._moves = ""
        self._illegal = ""
        self._drop_at = -1
        self._resuming = False
        # When each unacknowledged move was due, and whether its latency is the server's doing.
        self._unseen: deque[tuple[float, bool]] = deque()
        self._timer: asyncio.TimerHandle | None = None
        client.listen(self._hear)

    @property
    def settled(self) -> bool:
        return not self._unseen and not self.unrefused

    def race(self, board: Board, moves: str) -> None:
        self._race, self._moves, self.steps = self.client.room.race, moves, 0
        self._illegal = "D" * board.size.height  # too many for any board, and never solving
        self._drop_at = random.randrange(len(moves)) if self._drops else -1
        self._schedule(monotonic() + random.random() / self._worker.plan.tps)

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()

    def write_off(self) -> None:
        """A move that never showed counts as at least as late as it is by now."""
        self._worker.check(Check.MOVES_SHOW, not self._unseen)
        self._acknowledge(self.steps, really=False)
        if self.unrefused:
            self._worker.check(Check.ILLEGAL_REFUSED, False)
            self.unrefused = 0

    def _schedule(self, due: float) -> None:
        if self.steps < len(self._moves) and due < self._worker.ends:
            self._timer = asyncio.get_running_loop().call_later(due - monotonic(), self._move, due)

    def _move(self, due: float) -> None:
        worker, client, now = self._worker, self.client, monotonic()
        if self.steps == self._drop_at and client.online:
            self._drop()
        if self._cheats and self.steps % _STEPS_PER_ILLEGAL_MOVE == 1 and not self._resuming:
            self.unrefused += client.online
            client.send(m.Move(self._race, self.steps, self._illegal))
        try:
            if not client.move(self._moves[self.steps]):
                return
        except (Closed, Refused):
            return  # the client has ended, which its room reports
        self.steps += 1
        self._unseen.append((min(due, now), not self._resuming))
        if due >= worker.measured_from:
            worker.slice.lags.append(micros(max(now - due, 0)))
        self._schedule(due + 1 / worker.plan.tps)

    def _drop(self) -> None:
        self._resuming = True
        self._unseen = deque((due, False) for due, _ in self._unseen)
        self._worker.slice.counts["drops"] += 1
        self.client.drop()

    def _hear(self, message: m.ServerMessage) -> None:
        me, news = self.client.me, self._worker.slice
        if isinstance(message, m.Standings | m.Room):
            if me and self.client.room.race == self._race:
                self._worker.check(Check.NO_EXTRA_STEPS, me.steps <= self.steps)
                self._acknowledge(me.steps)
        elif isinstance(message, m.Welcome):
            news.counts["resumes"] += 1
            self._resuming, self.unrefused = False, 0  # answers to the old socket are gone
        elif isinstance(message, m.Error):
            if message.code == "illegal_move" and self.unrefused:
                self.unrefused -= 1
                news.counts["illegal_moves_refused"] += 1
                self._worker.check(Check.ILLEGAL_REFUSED, True)
            elif message.request != "end":  # the test's last `end` may cross the race's finish
                news.errors[message.code] += 1

    def _acknowledge(self, steps: int, really: bool = True) -> None:
        unseen, worker = self._unseen, self._worker
        while unseen and self.steps - len(unseen) < steps:
            due, timed = unseen.popleft()
            latency = micros(monotonic() - due)
            if due >= worker.measured_from:
                worker.slice.counts["moves"] += really
                if timed:
                    worker.slice.latencies.append(latency)
            if timed and really:
                worker.slice.shown.append(latency)
