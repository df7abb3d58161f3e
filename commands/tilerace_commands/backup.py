"""A host's commands: `backup` writes the store to a file, and `restore` reads one into a store."""

import glob
import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import IO, Annotated

import typer

from tilerace import InputError
from tilerace.errors import number_of
from tilerace_commands.flags import DataDir, RedisUrl
from tilerace_commands.storage import Stores, Trouble, with_store
from tilerace_server.store.admin import backup as backups
from tilerace_server.store.admin.backup import Saved
from tilerace_server.store.contract import SavedRecord, SavedRoom, Unreadable

_FIRST_PROGRESS_S, _PROGRESS_EVERY_S = 1, 4


class _Count(Counter[type[Saved]]):
    def __str__(self) -> str:
        counts = {"room": self[SavedRoom], "record": self[SavedRecord]}
        return " and ".join(number_of(n, kind) for kind, n in counts.items())


class _Progress:
    """On standard error, which leaves standard output to the backup itself."""

    def __init__(self) -> None:
        self._due = monotonic() + _FIRST_PROGRESS_S

    def show(self, line: str, *counts: object) -> None:
        if monotonic() >= self._due:
            self._due = monotonic() + _PROGRESS_EVERY_S
            print(line.format(*counts), file=sys.stderr, flush=True)


def backup(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Where to write, or - for stdout.")],
    redis: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Write every room and record to a file, while races go on. Exit with 1 if one is damaged."""
    count, progress, replaces = _Count(), _Progress(), _has_backup(file)

    async def save(stores: Stores, trouble: Trouble) -> None:
        def final_name() -> str:
            """A backup with something left out does not replace one that may have it."""
            return f"{file}.partial" if replaces and trouble.found else file

        secret = None
        with suppress(Unreadable):
            secret = (await stores[0].survey()).secret
        with _replacing(file, final_name) as output, backups.writing(output, secret) as write:
            async for saved in backups.save_all(stores, trouble.damaged):
                write(saved)
                count[type(saved)] += 1
                progress.show("Saved {} so far …", count)
            if replaces and not count:  # as when `backup` is typed for `restore`
                raise InputError(f"The store is empty, so {file} is left as it is.")
        elsewhere = f" in {final_name()}, and left {file} as it was" * (final_name() != file)
        print(f"Saved {count}{elsewhere}.", file=sys.stderr)

    with_store(redis, data_dir, "read", save)


def restore(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A backup, or - for stdin.")],
    redis: RedisUrl = None,
    data_dir: DataDir = None,
) -> None:
    """Add a backup's rooms and records to a store. What the store has already is kept."""
    checked, added, skipped, progress = _Count(), _Count(), _Count(), _Progress()

    async def add(stores: Stores, trouble: Trouble) -> None:
        if secret := backups.secret_in(source):
            await stores[0].secret(secret)  # so that visitors stay signed in
        async for saved, is_new in backups.restore_all(stores, backups.read_records_first(source)):
            (added if is_new else skipped)[type(saved)] += 1
            done = (added + skipped).total()
            progress.show("Restored {:,} of {:,} so far …", done, checked.total())

    with _opened(file) as source:
        for saved in backups.read(source):  # all of it first, so that damage changes nothing
            checked[type(saved)] += 1
            progress.show("Checked {} so far …", checked)
        with_store(redis, data_dir, "restore", add)
    print(f"Added {added}. Skipped {skipped} that the store had already, or had erased.")


def _has_backup(name: str) -> bool:
    """Whether there is an earlier backup to replace. Any other file of that name is refused."""
    path = Path(name)
    if name == "-" or not path.exists() or (path.is_file() and not path.stat().st_size):
        return False
    if path.is_file():
        with _opened(name) as earlier, suppress(InputError):
            backups.secret_in(earlier)
            return True
    raise InputError(f"{name} exists, and is not a backup. Choose another name.")


@contextmanager
def _replacing(name: str, final_name: Callable[[], str]) -> Iterator[IO[bytes]]:
    """An earlier backup of that name stays until this one is whole. Only its owner may read it."""
    if name == "-" and sys.stdout.isatty():
        raise InputError("A backup is not text. Name a file, or redirect the output to one.")
    try:
        if name == "-":
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        path = Path(name).resolve()
        prefix = f".tilerace-draft-of-{path.name}-"
        for abandoned in path.parent.glob(glob.escape(prefix) + "?" * 8):  # by a killed run
            shutil.rmtree(abandoned)
        with tempfile.TemporaryDirectory(prefix=prefix, dir=path.parent) as folder:
            (draft := Path(folder, "draft")).touch(0o600)
            with draft.open("wb") as output:
                yield output
                output.flush()
                os.fsync(output)
            draft.replace(Path(final_name()).resolve())
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}.") from None


@contextmanager
def _opened(name: str) -> Iterator[IO[bytes]]:
    """A backup is read more than once, so what comes through a pipe is first copied to a file."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as source:
            if source.seekable():
                yield source
                return
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(source, copy)
                yield copy
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
