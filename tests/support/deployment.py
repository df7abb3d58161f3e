"""Real nodes on a real store, racers spread over them, and what must hold after any fault."""

import asyncio
import itertools
import json
import random
import time
from contextlib import AsyncExitStack, contextmanager, suppress
from http.client import HTTPException

import pytest

from harness.layout import sqlite_folder
from harness.processes import ROOT, RedisProcess
from harness.relay import Relay
from harness.waiting import eventually
from tests.support.forked import ForkedServer
from tests.support.wire import fetch
from tilerace import messages, solve
from tilerace_client import Closed, Refused, create, join, try_day, watch

NODE = [ROOT / "tests/support/quick_node.py"]
PATIENCE_S = 60
# Solves that are closer than this may swap, since a busy machine delays messages unevenly.
CLEAR_GAP_S = 0.5
# On a cluster a node runs each loop once for every shard, so quick loops would keep a core busy.
slow_loops = pytest.mark.timings(tick=50, heartbeat=500, check=500, storage=2000)


class Deployment(AsyncExitStack):
    """Node `n` reaches Redis through `links[n]`. Racers reach the nodes through `doors`."""

    def __init__(self, folder, store=RedisProcess):
        """The nodes reach a store from `replicated.py` directly. "sqlite" has only one node."""
        super().__init__()
        self.folder, self.store = folder, store
        self.outage = None  # stands for the one under way
        self.was_full = False
        self.ordered_pairs = self.unrecorded = 0

    async def __aenter__(self):
        if self.store == "sqlite":
            stores = [("--data-dir", sqlite_folder(self.folder / "data"))]
        elif self.store is RedisProcess:
            # With `always`, Redis keeps all that it has answered, so any loss would be the nodes'.
            settings = ("--appendonly", "yes", "--appendfsync", "always")
            self.redis = self.enter_context(RedisProcess(self.folder, *settings))
            self.links = [await self.enter_async_context(Relay(self.redis.port)) for _ in range(2)]
            stores = [("--redis", f"redis://127.0.0.1:{link.port}") for link in self.links]
        else:
            self.redis = await asyncio.to_thread(self.enter_context, self.store(self.folder))
            stores = [("--redis", self.redis.url)] * 2
        self.nodes = [ForkedServer(self.folder, *flags, command=NODE) for flags in stores]
        for node in self.nodes:
            self.push(node.__exit__)
        await asyncio.gather(*map(self.start, self.nodes))
        ports = [node.port for node in self.nodes]
        self.doors = [
            await self.enter_async_context(Relay(*order)) for order in (ports, ports[::-1])
        ]
        return self

    async def start(self, process):
        await asyncio.to_thread(process.start)

    async def restart(self, process):
        """Gives the exit code."""
        code = await asyncio.to_thread(process.stop)
        await self.start(process)
        return code

    @contextmanager
    def in_outage(self):
        """Marks a time in which no node reaches Redis, long enough for the server to know of it."""
        self.outage = object()
        yield
        self.outage = None

    async def room(self, racers=4, **settings):
        room = Party(self)
        await room.gather(racers, {"size": "3x3", "countdown_s": 0, **settings})
        return room

    async def record(self, id):
        async def served():
            with suppress(OSError, HTTPException):  # a fault may strike this request too
                response = await asyncio.to_thread(fetch, f"{self.doors[0].url}api/races/{id}")
                return response.status == 200 and json.loads(response.body)

        return await eventually(served)

    def complaints(self):
        return [node.output for node in self.nodes if '"level": "error"' in node.output]


class Party:
    """Racer `n` enters by door `n % 2`, and a watcher by door 1. All remember what they saw."""

    def __init__(self, deployment):
        self.deployment = deployment
        self.racers, self.clients = [], []
        self.played = {}
        self.tries = {}  # the time and steps that each saw, by day and seat
        self.outage_solves = []
        self.violations = []
        self.store_may_forget = False
        self._seen = {}

    async def gather(self, racers, settings):
        doors, enter = self.deployment.doors, self.deployment.enter_async_context
        options = {"patience_s": PATIENCE_S}
        self.host = await enter(create(doors[0].url, "0", settings, bot=False, **options))
        links = [f"{door.url}?room={self.host.room.room}" for door in doors]
        self.racers = [self.host]
        for seat in range(1, racers):
            self.racers.append(await enter(join(links[seat % 2], str(seat), **options)))
        self.clients = [*self.racers, await enter(watch(links[1], **options))]
        for client in self.clients:
            client.listen(lambda message, client=client: self._note(client, message))
        await self.everyone(lambda room: len(room.racers) == racers)

    def _note(self, client, message):
        if not isinstance(message, messages.Room | messages.Standings) or self.store_may_forget:
            return
        for racer in client.room.racers:
            key, now = (
                (client, client.room.race, racer.seat),
                (racer.steps, racer.place, racer.time_ms),
            )
            steps, place, time_ms = self._seen.get(key, now)
            if racer.steps < steps or (place and (place, time_ms) != now[1:]):
                self.violations.append(f"seat {racer.seat} went from {self._seen[key]} to {now}")
            self._seen[key] = now

    async def everyone(self, condition):
        async with asyncio.timeout(PATIENCE_S):
            return [await client.until(condition) for client in self.clients]

    async def deal(self, chance=None):
        """Waits for the board, and plans for each racer a different way to solve it."""
        chance = chance or random.Random(0)
        self.plans, self.outage_solves = {}, []
        for racer in self.racers:
            async with asyncio.timeout(PATIENCE_S):
                board = await racer.next_board()
            detour = ""
            for _ in range(chance.randrange(8, 30)):
                detour += chance.choice(board.legal_moves)
                board.move(detour[-1])
                if board.solved:
                    break
            self.plans[racer] = detour + solve(board, quick=True)
            self.played[racer] = 0

    async def begin(self, chance=None):
        await self.host.start()
        await self.deal(chance)

    def play(self, steps=None, racers=None):
        for racer in racers or self.racers:
            at = self.played[racer]
            moves = self.plans[racer][at : None if steps is None else at + steps]
            self.played[racer] += len(moves)
            if moves and not racer.move(moves):
                self.violations.append(f"seat {racer.seat} was put out of the race")
            if moves and self.played[racer] == len(self.plans[racer]) and self.deployment.outage:
                self.outage_solves.append((self.deployment.outage, racer.seat, time.monotonic()))

    def _check_outage_solves(self, room):
        """Those who solved in one outage are placed in that order, as far apart as they were."""
        times = {racer.seat: racer.time_ms or 0 for racer in room.racers}
        for first, second in itertools.combinations(self.outage_solves, 2):
            gap_s, recorded_s = second[2] - first[2], (times[second[1]] - times[first[1]]) / 1000
            if first[0] is second[0] and gap_s > CLEAR_GAP_S:
                self.deployment.ordered_pairs += 1
                if abs(recorded_s - gap_s) >= CLEAR_GAP_S:
                    self.violations.append(f"solves {gap_s:.2f} s apart in an outage got {times}")

    async def _check_record(self, id):
        """Gives its results."""
        record = (await self.deployment.record(id))["racers"]
        stored = {result["seat"]: result["moves"] for result in record}
        if stored != {racer.seat: plan for racer, plan in self.plans.items()}:
            self.violations.append(f"the record has other moves: {stored}")
        return [(r["seat"], r["place"], r["time_ms"], r["steps"]) for r in record]

    async def all_seen(self):
        wanted = {racer.seat: steps for racer, steps in self.played.items()}
        await self.everyone(lambda room: {r.seat: r.steps for r in room.racers} == wanted)

    async def finish(self):
        """Plays the race out, and gives every way in which a promise was broken."""
        self.play()
        rooms = await self.everyone(lambda room: room.phase == "finished")
        views = [[(r.seat, r.place, r.time_ms, r.steps) for r in room.racers] for room in rooms]
        if rooms[0].no_record == "storage_full" and self.deployment.was_full:
            self.deployment.unrecorded += 1
        else:
            views.append(await self._check_record(rooms[0].record))
        if any(view != views[0] for view in views):
            self.violations.append(f"results differ: {views}")
        if [racer.place for racer in rooms[0].racers] != list(range(1, len(self.racers) + 1)):
            self.violations.append(f"places are not 1 to n: {views[0]}")
        steps = {racer.seat: racer.steps for racer in rooms[0].racers}
        if steps != {racer.seat: len(plan) for racer, plan in self.plans.items()}:
            self.violations.append(f"steps were lost or doubled: {steps}")
        self._check_outage_solves(rooms[0])
        self._seen.clear()
        return self.violations + self.deployment.complaints()

    async def try_day(self, racer, day, chance):
        """One whose first socket is cut before its `welcome` asks again, as a person would."""

        async def play():
            with suppress(Closed):
                async with try_day(racer.invitation, racer.token, day) as own:
                    for letter in solve(await own.next_board(), quick=True):
                        await asyncio.sleep(chance.uniform(0, 0.1))
                        own.move(letter)
                    await own.until(lambda room: room.phase == "finished")
                    return own.me.time_ms, own.me.steps

        self.tries[day, racer.seat] = await eventually(play, PATIENCE_S)
        with suppress(Closed), pytest.raises(Refused, match="had your try"):
            await try_day(racer.invitation, racer.token, day).__aenter__()

    async def check_league(self):
        """A try that was counted twice would give a point too many to each who beat it."""
        expected = {}
        for (day, seat), (time_ms, steps) in self.tries.items():
            beaten = sum(d == day and ms > time_ms for (d, _), (ms, _) in self.tries.items())
            expected[day, seat] = time_ms, steps, beaten + 1
        listed = {
            (each.day, result.seat): (result.time_ms, result.steps, result.points)
            for each in (await self.host.league()).days
            for result in each.results
        }
        return [] if listed == expected else [f"the league has {listed}, and not {expected}"]
