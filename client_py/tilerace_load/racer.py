"""A load test's racers. They move by a timetable, whatever the server does, and check it.

Every move is timed, whether the timetable made it or the scenario itself.
"""

import asyncio
import math
import random
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any
from weakref import WeakSet

from tilerace import Board
from tilerace import messages as m
from tilerace_client.client import Client, Listener
from tilerace_client.errors import Closed, Refused
from tilerace_client.view import OwnMoves
from tilerace_load.plan import Plan
from tilerace_load.report import CHECKS_BY_ID, Check
from tilerace_load.solver import Solver, built_in_solution, solution_by
from tilerace_load.totals import News, tenths

_MOST_IDS, _LONGEST_ID = 100, 80

_STEPS_PER_ILLEGAL_MOVE = 10
_LAST_START_S = 2.0  # that a racer waits for a race, once the time is up

_ACCOUNTS_KEPT = 100


class Timetable:
    """All that is due in one millisecond shares one of the loop's timers, which are no finer."""

    def __init__(self) -> None:
        self._due: dict[int, list[Callable[[], None]]] = {}

    def call_at(self, moment: float, action: Callable[[], None]) -> None:
        """`moment` is on the monotonic clock."""
        millisecond = math.ceil(moment * 1000)
        if actions := self._due.get(millisecond):
            actions.append(action)
        else:
            self._due[millisecond] = [action]
            wait_s = millisecond / 1000 - monotonic()
            asyncio.get_running_loop().call_later(wait_s, self._run, millisecond)

    def _run(self, millisecond: int) -> None:
        for action in self._due.pop(millisecond):
            action()


class WorkerState:
    """What all of one worker's rooms and racers share. Times are on its monotonic clock."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.began = monotonic()
        self.measured_from = self.began + plan.ramp_s
        self.ends = self.measured_from + plan.seconds
        self.news = News(0)
        self.timetable = Timetable()
        self.racing: set[Racer] = set()
        self.got_in = False  # whether any client has, so that the server is known to be there
        self.entry_errors: WeakSet[BaseException] = WeakSet()  # how it has kept others out
        self.blocked_by: str | None = None  # the first of the script's parts to hold the loop up
        self.finishing = False  # the time is up, and the last measured moves have shown
        self.stopped: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.tasks: set[asyncio.Task[None]] = set()
        self._own_ids: set[str] = set()

    @property
    def running(self) -> bool:
        return monotonic() < self.ends

    def stop(self) -> None:
        """Ends the test before its time."""
        self.ends = min(self.ends, monotonic())
        if not self.stopped.done():
            self.stopped.set_result(None)

    def cut_short(self, cause: str, check: Check = Check.RAN_TO_THE_END) -> None:
        """Only the first cause is told, since every room is likely to meet the same."""
        if not self.stopped.done():
            self.news.cut_short = check, cause
            self.stop()

    def check(self, id: str, held: bool) -> None:
        self.news.checked[id] += 1
        if not held:
            self.news.failed[id] += 1

    def own_id(self, id: object) -> str:
        """Refuses what cannot name a scenario's check or timer."""
        if not isinstance(id, str) or not id.isprintable() or not 0 < len(id) <= _LONGEST_ID:
            raise ValueError(f"an id is a text of 1 to {_LONGEST_ID} printable characters")
        if id in CHECKS_BY_ID:
            raise ValueError(f"the id {id} is taken by a built-in check")
        self._own_ids.add(id)
        if len(self._own_ids) > _MOST_IDS:
            raise ValueError(f"a scenario may have {_MOST_IDS} ids for its checks and timers")
        return id

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Runs work for which the worker waits a little at its end."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task


class Racer:
    """`number` counts over the whole test, and decides whether it drops or cheats."""

    def __init__(self, client: Client, worker: WorkerState, number: int, witness: Listener) -> None:
        self._client = client
        self._witness = witness
        self._worker = worker
        self._breaks_off = _among(number, worker.plan.drop_share)
        self._cheats = _among(number + 1, worker.plan.illegal_share)
        self._race = 0
        self._own: OwnMoves | None = None  # in that race
        self._solution = self._illegal = ""  # no solution, if the scenario moves by itself
        self._tps = 0.0
        self._sent = self._shown = 0  # steps
        self._too_many_shown = False
        self._unseen: deque[tuple[int, float]] = deque()  # steps to show, and when each was due
        self._unrefused = 0  # illegal moves that are still to be answered
        self._drop_at = -1
        self._drops_counted = 0
        self._timed_from = 0.0  # a move that waited for a deliberate drop is not the server's doing
        self._due: float | None = None  # the latest move of the timetable, while that runs
        self._me: m.Racer | None = None  # in that race, until its results are checked
        self._over: asyncio.Future[None] | None = None
        client.listen(self._hear)
        client._moved = self._moved
        client._task.add_done_callback(lambda _: self._end(answers_owed=False))

    @property
    def settled(self) -> bool:
        return not self._unseen and not self._unrefused

    async def race(self, solver: Solver | None, tps: float) -> None:
        client, worker = self._client, self._worker
        if not (board := await self._next_board()):
            return
        self._begin(client._dealt, steps=0)
        over = self._over = asyncio.get_running_loop().create_future()
        try:
            solution = await solution_by(solver, board) if solver else built_in_solution(str(board))
            if over.done():  # while the solver was at work
                return
            self._solution, self._tps = solution, tps
            self._illegal = "D" * board.size.height  # too many for any board, and never solving
            self._drop_at = random.randrange(len(solution)) if self._breaks_off else -1
            if worker.finishing:
                self.finish()
            elif tps:
                self._schedule(monotonic() + random.random() / tps)
            await client._wait_for(over)  # `until` would look again at every message
        except BaseException:
            self._end(answers_owed=False)
            self._me = self._own = None
            raise

    def write_off(self, answers_owed: bool) -> None:
        """Ends the timetable. A move that has not shown counts as at least as late as it is now."""
        worker = self._worker
        if answers_owed and (self._due or self._unseen):
            worker.check(Check.MOVES_SHOW.id, not self._unseen)
        self._due = None
        if answers_owed and self._unrefused:
            worker.check(Check.ILLEGAL_REFUSED.id, False)
        for _, due in self._unseen:
            if due >= max(worker.measured_from, self._timed_from):
                worker.news.latencies[tenths(monotonic() - due)] += 1
        self._unseen.clear()
        self._unrefused = 0

    def finish(self) -> None:
        """Plays the rest in one go, unmeasured, so that the scenario can run to its own end."""
        with suppress(Closed, Refused):  # `race` raises them
            self._client.move(self._solution[self._sent :])

    def _begin(self, own: OwnMoves | None, steps: int) -> None:
        """Follows the race that the client was last dealt, in which it has made `steps`."""
        client, worker = self._client, self._worker
        self._own, self._race, self._me = own, client.room.race, client.me
        self._solution, self._sent, self._shown = "", steps, steps
        self._too_many_shown = False
        worker.news.counts["boards"] += monotonic() >= worker.measured_from
        worker.racing.add(self)

    def _end(self, answers_owed: bool) -> None:
        self.write_off(answers_owed)
        self._worker.racing.discard(self)

    async def _next_board(self) -> Board | None:
        """None if the time is up, and the host starts no more races."""
        while True:
            time_was_up = not self._worker.running
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_START_S):
                    return await self._client.next_board()
            if time_was_up and self._client.room.phase != "countdown":
                return None

    def _schedule(self, due: float) -> None:
        self._due = due
        self._worker.timetable.call_at(due, partial(self._move, due))

    def _move(self, due: float) -> None:
        worker, client, now, step = self._worker, self._client, monotonic(), self._sent
        if due != self._due or now >= worker.ends:
            return
        if step == self._drop_at and client.online:
            client.drop()
        if self._cheats and step % _STEPS_PER_ILLEGAL_MOVE == 1 and client.online:
            self._unrefused += 1
            client.send(m.Move(client.room.race, step, self._illegal))
        try:
            if not client.move(self._solution[step]):
                return
        except (Closed, Refused):
            return  # `race` raises them
        if due >= worker.measured_from:
            worker.news.lags[tenths(now - due) if due < now else 0] += 1
        if self._sent < len(self._solution):
            self._schedule(due + 1 / self._tps)

    def _moved(self, own: OwnMoves, steps: int) -> None:
        """Steps are timed from when the timetable had them due, or else from now."""
        if own is not self._own:
            self._begin(own, len(own.letters) - steps)
        now = monotonic()
        due = self._due if self._due and self._due < now else now
        for _ in range(steps):
            self._sent += 1
            if now < self._worker.ends:
                self._unseen.append((self._sent, due))

    def _hear(self, message: m.ServerMessage) -> None:
        if type(message) is m.Standings:
            if (me := self._me) and me.steps > self._shown:
                self._take_shown(me.steps)
            return
        client, worker = self._client, self._worker
        if type(message) is m.Room:
            me = self._me = client.me if self._me and message.race == self._race else None
            self._witness(message)
            if me and me.steps > self._shown:
                self._take_shown(me.steps)
            if not me or me.status != "racing":
                # Moves that were on their way when the race was ended get no answer.
                self._end(answers_owed=0 < self._shown == len(self._solution))
                if self._over and not self._over.done():
                    self._over.set_result(None)
            if me and self._solution and message.phase == "finished":
                self._check_result(me)
        elif type(message) is m.Welcome:
            worker.news.counts["resumes"] += 1
            self._unrefused = 0  # answers to the old socket are gone
            if drops := client._drops - self._drops_counted:
                worker.news.counts["drops"] += drops
                self._drops_counted, self._timed_from = client._drops, monotonic()
        elif type(message) is m.Error:
            if message.code == "illegal_move" and self._unrefused:
                self._unrefused -= 1
                worker.news.counts["illegal_moves_refused"] += 1
                worker.check(Check.ILLEGAL_REFUSED.id, True)
            else:
                worker.news.errors[message.code] += 1

    def _take_shown(self, steps: int) -> None:
        worker, unseen, now = self._worker, self._unseen, monotonic()
        news = worker.news
        self._too_many_shown |= steps > self._sent
        self._shown = steps
        while unseen and unseen[0][0] <= steps:
            _, due = unseen.popleft()
            measured = due >= worker.measured_from
            news.moves += measured
            if due >= self._timed_from:
                latency = tenths(now - due)
                news.shown[latency] += 1
                if measured:
                    news.latencies[latency] += 1

    def _check_result(self, me: m.Racer) -> None:
        solved = me.steps == len(self._solution)
        right = self._shown <= me.steps <= self._sent and solved == (me.place is not None)
        self._worker.check(Check.STEPS.id, right)
        self._worker.check(Check.NO_EXTRA_STEPS.id, not self._too_many_shown)
        self._me = None


def _among(number: int, share: float) -> bool:
    """Picks that share of all numbers, evenly spread."""
    return int((number + 1) * share) > int(number * share)


class Witnesses:
    """Checks that a room's clients are all told the same, and that its results make sense.

    The first to hear of a board or a result sets what is true.
    """

    def __init__(self, worker: WorkerState) -> None:
        self._worker = worker
        self._accounts: dict[tuple[Check, str, int], object] = {}

    def listener(self) -> Listener:
        """For one client's messages, of which it needs only `room`."""
        racing = 0  # the race that this client has seen running, until it sees the end

        def hear(room: m.ServerMessage) -> None:
            nonlocal racing
            if type(room) is not m.Room:
                return
            if room.phase == "racing" and room.race != racing:
                racing = room.race
                self._compare(Check.SAME_BOARD, room, room.board)
            elif room.phase == "finished" and room.race == racing:
                racing = 0
                self._take_results(room)

        return hear

    def _take_results(self, room: m.Room) -> None:
        worker = self._worker
        racers = [racer for racer in room.racers if racer.status != "waiting"]
        results = [(racer.seat, racer.place, racer.time_ms, racer.steps) for racer in racers]
        if self._compare(Check.SAME_RESULTS, room, (room.board, results)):
            places = [racer.place for racer in racers if racer.place is not None]
            solvers = sum(racer.distance == 0 for racer in racers)
            worker.check(Check.PLACES.id, places == list(range(1, solvers + 1)))
            worker.news.counts["races_finished"] += worker.running and solvers == len(racers)
            worker.news.counts["races_checked"] += 1

    def _compare(self, check: Check, room: m.Room, account: object) -> bool:
        """True if this is the first account of it."""
        accounts, about = self._accounts, (check, room.room, room.race)
        first = about not in accounts
        self._worker.check(check.id, accounts.setdefault(about, account) == account)
        if len(accounts) > _ACCOUNTS_KEPT:
            del accounts[next(iter(accounts))]
        return first
