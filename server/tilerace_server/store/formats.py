"""Reading what the store holds, in every format that has been released.

Format 2 stores a room's code as "room", where format 1 has "code". That is on purpose. A node of
the first release drops the fields that it does not know, but it cannot read a room without a
"code", and so it never rewrites one of format 2.
"""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from tilerace import read_board
from tilerace_server.logs import log
from tilerace_server.rules import standings
from tilerace_server.rules.records import Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import Race, Result, Room, Stride
from tilerace_server.store.contract import Unreadable, Update

_updates = msgspec.json.Decoder(Update)
_strides = msgspec.json.Decoder(Stride)


class _Envelope(msgspec.Struct):
    code: str
    version: int


def read_room(data: bytes) -> Room:
    with _reading("state"):
        fields = msgspec.json.decode(data, type=dict[str, object])
        if "format" not in fields:
            # The nodes that it lists are of the first release, and would exit if they were
            # published an update of format 2. Left out, they find the room unreadable at their
            # next pulse and close its sockets, and the racers resume on a newer node.
            fields.update(room=fields.pop("code", None), posts={})
        return msgspec.convert(fields, Room)


def read_score(data: bytes) -> Score:
    with _reading("score"):
        return msgspec.json.decode(data, type=Score)


def read_head(data: bytes, log: bytes) -> Head:
    with _reading("record"):
        fields = msgspec.json.decode(data, type=dict[str, Any])
        if "results" not in fields:  # format 1 has only names, so the results come from the log
            moves = {entrant["seat"]: "" for entrant in fields["entrants"]}
            last = {}
            for stride in read_log(log):
                moves[stride.seat] = moves[stride.seat][: stride.at] + stride.moves
                last[stride.seat] = stride.place, stride.time_ms, stride.distance
            start = read_board(fields["race"]["board"]).distance
            results = {}
            for entrant in fields["entrants"]:
                seat = entrant["seat"]
                place, time_ms, distance = last.get(seat, (None, None, start))
                slides = len(list(itertools.groupby(moves[seat])))
                figures = place, time_ms, len(moves[seat]), slides, distance
                results[seat] = Result(seat, entrant["name"], entrant["bot"], *figures)
            ordered = standings.in_order(map(standings.of_result, results.values()))
            race = msgspec.convert(fields["race"], Race)
            return Head(race, tuple(results[each.seat] for each in ordered))
        return msgspec.convert(fields, Head)


def read_log(data: bytes | bytearray) -> list[Stride]:
    with _reading("log"):
        return _strides.decode_lines(data)


def read_updates(data: bytes) -> list[Update]:
    """Reads one update from each line. A bad line does not spoil the others."""
    try:
        return _updates.decode_lines(data)
    except (ValueError, RecursionError):
        return list(map(_read_update, data.splitlines()))


def _read_update(line: bytes) -> Update:
    try:
        with _reading("update"):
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
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"its {what} is damaged, or from a later release: {error}") from None
