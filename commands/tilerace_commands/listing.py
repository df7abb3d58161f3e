"""A host's commands that show what is kept: status, rooms and records."""

import itertools
import sqlite3
from collections.abc import AsyncIterator
from contextlib import closing
from datetime import UTC, datetime
from typing import Annotated

import msgspec
import typer

from tilerace.errors import printable
from tilerace.standings import placings
from tilerace_commands.flags import DataDir, RedisUrl
from tilerace_commands.output import as_json
from tilerace_commands.storage import Stores, Trouble, names_in, when, with_store
from tilerace_server.config import MEGABYTE
from tilerace_server.rules.records import Head
from tilerace_server.store.admin.census import (
    ListedRoom,
    all_heads,
    all_rooms,
    answering,
    rooms_in_use,
)
from tilerace_server.store.admin.forget import has_in_it
from tilerace_server.store.usage import total

_Row = tuple[int, str, str]  # a rank, a code or id, and the text to print
_AsJson = Annotated[bool, typer.Option("--json", help="Print it as JSON.")]

_ROOM_ROW = "{:<8}{:<11}{:>6}{:>10}{:>12}{:>9}  {:<19}{}"
_RECORD_ROW = "{:<19}{:<7}{:>6}  {:<27}{}"


def status(json: _AsJson = False, redis: RedisUrl = None, data_dir: DataDir = None) -> None:
    """Show the nodes, the rooms, and what is stored against its budget."""

    async def show(stores: Stores, trouble: Trouble) -> None:
        up, left_out = await answering(stores)
        (in_use, kept), budget = await rooms_in_use(up), next(iter(up.values())).budget
        usage = total([await store.records.usage() for store in up])
        warnings = [f"{what[0].upper()}{what[1:]}. {cure}" for what, cure in usage.troubles(budget)]
        warnings += [left_out] if left_out else []
        nodes = len({node for survey in up.values() for node in survey.nodes})
        racers, watchers = sum(r.racers for r in in_use), sum(r.watchers for r in in_use)
        if json:
            counts = {"nodes": nodes, "rooms": kept, "rooms_in_use": len(in_use)}
            people, share = {"racers": racers, "watchers": watchers}, round(usage.share(budget), 3)
            totals = {"budget_bytes": budget, "share": share, "warnings": warnings}
            print(as_json(counts | people | msgspec.to_builtins(usage) | totals, indent=2))
            return
        print(f"Nodes    {nodes:,}")
        print(f"Rooms    {kept:,}, of which {len(in_use):,} in use")
        print(f"Racers   {racers:,} connected, and {watchers:,} watching")
        print(f"Records  {usage.records:,}, in {usage.record_bytes / MEGABYTE:,.1f} MB")
        print(f"Stored   {_against(usage.record_bytes + usage.room_bytes, budget, 'budget')}")
        if usage.used_memory:
            print(f"Redis    {_against(usage.used_memory, usage.max_memory, 'maxmemory')}")
        for warning in warnings:
            print(f"Warning: {warning}")

    with_store(redis, data_dir, "read", show)


def rooms(
    every: Annotated[bool, typer.Option("--all", help="Also those with nobody in them.")] = False,
    json: _AsJson = False,
    redis: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """List the rooms that have someone in them. Exit with 1 if a part cannot be read."""

    async def listed(stores: Stores, trouble: Trouble) -> AsyncIterator[ListedRoom]:
        up = await trouble.answering(stores)
        if every:
            async for room in all_rooms(up, trouble.damaged):
                yield room
        else:
            for room in (await rooms_in_use(up))[0]:
                yield room

    async def rows(stores: Stores, trouble: Trouble) -> AsyncIterator[_Row]:
        async for room in listed(stores, trouble):
            counts = room.racers, room.watchers, _age(room.age_s), room.members
            line = _ROOM_ROW.format(
                room.code, room.phase, *counts, when(room.last_used_ms), room.title or ""
            )
            # Those in use come first, the fullest at the top, and then the latest used.
            rank = 2**53 + room.racers if room.racers or room.watchers else room.last_used_ms
            yield rank, room.code, as_json(room) if json else line

    head = _ROOM_ROW.format(
        "Code", "Phase", "Racers", "Watchers", "Age", "Members", "Last used", "Title"
    )
    nothing = "No room is kept." if every else "Nobody is in any room."
    with_store(
        redis, data_dir, "read", lambda *store: _print_ranked(rows(*store), json, head, nothing)
    )


def records(
    name: Annotated[str, typer.Option(help="Only those with this in a name, in any case.")] = "",
    json: _AsJson = False,
    redis: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """List the records, the newest first. Exit with 1 if a part cannot be read."""
    picks = has_in_it(name)

    async def rows(stores: Stores, trouble: Trouble) -> AsyncIterator[_Row]:
        async for head in all_heads(await trouble.answering(stores), trouble.damaged):
            if any(map(picks, names_in(head))):
                yield head.started_at, head.race.id, _record(head, json)

    head = _RECORD_ROW.format("Date", "Size", "Racers", "Id", "Winner")
    nothing = "No record matches." if name else "No record is kept."
    with_store(
        redis, data_dir, "read", lambda *store: _print_ranked(rows(*store), json, head, nothing)
    )


def _record(head: Head, json: bool) -> str:
    first, race = placings(head.results, head.race.ghosts)[0], head.race
    winner = first.label if first.place else None
    if not json:
        return _RECORD_ROW.format(
            when(head.started_at), race.size, len(head.results), race.id, winner or "-"
        )
    started = datetime.fromtimestamp(head.started_at / 1000, UTC)
    racers = [result.name for result in head.results]
    return as_json(
        {"date": started, "size": race.size, "racers": racers, "winner": winner, "id": race.id}
    )


async def _print_ranked(rows: AsyncIterator[_Row], json: bool, head: str, nothing: str) -> None:
    """The highest rank first, and each name once. They are sorted on disk, in flat memory."""
    with closing(sqlite3.connect("")) as sorter:
        sorter.execute("CREATE TABLE rows (rank, name PRIMARY KEY, text)")
        async for row in rows:
            sorter.execute("REPLACE INTO rows VALUES (?, ?, ?)", row)
        texts = (
            text for (text,) in sorter.execute("SELECT text FROM rows ORDER BY rank DESC, name")
        )
        if json:
            print("[", end="")
            for number, text in enumerate(texts):
                print("," * bool(number), text, sep="\n  ", end="")
            print("\n]")
        elif first := next(texts, None):
            for text in itertools.chain([head, first], texts):
                print(printable(text).rstrip())
        else:
            print(nothing)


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
