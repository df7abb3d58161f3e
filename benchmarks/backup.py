"""What a backup and a restore of a large store cost, and how long they hold up a race."""

import argparse
import asyncio
import re
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from redis import Redis

from benchmarks.records import race
from benchmarks.stalls.bystander import COMMAND, bystander
from benchmarks.table import print_head, print_row
from harness.layout import APPEND_ONLY, Layout
from harness.processes import TILERACE
from tilerace_client import process
from tilerace_server.store.redis import keys
from tilerace_server.store.shards import new_race_id

_RACERS = 8


def _copy_record(client: Redis, race_id: str, copies: int) -> None:
    with client.pipeline(transaction=False) as pipeline:
        for number in range(copies):
            copy = new_race_id(str(number))
            for key in (keys.record, keys.log):
                pipeline.copy(key(race_id), key(copy))
        pipeline.execute()


async def _peak_mb(*arguments: str) -> float:
    """Runs a command, and gives the most memory that it took."""
    command = await asyncio.create_subprocess_exec(
        *TILERACE, *arguments, stdout=DEVNULL, stderr=DEVNULL
    )
    status, kilobytes = Path(f"/proc/{command.pid}/status"), 0
    while command.returncode is None:
        with suppress(OSError, IndexError):  # it has just ended
            kilobytes = int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0])  # noqa: ASYNC240
        await asyncio.sleep(0.05)
    if command.returncode:
        raise SystemExit(f"`tilerace {arguments[0]}` failed.")
    return kilobytes / 1024


async def measure(records: int, file: Path) -> None:
    for command in ("backup", "restore"):
        async with Layout() as layout:
            redis = layout.redis(*APPEND_ONLY)
            node = await layout.node(redis.url)
            if command == "backup":
                race_id = (await race(node.url, _RACERS)).record or ""
                with Redis.from_url(redis.url, protocol=2) as client:
                    _copy_record(client, race_id, records - 1)
            with bystander(node.url, COMMAND, [node.pid, redis.pid]) as racer:
                racer.take_waits()
                began = time.monotonic()
                peak_mb = await _peak_mb(command, str(file), "--redis", redis.url)
                took_s, wait_ms = time.monotonic() - began, racer.take_waits().longest_ms
        figures = f"{took_s:.1f} s", f"{peak_mb:.0f} MB", f"{wait_ms:.0f} ms"
        print_row(f"`{command}`", f"{records:,}", *figures)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark backup", description=__doc__)
    parser.add_argument("--records", type=int, nargs="+", default=[2_000, 20_000])
    print_head("Command", "Records", "Took", "Its memory", "A racer's worst wait")
    for records in parser.parse_args().records:
        with TemporaryDirectory() as folder:
            process.run(measure(records, Path(folder, "backup.gz")))


if __name__ == "__main__":
    main()
