"""What a host's commands cost on a large store, and how long they hold up a race."""

import argparse
import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.records import race
from benchmarks.stalls.bystander import COMMAND, bystander
from benchmarks.table import print_head, print_row
from harness.layout import STORES, Layout, flags_for
from harness.processes import TILERACE
from tilerace.links import CODE_ALPHABET, CODE_LENGTH
from tilerace_client import process
from tilerace_server.config import DAY, Config
from tilerace_server.store.admin import backup
from tilerace_server.store.choice import open_store
from tilerace_server.store.shards import new_race_id

_RACERS = 4
_LEFT_MS = 300 * DAY


async def _write_backup(file: Path, entries: int) -> None:
    """Of that many copies of a room in which friends have raced once, and of its record."""
    async with Layout() as layout:
        url = layout.redis().url
        played = await race((await layout.node(url)).url, _RACERS, bot=False)
        async with open_store(Config(redis=url), "read") as ((store,), _):
            room = await store.save(played.room)
            record = await store.records.save(played.record or "")
    assert room and record

    def copies() -> Iterator[backup.Saved]:
        for number in range(entries):
            digits = (number // len(CODE_ALPHABET) ** place for place in range(CODE_LENGTH))
            code = "".join(CODE_ALPHABET[digit % len(CODE_ALPHABET)] for digit in digits)
            own = replace(record.head.race, id=new_race_id(code))
            yield replace(room, state=replace(room.state, code=code, race=own), left_ms=_LEFT_MS)
            yield replace(record, head=replace(record.head, race=own), left_ms=_LEFT_MS)

    with file.open("wb") as opened, backup.writing(opened, None) as add:
        for saved in copies():
            add(saved)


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


async def measure(kind: str, entries: int, file: Path) -> None:
    async with Layout() as layout:
        store = layout.store(kind)
        node = await layout.node(store, "--record-mb", "10000")
        with bystander(node.url, COMMAND, [node.pid]) as racer:
            for name, *arguments in (
                ["restore", str(file)],
                ["status"],
                ["rooms", "--all"],
                ["records"],
                ["backup", str(layout.folder / "backup.gz")],
            ):
                racer.take_waits()
                began = time.monotonic()
                peak_mb = await _peak_mb(name, *arguments, *flags_for(store))
                took_s, wait_ms = time.monotonic() - began, racer.take_waits().longest_ms
                figures = f"{took_s:.1f} s", f"{peak_mb:.0f} MB", f"{wait_ms:.0f} ms"
                print_row(kind, f"{entries:,}", f"`{name}`", *figures)


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark commands", description=__doc__)
    parser.add_argument(
        "--entries", type=int, nargs="+", default=[2_000, 200_000], help="rooms, and records"
    )
    parser.add_argument("--store", choices=STORES, nargs="+", default=STORES)
    options = parser.parse_args()
    print_head("Store", "Entries", "Command", "Took", "Its memory", "A racer's worst wait")
    for entries in options.entries:
        with TemporaryDirectory() as folder:
            file = Path(folder, "backup.gz")
            process.run(_write_backup(file, entries))
            for kind in options.store:
                process.run(measure(kind, entries, file))


if __name__ == "__main__":
    main()
