"""The names of Redis's keys. `docs/architecture.md` says what each holds."""

from functools import lru_cache

from tilerace_server.store.shards import SHARDS, shard

_PREFIX = "tilerace:1:"

SECRET = _PREFIX + "{0}:secret"  # in the first shard


class Scope:
    """The keys that a partition has for itself. It covers one shard, or with None all of them."""

    def __init__(self, shard: str | None) -> None:
        self.shard = shard
        own, any_shard = _tagged(shard) if shard else _PREFIX, _tagged(shard or "?")
        self.leases = own + "leases"
        self.channels = own + "node:"
        self.due = own + "due"
        self.spares = own + "spares"
        self.upgraded = own + "upgraded"
        self.budget = own + "budget"
        self.any_room = any_shard + "room:??????"
        self.any_record = any_shard + "record:" + "?" * 25
        self.usages = [usage(each) for each in (shard or SHARDS)]


@lru_cache(maxsize=4096)
def room(code: str) -> str:
    return f"{_tagged(shard(code))}room:{code}"


def record(race_id: str) -> str:
    return f"{_tagged(race_id[0])}record:{race_id}"


@lru_cache(maxsize=4096)
def log(race_id: str) -> str:
    return record(race_id) + ":log"


def usage(shard: str) -> str:
    return _tagged(shard) + "usage"


def erased(shard: str) -> str:
    return _tagged(shard) + "erased"


def name_in(key: bytes) -> str:
    """A room's code, or a record's id."""
    return key.decode().rpartition(":")[2]


def shard_in(key: bytes) -> str:
    return key.decode().partition("{")[2][0]


def _tagged(shard: str) -> str:
    return f"{_PREFIX}{{{shard}}}:"
