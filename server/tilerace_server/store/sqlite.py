"""The store for a machine with no Redis. It is also the plain statement of what Redis's scripts do.

It has one node, so it publishes nothing. If a host's command changes a room, the node notices when
it next compares versions.
"""

import asyncio
import io
import shutil
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from msgspec.json import decode, encode
from msgspec.structs import replace

from tilerace_server.config import Timings
from tilerace_server.rules import upkeep
from tilerace_server.rules.league import Week
from tilerace_server.rules.records import MOVE_BYTES, Head
from tilerace_server.rules.score import Score
from tilerace_server.rules.state import MoveRun, RoomState
from tilerace_server.store import formats
from tilerace_server.store.contract import (
    MOST_OVERDUE,
    Batch,
    Clock,
    Gate,
    HeartbeatReply,
    RoomWrite,
    SavedRecord,
    SavedRoom,
    Snapshot,
    StoreDown,
    Survey,
    Unreadable,
    Update,
)
from tilerace_server.store.database import Database, reads, writes, writes_first
from tilerace_server.store.formats import as_json, reading
from tilerace_server.store.usage import Usage

_LOG_PART_BYTES = 3000  # a row of this size fits in one of SQLite's pages
_ROOM_BYTES = 400  # about what a room takes beside its parts
_LEAST_FREE_BYTES = 256 * 1024  # with less on the disk, a write may not fit
_ROWS_AT_ONCE = 200  # that one transaction lists, or deletes as expired


def _unix_ms() -> int:
    return int(time.time() * 1000)


class _LastHeartbeat(Struct):
    """An outage is a time with no heartbeat. `asleep` is the total of them."""

    node: str | None = None  # None once it has resigned
    at: int = 0
    skew: int = 0
    asleep: int = 0
    outage: tuple[int, int] = (0, 0)  # when the latest began and ended


class _RaceSoFar(Struct, forbid_unknown_fields=True):
    revision: int = 0
    gate: Gate = field(default_factory=Gate)
    runs: dict[int, MoveRun] = {}  # each seat's latest
    held: list[tuple[int, int]] = []  # the seat and time of each solve that has no place yet

    @property
    def last_time(self) -> int:
        return max((run.time_ms or 0 for run in self.runs.values()), default=0)

    def give_place(self, seat: int, time_ms: int) -> None:
        place = 1 + max(run.place or 0 for run in self.runs.values())
        time_ms = max(time_ms, self.last_time)
        self.runs[seat] = replace(self.runs[seat], place=place, time_ms=time_ms)


class _Row(Struct):
    """A room that does not exist has the defaults."""

    version: int = 0
    race: _RaceSoFar = field(default_factory=_RaceSoFar)
    log: bytes = b""
    expires_at: int = 0


class SqliteStore:
    shard = None

    def __init__(self, node: str, db: Database, timings: Timings) -> None:
        self.node = node
        self.db = db
        self.address = db.name
        self.clock = Clock()
        self.records = SqliteRecords(db)
        self._timings = timings

    async def run(self, deliver: Callable[[Update], None]) -> None:
        await asyncio.Future()

    @writes_first
    def heartbeat(self, codes: Sequence[str]) -> HeartbeatReply:
        last, now, unix_ms = self._last_heartbeat(), self._now(), _unix_ms()
        outage = self._latest_outage(now)
        asleep = last.asleep + (now - last.at if outage != last.outage else 0)
        self._note(_LastHeartbeat(self.node, now, now - unix_ms, asleep, outage))
        self._delete_expired()
        versions = [self._renew(code) for code in codes]
        overdue = self.db.execute(
            "UPDATE rooms SET due_at = ? WHERE code IN"
            " (SELECT code FROM rooms WHERE due_at < ? LIMIT ?) RETURNING code",
            *(now + self._timings.lease, now - self._timings.check, MOST_OVERDUE),
        )
        nodes, codes = frozenset([self.node]), [code for (code,) in overdue]
        return HeartbeatReply(now, asleep, nodes, versions, *outage, now - unix_ms, codes)

    @writes
    def resign(self) -> None:
        self._note(replace(self._last_heartbeat(), node=None))

    @writes
    def require_ready(self) -> None:
        """A disk that is full shows in the heartbeat."""

    @writes
    def secret(self, proposed: str) -> str:
        self.db.execute("INSERT OR IGNORE INTO site VALUES ('secret', ?)", proposed)
        return str(self._site("secret"))

    @reads
    def version(self, code: str) -> int:
        return self._row(code).version

    @reads
    def state(self, code: str) -> RoomState:
        return self._state(code)

    @reads
    def score(self, code: str) -> Score:
        return formats.read_score(self._part(code, "score"))

    @reads
    def week(self, code: str, monday: date) -> Week:
        return formats.read_week(self._part(code, f"week:{monday}"))

    @reads
    def load(self, code: str) -> Snapshot:
        row = self._row(code)
        return Snapshot(
            row.version, row.race.revision, self._state(code), [*row.race.runs.values()]
        )

    @writes
    def write(self, change: RoomWrite) -> Update:
        return self._write(change)

    def _write(self, change: RoomWrite) -> Update:
        code, end, now = change.state.code, change.race_end, self._now()
        if now > change.expires_at:
            raise StoreDown("the write came too late")
        row, (_, outage_ended) = self._row(code), self._latest_outage(now)
        outdated = end and (end.version != row.version or outage_ended > end.outage_ended)
        if row.race.revision != change.revision or outdated:
            return Update(code, row.version, row.version)
        if end and end.head:
            self.records.add(SavedRecord(end.head, None, row.log, end.kept_ms))
            row.race.gate.logged = False  # the log is the record's now
        if change.kept_ms is not None:
            row.expires_at = _unix_ms() + change.kept_ms
        after, row.version = row.version, max(row.version + 1, now)
        self._put(row, change.state, change.score, change.weeks, change.due_at)
        return Update(code, after, row.version, change.state)

    @writes_first
    def append(self, batches: Sequence[Batch]) -> list[Update]:
        now = self._now()
        outage, updates = self._latest_outage(now), []
        for batch in batches:
            try:
                updates.append(self._append(batch, now, *outage))
            except Unreadable as error:
                updates.append(Update(batch.code, 0, 0, fault=str(error)))
        return updates

    def _append(self, batch: Batch, now: int, outage_began: int, outage_ended: int) -> Update:
        row, log = self._row(batch.code), io.BytesIO(batch.log)
        race, gate, after = row.race, row.race.gate, row.version
        if gate.race_id != batch.race_id:
            return Update(batch.code, after, after)
        holding = gate.opens_at < outage_ended and now < outage_ended + self._timings.places_held
        moved = []
        while race.held and not holding:
            moved.append(race.held[0][0])
            race.give_place(*race.held.pop(0))

        for append in batch.appends:
            run, entries = append.run, log.read(len(append.run.moves) * MOVE_BYTES)
            last = race.runs.get(run.seat)
            repeated = (last.steps if last else 0) - run.at
            may_move = gate.admits(run.seat, append.connection) and (not last or last.distance)
            time_ms = now - gate.opens_at
            if holding and not run.distance:
                claimed = time_ms if run.time_ms is None else min(run.time_ms, time_ms)
                time_ms = max(claimed, outage_began - gate.opens_at, race.last_time)
            in_time = time_ms < gate.closes_at - gate.opens_at
            if not may_move or not in_time or not 0 <= repeated < len(run.moves):
                continue
            moved.append(run.seat)
            race.runs[run.seat] = run if run.distance else replace(run, time_ms=None)
            row.log += entries[repeated * MOVE_BYTES :] if gate.logged else b""
            if not run.distance and holding:
                race.held = sorted([*race.held, (run.seat, time_ms)], key=lambda solve: solve[1])
            elif not run.distance:
                race.give_place(run.seat, time_ms)

        if runs := [race.runs[seat] for seat in moved]:
            row.version = max(after + 1, now)
            if not all(run.distance for run in runs):
                race.revision = row.version
            changed = row.version, as_json(race), self.records.spill(gate.race_id, row.log)
            query = "UPDATE rooms SET version = ?, progress = ?, log = ? WHERE code = ?"
            self.db.execute(query, *changed, batch.code)
        return Update(batch.code, after, row.version, runs=runs)

    @writes
    def drop_spare(self) -> int | None:
        spares = self.db.execute(
            "SELECT expires_at, id, bytes FROM records WHERE bots ORDER BY 1 LIMIT 1"
        ) + self.db.execute(
            "SELECT expires_at, code, bytes FROM rooms WHERE makes_way ORDER BY 1 LIMIT 1"
        )
        if not spares:
            return None
        _, name, size = min(spares)
        self.db.execute("DELETE FROM records WHERE id = ?", name)
        self.db.execute("DELETE FROM rooms WHERE code = ?", name)
        return int(size)

    # For a host's commands

    @reads
    def survey(self) -> Survey:
        last = self._last_heartbeat()
        leased = last.node and _unix_ms() + last.skew - last.at < self._timings.lease
        nodes = frozenset([last.node] if last.node and leased else [])
        return Survey(last.skew, nodes, self._site("budget"), self._site("secret"))

    async def rooms(self) -> AsyncIterator[tuple[str, list[str]]]:
        query = "SELECT code, nodes FROM rooms WHERE expires_at > ? AND code > ? ORDER BY code"
        async for code, nodes in _in_pages(self.db, query, _unix_ms(), ""):
            yield code, nodes.split()

    @reads
    def save(self, code: str) -> SavedRoom | None:
        if not (row := self._row(code)).version:
            return None
        race, score = row.race, formats.read_score(self._part(code, "score"))
        log = self.records.whole_log(race.gate.race_id) + row.log if race.gate.logged else b""
        progress = [*race.runs.values()], race.held, log
        left_ms = max(row.expires_at - _unix_ms(), 1)
        room = self._state(code)
        weeks = {day: formats.read_week(self._part(code, f"week:{day}")) for day in room.leaders}
        return SavedRoom(row.version, room, score, *progress, left_ms, weeks)

    @writes
    def restore(self, saved: SavedRoom) -> bool:
        room = saved.state
        if self._row(room.code).version or self.records.is_erased(room.code):
            return False
        if room.in_race and self.records.knows(room.race_id):
            return False
        race = _RaceSoFar(0, Gate.of(room), {run.seat: run for run in saved.runs}, saved.held)
        log = self.records.spill(room.race_id, saved.log)
        row = _Row(saved.version, race, log, _unix_ms() + saved.left_ms)
        self._put(row, room, saved.score, saved.weeks, due_at=0 if upkeep.is_busy(room) else None)
        return True

    @writes
    def erase(self, change: RoomWrite) -> bool:
        if erased := self._write(change).state is not None:
            self.db.execute("INSERT OR IGNORE INTO erased VALUES (?)", change.state.code)
        return erased

    async def rewrite_files(self) -> None:
        await self.db.rewrite()

    # Rooms

    def _row(self, code: str) -> _Row:
        query = "SELECT version, progress, log, expires_at FROM rooms WHERE code = ?"
        for version, progress, log, expires_at in self.db.execute(query, code):
            if expires_at > _unix_ms():
                with reading("progress"):
                    return _Row(version, decode(progress, type=_RaceSoFar), log, expires_at)
        return _Row()

    def _part(self, code: str, name: str) -> bytes | None:
        query = "SELECT json FROM room_parts JOIN rooms USING (code) WHERE code = ? AND name = ?"
        json: bytes | None = self.db.value(f"{query} AND expires_at > ?", code, name, _unix_ms())
        return json

    def _state(self, code: str) -> RoomState:
        state = self._part(code, "state")
        return RoomState(code) if state is None else formats.read_room(state)

    def _put(
        self,
        row: _Row,
        state: RoomState,
        score: Score | None,
        weeks: Mapping[date, Week | None],
        due_at: int | None,
    ) -> None:
        """Stores a new state, at the row's version."""
        gate, code = Gate.of(state), state.code
        self.db.execute("DELETE FROM rooms WHERE code = ? AND expires_at <= ?", code, _unix_ms())
        if row.race.gate.logged and not gate.logged:
            self.db.execute("DELETE FROM moves WHERE race_id = ?", row.race.gate.race_id)
        race = row.race if gate.race_id == row.race.gate.race_id else _RaceSoFar()
        progress = as_json(replace(race, revision=row.version, gate=gate))
        self.db.execute(
            "INSERT OR IGNORE INTO rooms VALUES (?, 0, 0, '', 0, NULL, 0, 0, 0, '', '')", code
        )
        parts: dict[str, object] = {"state": state} | ({} if score is None else {"score": score})
        for name, part in (parts | {f"week:{day}": week for day, week in weeks.items()}).items():
            self.db.execute("DELETE FROM room_parts WHERE code = ? AND name = ?", code, name)
            if part is not None:
                self.db.execute("INSERT INTO room_parts VALUES (?, ?, ?)", code, name, encode(part))
        size = self.db.value("SELECT sum(length(json)) FROM room_parts WHERE code = ?", code)
        columns = {
            "expires_at": row.expires_at,
            "due_at": due_at,
            "nodes": " ".join(state.nodes),
            "version": row.version,
            "race_id": gate.race_id if gate.logged else None,
            "bytes": _ROOM_BYTES + size + len(progress),
            "spare": upkeep.is_spare(state),
            "makes_way": upkeep.makes_way(state),
            "progress": progress,
            "log": row.log if gate.logged else b"",
        }
        changes = ", ".join(f"{name} = ?" for name in columns)
        self.db.execute(f"UPDATE rooms SET {changes} WHERE code = ?", *columns.values(), code)

    def _renew(self, code: str) -> int:
        """Gives its version. Renewing at every heartbeat would write every room's row."""
        kept, now = self._timings.room_kept, _unix_ms()
        query = "SELECT version, expires_at FROM rooms WHERE code = ? AND expires_at > ?"
        for version, expires_at in self.db.execute(query, code, now):
            if expires_at - now < 0.999 * kept:
                self.db.execute("UPDATE rooms SET expires_at = ? WHERE code = ?", now + kept, code)
            return int(version)
        return 0

    def _delete_expired(self) -> None:
        expired = f"WHERE expires_at <= {_unix_ms()} LIMIT {_ROWS_AT_ONCE}"
        self.db.execute(f"DELETE FROM records WHERE id IN (SELECT id FROM records {expired})")
        self.db.execute(f"DELETE FROM rooms WHERE code IN (SELECT code FROM rooms {expired})")

    # Time

    def _now(self) -> int:
        """It goes on from the last heartbeat, and then ignores any jump of the machine's clock."""
        if not self.clock.known:
            last = self._last_heartbeat()
            self.clock.observe(max(_unix_ms() + last.skew, last.at + 1), time.monotonic())
        return self.clock.now()

    def _latest_outage(self, now: int) -> tuple[int, int]:
        """One that no heartbeat has noted yet ends now. A restart is an outage, however short."""
        last = self._last_heartbeat()
        if not last.at or (last.node == self.node and now - last.at <= self._timings.outage):
            return last.outage
        # If places were still held for the outage before, racers had no time to come back.
        began, ended = last.outage
        return began if last.at < ended + self._timings.places_held else last.at, now

    def _last_heartbeat(self) -> _LastHeartbeat:
        return decode(self._site("heartbeat") or "{}", type=_LastHeartbeat)

    def _note(self, heartbeat: _LastHeartbeat) -> None:
        self.db.execute("REPLACE INTO site VALUES ('heartbeat', ?)", as_json(heartbeat))

    def _site(self, name: str) -> Any:
        return self.db.value("SELECT value FROM site WHERE name = ?", name)


class SqliteRecords:
    def __init__(self, db: Database) -> None:
        self.db = db

    @reads
    def exists(self, race_id: str) -> bool:
        return self._column("id", race_id) is not None

    @reads
    def head(self, race_id: str) -> Head | None:
        head = self._column("head", race_id)
        return None if head is None else formats.read_head(head)

    async def log(self, race_id: str) -> AsyncIterator[bytes]:
        query = "SELECT part, log FROM moves WHERE race_id = ? AND part > ? ORDER BY part"
        async for _, log in _in_pages(self.db, query, race_id, 0):
            yield log

    @reads
    def par(self, race_id: str) -> str | None:
        par: str | None = self._column("par", race_id)
        return par

    @writes
    def keep_par(self, race_id: str, moves: str) -> None:
        self.db.execute("UPDATE records SET par = ? WHERE id = ? AND par IS NULL", moves, race_id)

    @reads
    def usage(self) -> Usage:
        free = shutil.disk_usage(Path(self.db.name).parent).free if self.db.on_disk else None
        full = free is not None and free < _LEAST_FREE_BYTES
        return replace(Usage(*self.db.execute("SELECT * FROM usage")[0]), disk_full=full)

    @writes
    def announce_budget(self, budget: int | None) -> None:
        self.db.execute("REPLACE INTO site VALUES ('budget', ?)", budget)

    # For a host's commands

    async def ids(self) -> AsyncIterator[str]:
        query = "SELECT id FROM records WHERE id > ? ORDER BY id"
        async for (race_id,) in _in_pages(self.db, query, ""):
            yield race_id

    @reads
    def save(self, race_id: str) -> SavedRecord | None:
        if (head := self._column("head", race_id)) is None:
            return None
        left_ms = max(self._column("expires_at", race_id) - _unix_ms(), 1)
        fields = {"head": head, "par": self._column("par", race_id) or ""}
        return formats.record_from(fields, self.whole_log(race_id), left_ms)

    @writes
    def restore(self, saved: SavedRecord) -> bool:
        race_id = saved.head.race.id
        self.db.execute("DELETE FROM records WHERE id = ? AND expires_at <= ?", race_id, _unix_ms())
        if self.knows(race_id):
            return False
        self.add(saved)
        return True

    @writes
    def forget(self, race_id: str) -> bool:
        if self._column("id", race_id) is None:
            return False
        self.db.execute("DELETE FROM records WHERE id = ?", race_id)
        self.db.execute("INSERT OR IGNORE INTO erased VALUES (?)", race_id)
        return True

    # Within a transaction

    def add(self, saved: SavedRecord) -> None:
        """Its `log` is added to any moves that its race has already."""
        head, rest = saved.head, self.spill(saved.head.race.id, saved.log)
        self.db.execute("INSERT INTO moves VALUES (NULL, ?, ?)", head.race.id, rest)
        self.db.execute(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?)",
            *(head.race.id, _unix_ms() + saved.left_ms, head.stored_bytes, head.bots_alone),
            *(saved.par, as_json(head)),
        )

    def spill(self, race_id: str, log: bytes) -> bytes:
        """Adds whole parts of this to the race's moves, and gives what is left over."""
        whole = len(log) - len(log) % _LOG_PART_BYTES
        for at in range(0, whole, _LOG_PART_BYTES):
            part = log[at : at + _LOG_PART_BYTES]
            self.db.execute("INSERT INTO moves VALUES (NULL, ?, ?)", race_id, part)
        return log[whole:]

    def whole_log(self, race_id: str) -> bytes:
        query = "SELECT log FROM moves WHERE race_id = ? ORDER BY part"
        return b"".join(log for (log,) in self.db.execute(query, race_id))

    def is_erased(self, name: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM erased WHERE name = ?", name))

    def knows(self, race_id: str) -> bool:
        """Whether that race is running or has ended in this store, or was forgotten here."""
        has_moves = self.db.value("SELECT 1 FROM moves WHERE race_id = ? LIMIT 1", race_id)
        running = self.db.value("SELECT 1 FROM rooms WHERE race_id = ?", race_id)
        return bool(has_moves or running) or self.is_erased(race_id)

    def _column(self, name: str, race_id: str) -> Any:
        query = f"SELECT {name} FROM records WHERE id = ? AND expires_at > ?"
        return self.db.value(query, race_id, _unix_ms())


async def _in_pages(db: Database, query: str, *values: object) -> AsyncIterator[Any]:
    """Each page is a transaction. The last value is the first column's, after which to go on."""
    while True:
        read = partial(db.execute, f"{query} LIMIT {_ROWS_AT_ONCE}", *values)
        for row in (rows := await db.transaction("BEGIN", read)):
            yield row
        if len(rows) < _ROWS_AT_ONCE:
            return
        values = (*values[:-1], rows[-1][0])
