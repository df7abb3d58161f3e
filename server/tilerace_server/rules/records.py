"""A finished race is stored as a head and a log of its moves. Its record is made from both."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta

import msgspec
from msgspec.structs import astuple

from tilerace import record
from tilerace_server.rules import move_log
from tilerace_server.rules.state import Race, Result

# About what a record takes in Redis beside its moves: once, and for each racer or ghost.
_FIXED_BYTES, _RESULT_BYTES = 900, 60
_EPOCH = datetime.fromtimestamp(0, UTC)


class Head(msgspec.Struct, frozen=True):
    """All of a stored record but its moves. `results` are in standings order."""

    race: Race
    results: tuple[Result, ...]
    started_at: int  # in Unix milliseconds

    @property
    def stored_bytes(self) -> int:
        results = len(self.results) + len(self.race.ghosts)
        return head_bytes(results) + self.steps * move_log.MOVE_BYTES

    @property
    def steps(self) -> int:
        return sum(result.steps for result in self.results)


def head_bytes(results: int) -> int:
    return _FIXED_BYTES + _RESULT_BYTES * results


def as_json(head: Head, entries: Mapping[int, Sequence[int]]) -> Iterator[bytes]:
    """The record, a racer at a time. `entries` has each seat's part of the log."""
    race, started = head.race, _EPOCH + timedelta(milliseconds=head.started_at)
    frame = record.Record(
        format=record.FORMAT,
        id=race.id,
        size=race.size,
        seed=race.seed,
        blank=race.blank,
        chosen=race.chosen,
        board=race.board,
        started_at=started.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        racers=[],
        challenge=race.challenge.race_id if race.challenge else None,
        ghosts=ghosts(race),
    )
    # No name or seed can hold this text, since its quotes would be escaped.
    before, opening, after = msgspec.json.encode(frame).partition(b'"racers":[')
    yield before + opening
    for index, result in enumerate(head.results):
        yield b"," * bool(index) + msgspec.json.encode(_racer(result, entries[result.seat]))
    yield after


def ghosts(race: Race) -> list[record.Ghost]:
    return [record.Ghost(*astuple(result)) for result in race.ghosts]


def _racer(result: Result, entries: Sequence[int]) -> record.Result:
    # Moves are timed on arrival at a node, and the finish by the store. So a racer who changed
    # nodes, or solved during an outage, could seem to go back in time or to move after the finish.
    times, latest = move_log.times_ms(entries), 0
    for step, time in enumerate(times):
        if time > latest:
            latest = time if result.time_ms is None or time < result.time_ms else result.time_ms
        times[step] = latest
    if result.time_ms is not None:
        times[-1] = result.time_ms
    return record.Result(
        seat=result.seat,
        name=result.name,
        bot=result.bot,
        status="finished" if result.place else "dnf",
        place=result.place,
        time_ms=result.time_ms,
        steps=result.steps,
        moves=move_log.letters(entries),
        times_ms=times,
    )
