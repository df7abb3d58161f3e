"""The `test` that a scenario is given, whose public members stay, and the built-in scenario."""

import asyncio
import inspect
import itertools
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from datetime import date
from time import monotonic
from typing import Any

from tilerace.messages import STEPS_PER_S
from tilerace_client import create, join, try_day, watch
from tilerace_client.address import invitation_to, read_invitation
from tilerace_client.client import Client, Entering
from tilerace_client.errors import Closed, Refused
from tilerace_load.plan import PATIENCE_S
from tilerace_load.racer import Racer, Witnesses, WorkerState
from tilerace_load.solver import Solver
from tilerace_load.totals import histogram, tenths

_REPLACED_OR_KICKED = (4001, 4002)


class LoadTest:
    """One room's part in a load test."""

    def __init__(self, worker: WorkerState, number: int) -> None:
        plan = worker.plan
        self.room_size = min(plan.room_size, plan.racers - number * plan.room_size)
        self.watchers = plan.watchers
        self.tps = plan.tps
        self._worker = worker
        self._witnesses = Witnesses(worker)
        self._racers: dict[Client, Racer] = {}
        self._racer_numbers = itertools.count(number * plan.room_size)
        self._opened = False
        self._arriving: set[asyncio.Task[Any] | None] = set()
        self._inside: set[AsyncExitStack] = set()
        # A room's sockets take the URLs in turn, so that it is split between the nodes.
        self._urls = itertools.islice(itertools.cycle(plan.urls), number % len(plan.urls), None)

    @property
    def running(self) -> bool:
        return self._worker.running

    def create(self, name: str, settings: dict[str, Any] | None = None, **options: Any) -> Entering:
        settings = settings or {}
        if not settings.keys() & {"size", "board", "challenge"}:
            settings = settings | {"size": self._worker.plan.size}
        way_in = create(next(self._urls), name, settings, **_patient(options))
        return self._measured(way_in)

    def join(self, invitation: str, name: str, **options: Any) -> Entering:
        return self._measured(join(self._link(invitation), name, **_patient(options)))

    def watch(self, invitation: str, **options: Any) -> Entering:
        return self._measured(watch(self._link(invitation), **_patient(options)))

    def try_day(self, invitation: str, token: str, day: date | str, **options: Any) -> Entering:
        return self._measured(try_day(self._link(invitation), token, day, **_patient(options)))

    async def race(
        self, client: Client, solver: Solver | None = None, tps: float | None = None
    ) -> None:
        """Plays the client's next board on the timetable, until that race is over for it."""
        if client not in self._racers:
            raise ValueError("test.race takes a racer, within the block in which `test` let it in")
        if tps is not None and not 0 <= tps <= STEPS_PER_S:
            raise ValueError(f"tps is 0 to {STEPS_PER_S} moves a second")
        if solver is not None and not callable(solver):
            raise TypeError("test.race takes a solver, which is a function of the board")
        await self._racers[client].race(solver, self._worker.plan.tps if tps is None else tps)

    def check(self, id: str, holds: object) -> None:
        if callable(holds) or inspect.isawaitable(holds):  # either would always count as true
            raise TypeError("test.check takes a result, so call or await that first")
        self._worker.check(self._worker.own_id(id), bool(holds))

    @contextmanager
    def timer(self, id: str) -> Iterator[None]:
        """A block that ends after the time is up is not timed, since its races were hurried."""
        worker, began = self._worker, monotonic()
        worker.own_id(id)
        yield
        durations = worker.news.timers.setdefault(id, histogram())
        if worker.running:
            durations[tenths(monotonic() - began)] += 1

    def _link(self, invitation: str) -> str:
        return invitation_to(next(self._urls), read_invitation(invitation)[1])

    @asynccontextmanager
    async def _measured(self, way_in: Entering) -> AsyncIterator[Client]:
        worker, began, stack = self._worker, monotonic(), AsyncExitStack()
        self._arriving.add(arriving := asyncio.current_task())
        try:
            client = await stack.enter_async_context(way_in)
        except (Closed, Refused) as error:
            worker.news.errors[str(error.code)] += 1
            if worker.got_in or (isinstance(error, Refused) and error.error.reason == "busy"):
                worker.entry_errors.add(error)
            raise
        finally:
            self._arriving.discard(arriving)
        worker.got_in = True
        if worker.running:
            worker.news.joins[tenths(monotonic() - began)] += 1
            worker.news.counts["rooms"] += not self._opened
            self._opened = True
        witness = self._witnesses.listener()
        if client.seat is None:
            client.listen(witness)
        else:
            self._racers[client] = Racer(client, worker, next(self._racer_numbers), witness)
        stack.callback(asyncio.create_task(self._guard(client)).cancel)
        self._inside.add(stack)
        try:
            yield client
        finally:
            self._racers.pop(client, None)
            leaving = self._send_away(stack)
        # At the end all leave together. One after another, a distant crowd would take minutes.
        if leaving and worker.running:
            await leaving

    def _send_away(self, stack: AsyncExitStack) -> asyncio.Task[None] | None:
        if stack not in self._inside:
            return None
        self._inside.remove(stack)
        return self._worker.spawn(_leave(stack))

    def _close(self) -> None:
        """For when the scenario has ended. A `gather` that failed leaves its other joins behind."""
        for task in filter(None, self._arriving):
            task.cancel()
        for stack in list(self._inside):
            self._send_away(stack)

    async def _guard(self, client: Client) -> None:
        """A client that cannot get back in ends the test, even if the scenario is not using it."""
        try:
            await client.wait_closed()
        except (Closed, Refused) as error:
            if error.code not in _REPLACED_OR_KICKED:
                self._worker.cut_short(str(error))


async def _leave(stack: AsyncExitStack) -> None:
    with suppress(Closed, Refused):  # nothing is left to measure
        await stack.aclose()


def _patient(options: dict[str, Any]) -> dict[str, Any]:
    return {"patience_s": PATIENCE_S} | options


async def built_in(test: LoadTest) -> None:
    """The scenario that runs without `--script`: a room fills, and races again and again."""
    async with test.create("load 0", {"countdown_s": 0}) as host, AsyncExitStack() as stack:
        joining = [test.join(host.invitation, f"load {n}") for n in range(1, test.room_size)]
        watching = [test.watch(host.invitation) for _ in range(test.watchers)]
        clients = [host, *await asyncio.gather(*map(stack.enter_async_context, joining + watching))]
        racers = clients[: test.room_size]
        while test.running:
            if not test.tps:
                await asyncio.sleep(1)
                continue
            race = host.room.race + 1
            with test.timer("start"):
                await host.start()
                await _all_see(racers, race, "racing")
            await asyncio.gather(*map(test.race, racers))
            await _all_see(clients, race, "finished")


async def _all_see(clients: list[Client], race: int, phase: str) -> None:
    for client in clients:
        await client.until(lambda room: (room.race, room.phase) == (race, phase))
