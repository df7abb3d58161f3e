"""A race's record as JSON, made from its stored head and its log of moves."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

import msgspec

from tilerace import record
from tilerace_server.export import move_log
from tilerace_server.rules.records import Head, ghosts
from tilerace_server.rules.state import Race, Result

_EPOCH = datetime.fromtimestamp(0, UTC)


def as_json(head: Head, entries: move_log.Entries) -> Iterator[bytes]:
    """The record, a racer at a time."""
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
        shuffle=race.shuffle,
        end_reason=race.end_reason,
    )
    # No name or seed can hold this text, since its quotes would be escaped.
    before, opening, after = msgspec.json.encode(frame).partition(b'"racers":[')
    yield before + opening
    for index, result in enumerate(head.results):
        yield b"," * bool(index) + msgspec.json.encode(
            _racer(race, result, entries[race.id][result.seat])
        )
    yield after


def _racer(race: Race, result: Result, entries: Sequence[int]) -> record.Result:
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
        dnf_reason=result.dnf_reason,
        helped=result.helped,
        wait_ms=result.wait_ms if race.even else None,
    )
