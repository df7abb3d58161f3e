"""Rooms fall into 16 shards by their codes, and a race's id names its room's shard."""

import re
import secrets
import zlib
from collections.abc import Sequence
from typing import TypeVar

RACE_ID = re.compile("[0-9a-f]{25}")

SHARDS = "0123456789abcdef"

_T = TypeVar("_T")


def shard(code: str) -> str:
    return SHARDS[zlib.crc32(code.encode()) % len(SHARDS)]


def partition_of(partitions: Sequence[_T], shard: str) -> _T:
    """A race's shard is the first character of its id."""
    return partitions[SHARDS.index(shard) % len(partitions)]


def new_race_id(code: str) -> str:
    """It starts with the room's shard, so that a room and its records share a hash tag."""
    return shard(code) + secrets.token_hex(12)
