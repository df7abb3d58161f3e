"""How a host's commands reach the store, and the two that erase from it: close and forget."""

import asyncio
import math
import re
import sys
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from tilerace import InputError
from tilerace.errors import number_of, printable, quoted
from tilerace.links import read_link
from tilerace_client import process
from tilerace_client.address import redacted
from tilerace_commands.bot import read_room_code
from tilerace_commands.flags import DataDir, RedisUrl
from tilerace_commands.output import complain
from tilerace_server.config import DAY, HOUR, Config
from tilerace_server.rules.records import Head
from tilerace_server.store.admin import forget as erasing
from tilerace_server.store.admin.census import all_heads, answering
from tilerace_server.store.choice import Purpose, open_store
from tilerace_server.store.contract import Store, StoreDown, Survey, Unreadable
from tilerace_server.store.shards import RACE_ID, partition_of, shard

Stores = Sequence[Store]

_AGE = re.compile(r"([0-9]{1,6}) ?(|d|days?|h|hours?)")
_NAMES_LISTED = 5


class Trouble:
    """What keeps a command from doing all of its work. It does the rest, and exits with 1."""

    def __init__(self) -> None:
        self.found = False

    def say(self, problem: str) -> None:
        self.found = True
        complain(problem)

    def damaged(self, name: str) -> None:
        self.say(f"{name} is left out: it is damaged, or from a later release.")

    async def answering(self, stores: Stores) -> dict[Store, Survey]:
        up, left_out = await answering(stores)
        if left_out:
            self.say(left_out)
        return up


def with_store(
    redis: str | None,
    data_dir: Path | None,
    purpose: Purpose,
    work: Callable[[Stores, Trouble], Awaitable[None]],
) -> None:
    async def run() -> None:
        # As with Ctrl-C, a Redis that was started for this command is then stopped, and drafts go.
        if task := asyncio.current_task():
            process.on_stop(task.cancel)
        async with open_store(Config(redis=redis, data_dir=data_dir), purpose) as (stores, name):
            if purpose != "read":
                print(f"Store: {printable(name)}", file=sys.stderr, flush=True)
            await work(stores, trouble)

    trouble = Trouble()
    try:
        asyncio.run(run())
    except (StoreDown, Unreadable) as error:
        raise InputError(f"The store failed: {str(error).rstrip('.')}.") from None
    except asyncio.CancelledError:
        raise typer.Abort from None
    if trouble.found:
        raise typer.Exit(1)


def names_in(head: Head) -> list[str]:
    return [result.name for result in (*head.results, *head.race.ghosts)]


def when(unix_ms: int) -> str:
    return f"{datetime.fromtimestamp(unix_ms / 1000, UTC):%Y-%m-%d %H:%M}Z"


def close(
    room: Annotated[str, typer.Argument(metavar="CODE", help="A room's code, or its link.")],
    redis: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """End a room for good, on every node. Its records stay. Exit with 1 if it is not there."""
    code = read_room_code(room)

    async def close_it(stores: Stores, trouble: Trouble) -> None:
        if await erasing.close_room(partition_of(stores, shard(code)), code):
            print(f"Closed room {code}.")
        else:
            trouble.say(f"There is no room {code}. It may have expired, or be closed already.")

    with_store(redis, data_dir, "erase", close_it)


def forget(
    link: Annotated[str | None, typer.Argument(help="A record's link or id.")] = None,
    name: Annotated[
        str | None, typer.Option(help="Records and rooms with this in a name, in any case.")
    ] = None,
    older_than: Annotated[
        str | None, typer.Option(help="Only records older than this: 30d, or 12h.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Delete what those two list.")] = False,
    redis: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Delete records, or a name, for good. Exit with 1 if a record or a master is not there."""
    if (link is None) == (name is None and older_than is None):
        raise InputError("Give either a record's link, or --name or --older-than.")
    if name is not None and not name.strip():
        raise InputError("--name needs some text, or it would pick every record.")
    if link is not None:
        work = partial(_forget_one, _race_id(link))
    else:
        work = partial(_forget_all, name, _age_ms(older_than), yes)
    with_store(redis, data_dir, "erase", work)


async def _forget_one(race_id: str, stores: Stores, trouble: Trouble) -> None:
    store = partition_of(stores, race_id[0])
    if await store.records.forget(race_id):
        print(f"Forgot {race_id}.")
        await _rewrite_files([store])
    else:
        trouble.say(f"There is no record {race_id}. It may have expired.")


async def _forget_all(
    name: str | None, age_ms: int | None, yes: bool, stores: Stores, trouble: Trouble
) -> None:
    """Rooms go first, so that a race which ends meanwhile leaves no record with the name."""
    up, picks = await trouble.answering(stores), erasing.has_in_it(name or "")
    codes = await erasing.rooms_naming(up, picks, trouble.damaged) if age_ms is None else []
    for code in codes if yes else ():
        await erasing.take_names_out(partition_of(stores, shard(code)), code, picks)

    picked, latest = {}, math.inf if age_ms is None else time.time() * 1000 - age_ms
    async for head in all_heads(up, trouble.damaged):
        if head.started_at < latest and any(map(picks, names := names_in(head))):
            shown = ", ".join(names[:_NAMES_LISTED]) + " …" * (len(names) > _NAMES_LISTED)
            line = f"{when(head.started_at)}  {head.race.size}  {shown}"
            picked[head.started_at, head.race.id] = line
    for (_, race_id), line in sorted(picked.items()):
        if yes:
            await partition_of(stores, race_id[0]).records.forget(race_id)
        print(printable(f"{race_id}  {line}"))

    if codes:
        print(f"The name {'is now' if yes else 'would be taken'} out of {', '.join(codes)}.")
    records = number_of(len(picked), "record")
    if not picked and not codes:
        print("No record matches.")
    else:
        print(f"Forgot {records}." if yes else f"{records} would go. Add --yes to delete.")
    if yes:  # even if nothing matched, since an earlier run may have been cut short here
        await _rewrite_files(up)


async def _rewrite_files(stores: Iterable[Store]) -> None:
    """Once for each Redis master, however many partitions it has. A managed one may refuse."""
    for store in {store.address: store for store in stores}.values():
        try:
            await store.rewrite_files()
        except StoreDown as error:
            cause = str(error).rstrip(".")
            complain(
                f"It is deleted, but stays in the store's files until they are rewritten: {cause}."
            )


def _age_ms(text: str | None) -> int | None:
    if text is None:
        return None
    if not (age := _AGE.fullmatch(text.strip().lower())):
        raise InputError(f"--older-than: {quoted(text)} is not like 30d or 12h.")
    return int(age[1]) * (HOUR if age[2].startswith("h") else DAY)


def _race_id(text: str) -> str:
    link = read_link(text)
    race_id = link.replay or link.challenge or text.strip().lower()
    if not RACE_ID.fullmatch(race_id):
        raise InputError(f"{quoted(redacted(text))} names no race, as ?replay=… does.")
    return race_id
