"""Copying rooms and records out of a store and into one, by way of a file.

The file is lines of JSON, in gzip, as `docs/backup.md` describes. Every later release must read
format 1, whose fields may be in any stored format.
"""

import asyncio
import gzip
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from tilerace import InputError
from tilerace.links import CODE_ALPHABET, CODE_LENGTH
from tilerace_server.config import FOR_EVER, MEGABYTE
from tilerace_server.rules import upkeep
from tilerace_server.store import formats
from tilerace_server.store.admin.census import Damaged, codes_in, each_read
from tilerace_server.store.contract import SavedRecord, SavedRoom, Store, Unreadable
from tilerace_server.store.shards import partition_of, shard

Saved = SavedRoom | SavedRecord

FORMAT = 1

_AT_ONCE = 8  # rooms or records, each of which is in memory whole
_LONGEST_LINE_MB = 256  # the largest record of stored format 1 takes about half of it


class _FirstLine(Struct, omit_defaults=True):
    tilerace_backup: int  # the format
    secret: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")] | None = None


class _Line(Struct, kw_only=True):
    fields: dict[str, str]
    log: bytes
    left_ms: Annotated[int, Meta(gt=0, le=FOR_EVER)]


class _RoomLine(_Line, tag="room"):
    code: Annotated[str, Meta(pattern=rf"^[{CODE_ALPHABET}]{{{CODE_LENGTH}}}\Z")]


class _RecordLine(_Line, tag="record"):
    id: str


class _LastLine(Struct, tag="end"):
    """Without it, a backup that failed halfway would look whole."""


# The store's side


async def save_all(stores: Sequence[Store], damaged: Damaged) -> AsyncIterator[Saved]:
    """Each room as it is at one moment, and then each record."""
    running: set[str] = set()  # the races that were saved in mid-race
    for store in stores:
        skew = 0
        with suppress(Unreadable):
            skew = (await store.survey()).skew
        async for saved in each_read(codes_in(store), store.save, damaged):
            if (room := saved.state).exists:
                running.update([room.race_id] if room.in_race else [])
                yield replace(saved, state=upkeep.carried(room, -skew))
    for store in stores:
        # A race that has ended since will end again in its restored room.
        ended = (race_id async for race_id in store.records.ids() if race_id not in running)
        async for record in each_read(ended, store.records.save, damaged):
            yield record


async def restore_all(
    stores: Sequence[Store], all_saved: Iterable[Saved]
) -> AsyncIterator[tuple[Saved, bool]]:
    """Gives each with whether it was added."""
    skews = {store: (await store.survey()).skew for store in stores}

    def restore(saved: Saved) -> Awaitable[bool]:
        if isinstance(saved, SavedRecord):
            return partition_of(stores, saved.head.race.id[0]).records.restore(saved)
        store = partition_of(stores, shard(saved.state.code))
        return store.restore(replace(saved, state=upkeep.carried(saved.state, skews[store])))

    remaining = iter(all_saved)
    while group := list(islice(remaining, _AT_ONCE)):
        for outcome in zip(group, await asyncio.gather(*map(restore, group)), strict=True):
            yield outcome


# The file's side


@contextmanager
def writing(file: IO[bytes], secret: str | None) -> Iterator[Callable[[Saved], None]]:
    """Gives a function that adds a room or a record. The file is whole once the block has ended."""
    with gzip.GzipFile(filename="", mode="wb", compresslevel=4, fileobj=file) as packed:

        def write(line: Struct) -> None:
            packed.write(msgspec.json.encode(line) + b"\n")

        write(_FirstLine(FORMAT, secret))
        yield lambda saved: write(_line_of(saved))
        write(_LastLine())


def read(file: IO[bytes], only: type[_Line] | None = None) -> Iterator[Saved]:
    """Reads from the file's start. Damage may show only at the very end, as an `InputError`."""
    decode = msgspec.json.Decoder(_RoomLine | _RecordLine | _LastLine).decode
    secret_in(file)
    _require_short_lines(file)
    with _unpacked(file) as packed:
        for number, text in enumerate(islice(packed, 1, None), 2):
            try:
                if isinstance(line := decode(text), _LastLine):
                    break
                if only in (None, type(line)):
                    yield _saved_from(line)
            except (Unreadable, ValueError, RecursionError) as error:
                raise InputError(f"Line {number:,} of the backup is damaged: {error}.") from None
        else:
            raise InputError("The backup is cut short.")
        if packed.read(1):
            raise InputError("The backup goes on after its end, as if two were joined.")


def read_records_first(file: IO[bytes]) -> Iterator[Saved]:
    """The order for restoring. Else a room that is entered meanwhile would find its record gone."""
    yield from read(file, _RecordLine)
    yield from read(file, _RoomLine)


def secret_in(file: IO[bytes]) -> str | None:
    """The secret of the site that was saved. Raises unless the file begins as a backup does."""
    file.seek(0)
    try:
        first = msgspec.json.decode(
            gzip.GzipFile(None, "rb", fileobj=file).readline(1024), type=_FirstLine
        )
    except EOFError:
        raise InputError("The backup is cut short.") from None
    except (OSError, zlib.error, ValueError, RecursionError):
        raise InputError(
            "This is not a file as `tilerace backup` writes it. It must not be unpacked, "
            "or saved through a shell that treats it as text."
        ) from None
    if (found := first.tilerace_backup) != FORMAT:
        raise InputError(f"The backup has format {found}, and this release reads {FORMAT}.")
    return first.secret


def _require_short_lines(file: IO[bytes]) -> None:
    """Measures them a megabyte at a time, since a small file can unpack to any size."""
    with _unpacked(file) as packed:
        number, megabytes = 1, 0
        while piece := packed.readline(MEGABYTE):
            number, megabytes = (number + 1, 0) if piece[-1:] == b"\n" else (number, megabytes + 1)
            if megabytes >= _LONGEST_LINE_MB:
                raise InputError(f"Line {number:,} of the backup is over {_LONGEST_LINE_MB} MB.")


@contextmanager
def _unpacked(file: IO[bytes]) -> Iterator[gzip.GzipFile]:
    file.seek(0)
    try:
        yield gzip.GzipFile(None, "rb", fileobj=file)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"The backup is damaged or cut short ({error}).") from None


def _line_of(saved: Saved) -> _Line:
    if isinstance(saved, SavedRoom):
        fields = formats.fields_of_room(saved)
        return _RoomLine(saved.state.code, fields=fields, log=saved.log, left_ms=saved.left_ms)
    fields = formats.fields_of_record(saved)
    return _RecordLine(saved.head.race.id, fields=fields, log=saved.log, left_ms=saved.left_ms)


def _saved_from(line: _RoomLine | _RecordLine) -> Saved:
    if isinstance(line, _RecordLine):
        record = formats.record_from(line.fields, line.log, line.left_ms)
        if record.head.race.id != line.id:
            raise Unreadable("it has another race's record")
        return record
    saved = formats.room_from(line.fields, line.log, line.left_ms)
    if saved.state.code != line.code or saved.state.race_id[:1] not in ("", shard(line.code)):
        raise Unreadable("it has another room's state")
    return saved
