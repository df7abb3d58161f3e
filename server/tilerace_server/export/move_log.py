"""A race's log, which has four bytes for each move.

They are a little-endian number. From its lowest bit up, 2 bits are the letter, 7 the lane, and 23
the milliseconds since the start. Lanes count from 0, over the race's seats in ascending order.
"""

import struct
from array import array
from collections.abc import Iterable, Mapping, Sequence

from tilerace_server.rules.records import MOVE_BYTES

# The parts of one or more races' logs, by record and then by seat.
Entries = Mapping[str | None, Mapping[int, Sequence[int]]]

_LETTERS = "UDLR"
_CODES = {letter: code for code, letter in enumerate(_LETTERS)}
_LATEST_MS = 2**23 - 1  # over two hours, and no race lasts more than one
_pack_one = struct.Struct("<I").pack


def lanes_of(seats: Iterable[int]) -> dict[int, int]:
    return {seat: lane for lane, seat in enumerate(sorted(seats))}


def pack(lane: int, letters: str, time_ms: int) -> bytes:
    base = (time_ms if time_ms < _LATEST_MS else _LATEST_MS) << 9 | lane << 2
    if len(letters) == 1:  # as nearly all messages are
        return _pack_one(base | _CODES[letters])
    return _pack_many(base, letters)


def _pack_many(base: int, letters: str) -> bytes:
    """Kept out of `pack`, where the generator would make every call set up a closure."""
    return struct.pack(f"<{len(letters)}I", *(base | _CODES[letter] for letter in letters))


def by_lane(part: bytes, lanes: int) -> list["array[int]"]:
    """Sorts a part of a log into each lane's entries."""
    entries = [array("I") for _ in range(lanes)]
    for entry in struct.unpack(f"<{len(part) // MOVE_BYTES}I", part):
        entries[entry >> 2 & 127].append(entry)
    return entries


def letters(entries: Sequence[int]) -> str:
    return "".join([_LETTERS[entry & 3] for entry in entries])


def times_ms(entries: Sequence[int]) -> list[int]:
    return [entry >> 9 for entry in entries]
