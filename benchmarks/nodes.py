"""CPU per move behind the shipped Caddyfile: on one node or four, and one Redis or a cluster."""

import argparse
import asyncio
import os
import shutil
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import cpu
from benchmarks.table import print_head, print_row
from harness.layout import APPEND_ONLY, Layout
from harness.processes import ROOT, TILERACE, Process
from harness.proxy import SHIPPED_CADDYFILE
from harness.replicated import RedisCluster
from harness.waiting import eventually
from tilerace_load.runner import read_metrics

TPS, RAMP_S, SETTLE_S = 5, 3, 1
LEAST_PACE = 0.9
HINT = "lb_policy query room"

Processes = Sequence[Process]


class Case(NamedTuple):
    name: str
    nodes: int
    hint: bool = True
    cluster: bool = False
    load: float = 1  # the share of the racers


class Cost(NamedTuple):
    """Microseconds of CPU for each move."""

    nodes: float
    masters: float
    replicas: float
    caddy: float


class Void(Exception):
    """A run whose figures would mean nothing."""


CASES = [
    Case("One node", 1),
    Case("Four nodes", 4),
    Case("Four nodes, without the room hint", 4, hint=False),
    Case("One node, with a quarter of the racers", 1, load=0.25),
    Case("One node, on a cluster of three masters", 1, cluster=True),
]


def start_redis(layout: Layout, cluster: bool) -> tuple[str, Processes, Processes]:
    """Gives the URL, the masters and the replicas. They sync their files as under Compose."""
    if not cluster:
        redis = layout.redis(*APPEND_ONLY)
        return redis.url, [redis], []
    members = layout.enter_context(RedisCluster(layout.folder, node_timeout_ms=3000))
    for server in members.servers:
        server.run("CONFIG", "SET", "appendfsync", "everysec")
    masters = members.masters()
    return members.url, masters, [each for each in members.servers if each not in masters]


def caddyfile(folder: Path, hint: bool) -> Path:
    """Without the hint Caddy looks for a query that nobody sends, and so takes turns."""
    if hint:
        return SHIPPED_CADDYFILE
    copy = shutil.copytree(SHIPPED_CADDYFILE.parent, folder / "deploy") / SHIPPED_CADDYFILE.name
    assert HINT in copy.read_text()
    copy.write_text(copy.read_text().replace(HINT, "lb_policy query unused"))
    return copy


async def stop(load: asyncio.subprocess.Process) -> None:
    if load.returncode is None:
        load.terminate()
        await load.wait()


async def measure(case: Case, racers: int, seconds: int) -> Cost:
    """Everything is started afresh. A run in which one of the load test's checks fails is void."""
    async with Layout() as layout:
        url, masters, replicas = start_redis(layout, case.cluster)
        flags, routes = ("--exempt-networks", "127.0.0.0/8"), caddyfile(layout.folder, case.hint)
        nodes, front = await layout.nodes_behind_caddy(case.nodes, url, *flags, caddyfile=routes)
        groups: list[Processes] = [nodes, masters, replicas, [front]]

        def used() -> list[float]:
            reading = read_metrics(tuple(node.url for node in nodes))
            if not reading:
                raise Void(f"{case.name}: a node gave no metrics in time. Is the machine idle?")
            return [reading.moves, *(cpu.all_threads_s(p.pid for p in each) for each in groups)]

        plan = f"--racers {racers} --tps {TPS} --ramp {RAMP_S} --seconds {seconds + 2 * SETTLE_S}"
        log = layout.enter_context((layout.folder / "load.log").open("w+"))
        load = await asyncio.create_subprocess_exec(
            *TILERACE, "load", front.url, *plan.split(), stdout=log, stderr=log
        )
        layout.push_async_callback(stop, load)
        await eventually(lambda: used()[0] or load.returncode is not None)
        await asyncio.sleep(RAMP_S + SETTLE_S)
        before = used()
        await asyncio.sleep(seconds)
        moves, *cpu_s = (now - then for now, then in zip(used(), before, strict=True))
        if await load.wait():
            log.seek(0)
            raise Void(f"{case.name}: the load test failed.\n{log.read()}")
        # A starved machine plays fewer moves for the same ticks, which makes each look dear.
        if (pace := moves / (seconds * racers * TPS)) < LEAST_PACE:
            raise Void(f"{case.name}: only {pace:.0%} of the moves were made. Try fewer --racers.")
        return Cost(*(1e6 * each / moves for each in cpu_s))


async def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark nodes", description=__doc__)
    parser.add_argument("--racers", type=int, default=1000, help="in rooms of 8")
    parser.add_argument("--seconds", type=int, default=6, help="measured in each run")
    parser.add_argument("--runs", type=int, default=3, help="of each case, which take turns")
    options = parser.parse_args()
    if min(vars(options).values()) < 1 or options.racers < 4:
        parser.error("each number must be at least 1, and --racers at least 4")
    os.environ["PATH"] = f"{ROOT / '.tools/bin'}{os.pathsep}{os.environ['PATH']}"

    runs: dict[Case, list[Cost]] = {case: [] for case in CASES}
    for case in CASES * options.runs:
        runs[case].append(await measure(case, round(options.racers * case.load), options.seconds))
        print(f"{case.name}: {runs[case][-1].nodes:.0f} µs in the nodes", file=sys.stderr)

    medians = [Cost(*map(statistics.median, zip(*runs[case], strict=True))) for case in CASES]
    print()
    print_head("CPU per move", "Nodes", "÷ one node", "Redis masters", "Replicas", "Caddy")
    for case, cost in zip(CASES, medians, strict=True):
        in_nodes, *elsewhere = (f"{each:.0f} µs" if each else "" for each in cost)
        print_row(case.name, in_nodes, f"{cost.nodes / medians[0].nodes:.2f}", *elsewhere)


if __name__ == "__main__":
    try:
        asyncio.run(main())
    except Void as void:
        sys.exit(f"A run is void. {void}")
