"""The SQLite file: its tables, and transactions that run off the event loop."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, nullcontext
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from tilerace import InputError
from tilerace_server.config import Timings
from tilerace_server.store.contract import StoreDamaged, StoreDown, StoreFull

_FORMAT = 1  # of the tables, as SQLite's `user_version`
_TABLES = f"""
BEGIN IMMEDIATE;

-- What changes with every move. `log` has the latest moves, until they fill a row of `moves`.
-- `expires_at` is a Unix time, and `due_at` is on the store's clock. `race_id` is set while a
-- race's moves are being logged.
CREATE TABLE rooms (
    code TEXT PRIMARY KEY, expires_at INTEGER NOT NULL, due_at INTEGER, nodes TEXT NOT NULL,
    version INTEGER NOT NULL, race_id TEXT, bytes INTEGER NOT NULL, spare INTEGER NOT NULL,
    makes_way INTEGER NOT NULL, progress TEXT NOT NULL, log BLOB NOT NULL
);
CREATE INDEX rooms_by_race ON rooms (race_id) WHERE race_id IS NOT NULL;
CREATE INDEX rooms_that_make_way ON rooms (expires_at) WHERE makes_way;
CREATE INDEX rooms_by_expiry ON rooms (expires_at);
CREATE INDEX rooms_by_due ON rooms (due_at) WHERE due_at IS NOT NULL;

-- A room's large values, as JSON: its state, its score and its league's weeks.
CREATE TABLE room_parts (
    code TEXT REFERENCES rooms ON DELETE CASCADE, name TEXT, json BLOB NOT NULL,
    PRIMARY KEY (code, name)
);

CREATE TABLE records (
    id TEXT PRIMARY KEY, expires_at INTEGER NOT NULL, bytes INTEGER NOT NULL,
    bots INTEGER NOT NULL, par TEXT, head TEXT NOT NULL
);
CREATE INDEX records_by_expiry ON records (expires_at);
CREATE INDEX records_of_bots ON records (expires_at) WHERE bots;

-- A race's log, in parts, from its first move on.
CREATE TABLE moves (part INTEGER PRIMARY KEY, race_id TEXT NOT NULL, log BLOB NOT NULL);
CREATE INDEX moves_by_race ON moves (race_id);

-- One row of totals, since adding up all rooms and records would hold up the races.
CREATE TABLE usage (records INTEGER, record_bytes INTEGER, room_bytes INTEGER, spare_bytes INTEGER);
INSERT INTO usage VALUES (0, 0, 0, 0);
CREATE TRIGGER record_added AFTER INSERT ON records BEGIN
    UPDATE usage SET records = records + 1, record_bytes = record_bytes + new.bytes,
        spare_bytes = spare_bytes + new.bots * new.bytes;
END;
CREATE TRIGGER record_deleted AFTER DELETE ON records BEGIN
    UPDATE usage SET records = records - 1, record_bytes = record_bytes - old.bytes,
        spare_bytes = spare_bytes - old.bots * old.bytes;
    DELETE FROM moves WHERE race_id = old.id;
END;
-- A room is added with no bytes, and measured once its parts are there.
CREATE TRIGGER room_measured AFTER UPDATE OF bytes ON rooms BEGIN
    UPDATE usage SET room_bytes = room_bytes + new.bytes - old.bytes,
        spare_bytes = spare_bytes + new.spare * new.bytes - old.spare * old.bytes;
END;
CREATE TRIGGER room_deleted AFTER DELETE ON rooms BEGIN
    UPDATE usage SET room_bytes = room_bytes - old.bytes,
        spare_bytes = spare_bytes - old.spare * old.bytes;
    DELETE FROM moves WHERE race_id = old.race_id;
END;

-- The rooms' codes and records' ids that a host has erased, and that no backup may bring back.
CREATE TABLE erased (name TEXT PRIMARY KEY) WITHOUT ROWID;

-- The site's secret, the budget, and the latest heartbeat.
CREATE TABLE site (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

PRAGMA user_version = {_FORMAT};
COMMIT;
"""

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_MOST_QUEUED = 8  # transactions that an urgent one may have to wait for

_Result = TypeVar("_Result")
_Arguments = ParamSpec("_Arguments")


class Database:
    """One connection, which only its own thread uses, so that no socket waits for the disk."""

    def __init__(self, path: Path | None, timings: Timings) -> None:
        self.name = str(path or ":memory:")
        self.on_disk = path is not None
        self._timeout_s = timings.store_timeout / 1000
        self._turns = asyncio.Semaphore(_MOST_QUEUED)
        self._thread = ThreadPoolExecutor(1, "sqlite")
        self._connection = sqlite3.connect(
            self.name, self._timeout_s, isolation_level=None, check_same_thread=False
        )

    def execute(self, sql: str, *values: object) -> list[Any]:
        """For use within a transaction. Gives the rows."""
        return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """Likewise, but gives the first row's first value, or None."""
        rows = self.execute(sql, *values)
        return rows[0][0] if rows else None

    async def transaction(
        self, begin: str, work: Callable[[], _Result], urgent: bool = False
    ) -> _Result:
        def run() -> _Result:
            with self._connection:  # which commits, or rolls back
                self.execute(begin)
                return work()

        try:
            async with asyncio.timeout(self._timeout_s), nullcontext() if urgent else self._turns:
                return await self._in_thread(run)
        except TimeoutError:
            raise StoreDown(f"{self.name} gave no answer in time") from None

    async def rewrite(self) -> None:
        """Deleted text stays in a page's free space and in the write-ahead log until this."""

        def run() -> None:
            self.execute("VACUUM")
            if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                raise StoreDown(f"another program is reading {self.name}")

        await self._in_thread(run)

    async def _in_thread(self, work: Callable[[], _Result]) -> _Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work)
        except sqlite3.IntegrityError:
            raise  # a fault of ours, which waiting would not cure
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # less its finer detail
            if code in _DAMAGE:
                raise StoreDamaged(f"{self.name} is damaged ({error})") from None
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise StoreFull(
                    f"the disk of {self.name} is full or failing ({error}). Free some space on it"
                ) from None
            raise StoreDown(f"{self.name} cannot be used ({error})") from None

    def _prepare(self, alone: bool, check: bool) -> None:
        if alone:
            # SQLite then needs no file beside the database, so it opens even on a full disk.
            self.execute("PRAGMA locking_mode = EXCLUSIVE")
        found = self.value("PRAGMA user_version")
        if found > _FORMAT or (not found and self.value("SELECT name FROM sqlite_master")):
            raise InputError(f"{self.name} is from a later release, or from another program.")
        if check and (damage := self.value("PRAGMA quick_check(1)")) != "ok":
            raise StoreDamaged(f"{self.name} is damaged ({damage.splitlines()[-1]})")
        # With FULL, all that a racer has seen outlasts a power cut too.
        for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            self.execute(f"PRAGMA {setting}")
        if not found:
            self._connection.executescript(_TABLES)
            self.execute("PRAGMA wal_checkpoint")


@asynccontextmanager
async def open_database(
    path: Path | None, timings: Timings, alone: bool = False, check: bool = False
) -> AsyncIterator[Database]:
    """With no path it is in memory. `alone` shuts other processes out, and `check` reads it all."""
    database = Database(path, timings)
    try:
        try:
            await database._in_thread(partial(database._prepare, alone, check))
        except StoreDamaged as error:
            cure = " `tilerace backup` may still save most of it, for another folder." * check
            raise InputError(f"{error}, and is left as it is.{cure}") from None
        except StoreDown as error:
            raise InputError(f"The store does not open: {error}.") from None
        yield database
    finally:
        database._thread.shutdown(cancel_futures=True)
        database._connection.close()


class _UsesDatabase(Protocol):
    @property
    def db(self) -> Database: ...


_Self = TypeVar("_Self", bound=_UsesDatabase)


class _Transaction:
    """Makes a plain method into a coroutine that runs it as one transaction."""

    def __init__(self, begin: str, urgent: bool = False) -> None:
        self._begin = begin
        self._urgent = urgent

    def __call__(
        self, method: Callable[Concatenate[_Self, _Arguments], _Result]
    ) -> Callable[Concatenate[_Self, _Arguments], Coroutine[Any, Any, _Result]]:
        @wraps(method)
        async def call(own: _Self, /, *args: _Arguments.args, **more: _Arguments.kwargs) -> _Result:
            work = partial(method, own, *args, **more)
            return await own.db.transaction(self._begin, work, self._urgent)

        return call


reads, writes = _Transaction("BEGIN"), _Transaction("BEGIN IMMEDIATE")
# For the heartbeat and the moves, so that a crowd of requests never looks like an outage.
writes_first = _Transaction("BEGIN IMMEDIATE", urgent=True)
