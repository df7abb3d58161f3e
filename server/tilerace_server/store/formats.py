"""Reading what the store holds, in every format that has been released.

Format 2 stores a room's code as "room", where format 1 has "code". That is on purpose. A node of
the first release drops the fields that it does not know, but it cannot read a room without a
"code", and so it never rewrites one of format 2.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from tilerace_server.logs import log
from tilerace_server.rules.records import Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Room, Stride
from tilerace_server.store.contract import Unreadable, Update

_updates = msgspec.json.Decoder(Update)
_strides = msgspec.json.Decoder(Stride)


class _Envelope(msgspec.Struct):
    code: str
    version: int


class Summary(msgspec.Struct):
    """What a host needs to pick a record out. It can be read without the record's log."""

    race_id: str
    size: str
    started_at: int
    names: list[str]  # of racers and ghosts


class _Marks(msgspec.Struct):
    """The fields by which format 2 is told from format 1."""

    format: int | None = None
    started_at: int | None = None


def is_current(state: bytes) -> bool:
    with reading("state"):
        return msgspec.json.decode(state, type=_Marks).format is not None


def is_current_head(head: bytes) -> bool:
    with reading("record"):
        return msgspec.json.decode(head, type=_Marks).started_at is not None


def read_room(data: bytes) -> Room:
    with reading("state"):
        fields = msgspec.json.decode(data, type=dict[str, object])
        if "format" not in fields:
            # The nodes that it lists are of the first release, and would exit if they were
            # published an update of format 2. Left out, they find the room unreadable at their
            # next pulse and close its sockets, and the racers resume on a newer node.
            fields.update(room=fields.pop("code", None), posts={})
        return msgspec.convert(fields, Room, str_keys=True)


def read_score(data: bytes) -> Score:
    with reading("score"):
        return msgspec.json.decode(data, type=Score)


def read_head(data: bytes) -> Head:
    with reading("record"):
        return msgspec.json.decode(data, type=Head)


def read_summary(head: bytes) -> Summary:
    with reading("record"):
        fields = msgspec.json.decode(head, type=dict[str, Any])
        if is_current_head(head):
            new = msgspec.convert(fields, Head)
            names = [result.name for result in (*new.results, *new.race.ghosts)]
            return Summary(new.race.id, new.race.size, new.started_at, names)
        race, names = fields["race"], [entrant["name"] for entrant in fields["entrants"]]
        return Summary(race["record"], race["size"], race["starts_at"], names)


def read_strides(data: bytes) -> list[Stride]:
    with reading("progress"):
        return _strides.decode_lines(data)


def read_updates(data: bytes) -> list[Update]:
    """Reads one update from each line. A bad line does not spoil the others."""
    try:
        return _updates.decode_lines(data)
    except (ValueError, RecursionError):
        return list(map(_read_update, data.splitlines()))


def _read_update(line: bytes) -> Update:
    try:
        with reading("update"):
            return _updates.decode(line)
    except Unreadable as error:
        log.warning("update cannot be read", extra={"cause": str(error)})
    # An update with only its version leaves the mirror behind, which makes the feed reload it.
    try:
        envelope = msgspec.json.decode(line, type=_Envelope)
    except (ValueError, RecursionError):
        envelope = _Envelope("", 0)  # the regular check of versions finds the room
    return Update(envelope.code, envelope.version, envelope.version)


@contextmanager
def reading(what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, RecursionError) as error:
        raise Unreadable(f"its {what} is damaged, or from a later release: {error}") from None
