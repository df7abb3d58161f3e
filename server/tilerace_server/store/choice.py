"""Choosing and opening the store that the settings ask for, and looking after its folder.

A store is a list of partitions: one for SQLite or a single Redis, and one for each shard in a
cluster. Each partition has its own connections, leases and clock, so none holds up another.
"""

import os
import secrets
import shutil
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from filelock import FileLock, Timeout
from platformdirs import user_data_path

from tilerace import InputError
from tilerace_server.config import Config
from tilerace_server.store.contract import Store
from tilerace_server.store.database import open_database
from tilerace_server.store.sqlite import SqliteStore

# A server and `restore` make a store where there is none. To read or to erase, it must be there.
Purpose = Literal["serve", "restore", "read", "erase"]
Opened = tuple[Sequence[Store], str]  # with a line that tells the host which store it is

_SQLITE_FILE, _REDIS_FILES = "tilerace.sqlite3", "appendonlydir"
_WAIT_FOR_COMMAND_S = 60


@asynccontextmanager
async def open_store(config: Config, purpose: Purpose = "serve") -> AsyncIterator[Opened]:
    """A command gets the store of a server with these settings, whether or not that is running."""
    async with AsyncExitStack() as stack:
        if config.redis:
            from tilerace_server.store.redis.urls import read_url

            name = f"Redis at {read_url(config.redis).shown}"
            yield await _redis(stack, config.redis, name, config, purpose)
        elif config.memory:
            db = await stack.enter_async_context(open_database(None, config.timings))
            told = "in memory, so a restart forgets everything. To keep it, leave out --memory."
            yield [SqliteStore(_new_node_id(), db, config.timings)], told
        else:
            yield await _in_folder(stack, config, purpose)


async def _in_folder(stack: AsyncExitStack, config: Config, purpose: Purpose) -> Opened:
    folder, programs = config.data_dir or _usual_folder(), _redis_programs()
    try:
        folder = folder.expanduser().resolve()
        held = _store_in(folder, programs, purpose)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        alone = stack.enter_context(_claimed(folder, purpose))
        is_redis = held.name == _REDIS_FILES if held else bool(programs)
        # The folder may be used for other things too, so only the store's own files are closed.
        if held:
            held.chmod(0o700 if is_redis else 0o600)
        elif not is_redis:
            (folder / _SQLITE_FILE).touch(0o600)
    except OSError as error:
        raise InputError(f"Cannot use the data folder {folder}: {error.strerror}.") from None

    if not is_redis:
        serving = purpose == "serve"
        opening = open_database(
            folder / _SQLITE_FILE, config.timings, alone and not serving, serving
        )
        db = await stack.enter_async_context(opening)
        return [SqliteStore(_new_node_id(), db, config.timings)], f"SQLite in {folder}"

    from tilerace_server.store.redis.private import private_redis, socket_path

    program = "Redis"
    if alone:
        program = Path(
            (await stack.enter_async_context(private_redis(programs, folder))).program
        ).name
    url, name = f"unix://{quote(str(socket_path(folder)))}", f"a private {program} in {folder}"
    return await _redis(stack, url, name, replace(config, replicas_to_wait_for=0), purpose)


async def _redis(
    stack: AsyncExitStack, url: str, name: str, config: Config, purpose: Purpose
) -> Opened:
    from tilerace_server.store.redis.connect import connect  # its library is slow to import

    opening = connect(url, name, _new_node_id(), config, serving=purpose == "serve")
    return await stack.enter_async_context(opening)


def _store_in(folder: Path, programs: list[str], purpose: Purpose) -> Path | None:
    """The files of the store that the folder holds. Raises if this process must not use it."""
    found = [path for name in (_SQLITE_FILE, _REDIS_FILES) if (path := folder / name).exists()]
    if not found and purpose in ("read", "erase"):
        raise InputError(f"There is no store in {folder}. Pass --data-dir or --redis.")
    if len(found) > 1:
        raise InputError(f"{folder} holds two stores. Move {_SQLITE_FILE} or {_REDIS_FILES} away.")
    if found == [folder / _REDIS_FILES] and not programs:
        raise InputError(
            f"{folder} holds a Redis's data, and neither redis-server nor valkey-server is on "
            "PATH. Install one, or choose another --data-dir."
        )
    # Root can write anywhere, but would leave files that the owner's own server cannot open.
    owned = found[0] if found else folder
    if os.name == "posix" and os.geteuid() == 0 and owned.exists() and owned.stat().st_uid:
        try:
            owner = owned.owner()
        except KeyError:
            owner = f"the user {owned.stat().st_uid}"
        raise InputError(f"{owned} belongs to {owner}. Run this as that user, and not as root.")
    return found[0] if found else None


@contextmanager
def _claimed(folder: Path, purpose: Purpose) -> Iterator[bool]:
    """Gives whether this process has the folder to itself. A command has not while a server runs.

    A command that has it to itself keeps `turn` too, so that others wait and are not refused.
    """
    turn, lock = (FileLock(folder / name, mode=0o600) for name in ("turn.lock", "lock"))
    try:
        turn.acquire(_WAIT_FOR_COMMAND_S)
    except Timeout:
        raise InputError(f"Another command is using {folder}. Wait until it is done.") from None
    try:
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if purpose == "serve":
                problem = (
                    f"Another server is using {folder}. Stop it, or choose another --data-dir."
                )
                raise InputError(problem) from None
        if purpose == "serve" or not lock.is_locked:
            turn.release()
        yield lock.is_locked
    finally:
        lock.release()
        turn.release()


def _redis_programs() -> list[str]:
    names = ("redis-server", "valkey-server") if os.name == "posix" else ()
    return [path for name in names if (path := shutil.which(name))]


def _usual_folder() -> Path:
    # Release 1.0 used this folder on macOS as well.
    released = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "tilerace").expanduser()
    return released if os.path.isdir(released) else user_data_path("tilerace")  # noqa: PTH112


def _new_node_id() -> str:
    return secrets.token_hex(6)
