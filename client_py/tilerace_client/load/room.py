"""One room of a load test: it fills, races again and again, and checks each race."""

import asyncio
import itertools
from contextlib import AsyncExitStack, suppress
from time import monotonic

from tilerace import messages as m
from tilerace import solve
from tilerace_client.address import invitation_to
from tilerace_client.client import Client
from tilerace_client.entering import Entering, create, join, watch
from tilerace_client.errors import Closed, Refused
from tilerace_client.load.checks import Check
from tilerace_client.load.plan import DRAIN_S, PATIENCE_S
from tilerace_client.load.racer import Racer
from tilerace_client.load.state import WorkerState, micros


class Room:
    def __init__(self, worker: WorkerState, number: int) -> None:
        self._worker = worker
        self._number = number
        self._racers: list[Racer] = []
        self._clients: list[Client] = []
        self._exits: list[AsyncExitStack] = []

    async def run(self) -> None:
        worker, plan = self._worker, self._worker.plan
        opens = worker.began + plan.ramp_s * self._number / plan.rooms
        with suppress(TimeoutError):
            await asyncio.wait_for(worker.over.wait(), opens - monotonic())
        try:
            async with asyncio.TaskGroup() as tasks:
                playing = tasks.create_task(self._play(tasks))
                await worker.over.wait()
                await self._wind_down(playing)
                raise _Done
        except* _Done:
            pass
        except* (Closed, Refused) as errors:
            worker.fail(str(errors.exceptions[0]))
            worker.abort()
        finally:
            for racer in self._racers:
                racer.stop()
            leaving = (asyncio.wait_for(stack.aclose(), DRAIN_S) for stack in self._exits)
            await asyncio.gather(*leaving, return_exceptions=True)  # failures are counted by now

    async def _play(self, tasks: asyncio.TaskGroup) -> None:
        if self._worker.over.is_set():
            return
        await self._fill(tasks)
        while self._worker.plan.tps and not self._worker.over.is_set():
            await self._race()

    async def _wind_down(self, playing: asyncio.Task[None]) -> None:
        """Lets the last moves show, then ends the race so that it too is checked."""
        for racer in self._racers:
            racer.stop()
        if self._worker.aborted:
            return
        deadline = monotonic() + DRAIN_S
        while not playing.done() and monotonic() < deadline:
            settled = self._racers and all(racer.settled for racer in self._racers)
            if settled and all(client.room.phase == "racing" for client in self._clients):
                with suppress(Refused, TimeoutError):
                    await asyncio.wait_for(self._clients[0].end(), DRAIN_S)
            await asyncio.wait([playing], timeout=0.1)
        if not playing.done():
            for racer in self._racers:
                racer.write_off()
            self._worker.fail("the server stopped answering")

    async def _fill(self, tasks: asyncio.TaskGroup) -> None:
        plan = self._worker.plan
        first = self._number * plan.room_size
        numbers = range(first, min(first + plan.room_size, plan.racers))
        # A room's sockets take the URLs in turn, so that it is split between the nodes.
        urls = itertools.islice(itertools.cycle(plan.urls), self._number % len(plan.urls), None)
        settings = {"size": plan.size, "countdown_s": 0}
        host = await self._enter(create(next(urls), "load 0", settings, patience_s=PATIENCE_S))
        links = (invitation_to(url, host.room.room) for url in urls)
        ways_in = [
            *(
                join(next(links), f"load {n}", patience_s=PATIENCE_S)
                for n in range(1, len(numbers))
            ),
            *(watch(next(links), patience_s=PATIENCE_S) for _ in range(plan.watchers)),
        ]
        entering = [tasks.create_task(self._enter(way_in)) for way_in in ways_in]
        self._clients = [host, *[await each for each in entering]]
        for number, client in zip(numbers, self._clients, strict=False):
            drops, cheats = _among(number, plan.drop_share), _among(number + 1, plan.illegal_share)
            self._racers.append(Racer(client, self._worker, drops, cheats))
        for client in self._clients:
            tasks.create_task(client.wait_closed())

    async def _enter(self, way_in: Entering) -> Client:
        began = monotonic()
        self._exits.append(stack := AsyncExitStack())
        try:
            client = await stack.enter_async_context(way_in)
        except (Closed, Refused) as error:
            self._worker.slice.errors[str(error.code)] += 1
            raise
        self._worker.slice.joins.append(micros(monotonic() - began))
        return client

    async def _race(self) -> None:
        worker, host, began = self._worker, self._clients[0], monotonic()
        race = host.room.race + 1
        await host.start()
        boards = [await racer.client.next_board() for racer in self._racers]
        worker.slice.starts.append(micros(monotonic() - began))
        same_board = all(board == boards[0] for board in boards)
        worker.check(Check.SAME_BOARD, same_board)
        if not same_board:
            worker.abort()
            return
        moves = solve(boards[0], quick=True)
        for racer in self._racers:
            racer.race(boards[0], moves)

        def over(room: m.Room) -> bool:
            return room.phase == "finished" and room.race == race

        rooms = [await client.until(over) for client in self._clients]
        for racer in self._racers:
            racer.stop()
            racer.write_off()
        self._check(rooms, len(moves))

    def _check(self, rooms: list[m.Room], solution_steps: int) -> None:
        worker, racers = self._worker, rooms[0].racers
        views = {
            (room.board, *((r.seat, r.place, r.time_ms, r.steps) for r in room.racers))
            for room in rooms
        }
        worker.check(Check.SAME_RESULTS, len(views) == 1)
        sent = {racer.client.seat: racer.steps for racer in self._racers}
        worker.check(Check.STEPS, sent == {racer.seat: racer.steps for racer in racers})
        places = [racer.place for racer in racers if racer.place is not None]
        solvers = sum(steps == solution_steps for steps in sent.values())
        worker.check(Check.PLACES, places == list(range(1, solvers + 1)))
        worker.slice.counts["races_finished"] += len(places) == len(racers)
        worker.slice.counts["races_checked"] += 1


class _Done(Exception):
    """Ends a room's tasks."""


def _among(number: int, share: float) -> bool:
    """Picks that share of all numbers, evenly spread."""
    return int((number + 1) * share) > int(number * share)
