"""The names of Redis's keys. `docs/architecture.md` says what each holds."""

from functools import lru_cache

from tilerace_server.store.contract import SHARDS, shard

_PREFIX = "tilerace:1:"

LEASES = _PREFIX + "leases"
CHANNELS = _PREFIX + "node:"
COUNTED = _PREFIX + "counted"
BUDGET = _PREFIX + "budget"
ANY_ROOM = _PREFIX + "{?}:room:??????"
ANY_RECORD = _PREFIX + "{?}:record:" + "?" * 25


@lru_cache(maxsize=4096)
def room(code: str) -> str:
    return f"{_PREFIX}{{{shard(code)}}}:room:{code}"


def format_1_log(code: str) -> str:
    return room(code) + ":log"


def record(race_id: str) -> str:
    return f"{_PREFIX}{{{race_id[:1]}}}:record:{race_id}"


def log(race_id: str) -> str:
    return record(race_id) + ":log"


def usage(race_id: str) -> str:
    return f"{_PREFIX}{{{race_id[:1]}}}:usage"


ALL_USAGE = [usage(f"{number:x}") for number in range(SHARDS)]
