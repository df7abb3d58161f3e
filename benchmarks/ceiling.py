"""One node under `tilerace load`: what a move costs each, the most racers, and too many."""

import argparse
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from threading import Event, Thread
from typing import Any

from harness.layout import flags_for, sqlite_folder
from harness.processes import TILERACE, RedisProcess, ServerProcess

PERIOD_S = 0.01
NODE_CORE, TOOL_CORE = 0, 1
FLAGS = {
    "cost": "--ramp 15 --seconds 15",
    "search": "--ramp 15 --seconds 10 --find-capacity",
    "overload": "--ramp 40 --seconds 20",
}


@contextmanager
def held_to(share: float, node: ServerProcess) -> Iterator[None]:
    """Stops the node for the rest of each period, as a container's CPU quota would."""
    done = Event()

    def throttle() -> None:
        while share < 1 and not done.wait(share * PERIOD_S):
            node.process.send_signal(signal.SIGSTOP)
            time.sleep((1 - share) * PERIOD_S)
            node.process.send_signal(signal.SIGCONT)

    thread = Thread(target=throttle)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def measure(flags: list[str], share: float, sqlite: bool, folder: Path) -> dict[str, Any]:
    os.sched_setaffinity(0, {NODE_CORE})  # which the node and Redis inherit
    with ExitStack() as stack:
        store = (
            sqlite_folder(folder / "data")
            if sqlite
            else stack.enter_context(RedisProcess(folder)).url
        )
        node = stack.enter_context(ServerProcess(folder, *flags_for(store)))
        with held_to(share, node):
            command = ["taskset", "-c", str(TOOL_CORE), *TILERACE, "load", node.url, "--json", "-"]
            printed = subprocess.run([*command, *flags], stdout=subprocess.PIPE).stdout
        print(*(line for line in node.output.splitlines() if "new rooms" in line), sep="\n")
    report: dict[str, Any] = json.loads(printed)
    return report


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark ceiling", description=__doc__)
    parser.add_argument("case", choices=FLAGS)
    parser.add_argument("--racers", default="1000", help="asked for, or where the search starts")
    parser.add_argument("--share", type=float, default=1, help="of a core, for the node")
    parser.add_argument("--sqlite", action="store_true", help="in place of Redis")
    options = parser.parse_args()
    if not 0.1 <= options.share <= 1:
        parser.error("--share must be from 0.1 to 1")
    flags = [*FLAGS[options.case].split(), "--racers", options.racers]
    with tempfile.TemporaryDirectory() as folder:
        report = measure(flags, options.share, options.sqlite, Path(folder))
    if options.case == "overload":
        print("The worst second's p99:", max(each["p99_ms"] for each in report["timeline"]), "ms")


if __name__ == "__main__":
    main()
