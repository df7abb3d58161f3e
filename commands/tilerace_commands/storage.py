"""A host's commands that look at the store or erase from it: status, rooms, close and forget."""

import asyncio
import math
import re
import signal
import sys
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
import typer

from tilerace import InputError
from tilerace.errors import number_of, printable, quoted
from tilerace.links import read_link
from tilerace_client.address import redacted
from tilerace_commands.bot import read_room_code
from tilerace_commands.flags import DataDir, RedisUrl
from tilerace_commands.output import complain, print_json
from tilerace_server.config import DAY, HOUR, MEGABYTE, Config
from tilerace_server.store.admin import forget as erasing
from tilerace_server.store.admin.census import answering, take_census
from tilerace_server.store.choice import Purpose, open_store
from tilerace_server.store.contract import Store, StoreDown, Unreadable
from tilerace_server.store.shards import RACE_ID, partition_of, shard
from tilerace_server.store.usage import total

Stores = Sequence[Store]
_AsJson = Annotated[bool, typer.Option("--json", help="Print it as JSON.")]
_Result = TypeVar("_Result")

_AGE = re.compile(r"([0-9]{1,6}) ?(|d|days?|h|hours?)")
_NAMES_LISTED = 5
_ROOM_ROW = "{:<8}{:<11}{:>6}{:>10}{:>12}"


def with_store(
    redis: str | None,
    data_dir: Path | None,
    purpose: Purpose,
    work: Callable[[Stores], Awaitable[_Result]],
) -> _Result:
    async def run() -> _Result:
        async with open_store(Config(redis=redis, data_dir=data_dir), purpose) as (stores, name):
            if purpose != "read":
                print(f"Store: {printable(name)}", file=sys.stderr, flush=True)
            return await work(stores)

    # As with Ctrl-C, a Redis that was started for this command is then stopped, and drafts go.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return asyncio.run(run())
    except (StoreDown, Unreadable) as error:
        raise InputError(f"The store failed: {str(error).rstrip('.')}.") from None


def status(json: _AsJson = False, redis: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Show the nodes, the rooms, and the records' bytes against their budget."""

    async def show(stores: Stores) -> None:
        up, left_out = await answering(stores)
        census, budget = await take_census(up), next(iter(up.values())).budget
        usage = total([await store.records.usage() for store in up])
        troubles = usage.troubles(budget)
        warnings = [f"{what[0].upper()}{what[1:]}. {cure}" for what, cure in troubles]
        warnings += [left_out] if left_out else []
        nodes, in_use = len(census.nodes), len(census.in_use)
        racers = sum(room.racers for room in census.in_use)
        watchers = sum(room.watchers for room in census.in_use)
        if json:
            rooms = {"nodes": nodes, "rooms": census.rooms, "rooms_in_use": in_use}
            people = {"racers": racers, "watchers": watchers}
            share = round(usage.share(budget), 3)
            totals = {"budget_bytes": budget, "share": share, "warnings": warnings}
            print_json(rooms | people | msgspec.to_builtins(usage) | totals)
            return
        print(f"Nodes    {nodes:,}")
        print(f"Rooms    {census.rooms:,}, of which {in_use:,} in use")
        print(f"Racers   {racers:,} connected, and {watchers:,} watching")
        print(f"Records  {usage.records:,}, {_against(usage.record_bytes, budget, 'budget')}")
        if usage.used_memory:
            print(f"Redis    {_against(usage.used_memory, usage.max_memory, 'maxmemory')}")
        for warning in warnings:
            print(f"Warning: {warning}")

    with_store(redis, data_dir, "read", show)


def rooms(json: _AsJson = False, redis: RedisUrl = None, data_dir: DataDir = None) -> None:
    """List the rooms that have someone in them. Exit with 1 if a master is not there."""

    async def show(stores: Stores) -> str:
        up, left_out = await answering(stores)
        listed = sorted((await take_census(up)).in_use, key=lambda room: (-room.racers, room.code))
        if json:
            print_json(listed)
        elif listed:
            print(_ROOM_ROW.format("Code", "Phase", "Racers", "Watchers", "Age"))
            for room in listed:
                counts = room.racers, room.watchers
                print(_ROOM_ROW.format(room.code, room.phase, *counts, _age(room.age_s)))
        else:
            print("Nobody is in any room.")
        return left_out

    _fail_if(with_store(redis, data_dir, "read", show))


def close(
    room: Annotated[str, typer.Argument(metavar="CODE", help="A room's code, or its link.")],
    redis: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """End a room for good, on every node. Its records stay. Exit with 1 if it is not there."""
    code = read_room_code(room)

    async def close_it(stores: Stores) -> str:
        if not await erasing.close_room(partition_of(stores, shard(code)), code):
            return f"There is no room {code}. It may have expired, or be closed already."
        print(f"Closed room {code}.")
        return ""

    _fail_if(with_store(redis, data_dir, "erase", close_it))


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
    _fail_if(with_store(redis, data_dir, "erase", work))


async def _forget_one(race_id: str, stores: Stores) -> str:
    store = partition_of(stores, race_id[0])
    if not await store.records.forget(race_id):
        return f"There is no record {race_id}. It may have expired."
    print(f"Forgot {race_id}.")
    await _rewrite_files([store])
    return ""


async def _forget_all(name: str | None, age_ms: int | None, yes: bool, stores: Stores) -> str:
    """Rooms go first, so that a race which ends meanwhile leaves no record with the name."""
    (up, left_out), picks = await answering(stores), erasing.has_in_it(name or "")
    codes = await erasing.rooms_naming(up, picks) if age_ms is None else []
    for code in codes if yes else ():
        await erasing.take_names_out(partition_of(stores, shard(code)), code, picks)

    picked, latest = {}, time.time() * 1000 - age_ms if age_ms is not None else math.inf
    async for head in erasing.heads(up):
        names = [result.name for result in (*head.results, *head.race.ghosts)]
        if head.started_at < latest and any(map(picks, names)):
            started = datetime.fromtimestamp(head.started_at / 1000, UTC)
            shown = ", ".join(names[:_NAMES_LISTED]) + " …" * (len(names) > _NAMES_LISTED)
            picked[head.started_at, head.race.id] = (
                f"{started:%Y-%m-%d %H:%M}Z  {head.race.size}  {shown}"
            )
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
    return left_out


async def _rewrite_files(stores: Iterable[Store]) -> None:
    """Once for each Redis master, however many partitions it has. A managed one may refuse."""
    for store in {store.address: store for store in stores}.values():
        try:
            await store.rewrite_files()
        except StoreDown as error:
            complain(
                f"It is deleted, but stays in the store's files until they are rewritten: {error}."
            )


def _fail_if(problem: str) -> None:
    if problem:
        complain(problem)
        raise typer.Exit(1)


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


def _age(seconds: int | None) -> str:
    if seconds is None:
        return "unknown"
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"


def _against(used: int, most: int | None, limit: str) -> str:
    if not most:
        return f"{used / MEGABYTE:,.1f} MB, with no {limit}"
    return (
        f"{used / MEGABYTE:,.1f} MB of a {limit} of {most / MEGABYTE:,.0f} MB ({used / most:.0%})"
    )
