"""A finished race is stored as a head and a log of its moves. Its record is made from both."""

import itertools
from collections.abc import Container, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta

import msgspec
from msgspec.structs import astuple, replace

from tilerace import read_board, record
from tilerace_server.rules import move_log
from tilerace_server.rules.state import Race, Result, Room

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
    def bots_alone(self) -> bool:
        return all(result.bot for result in self.results)

    @property
    def steps(self) -> int:
        return sum(result.steps for result in self.results)


def head_bytes(results: int) -> int:
    return _FIXED_BYTES + _RESULT_BYTES * results


def offered_by(room: Room) -> set[str]:
    """The ids of the records that a room offers between races."""
    previous, challenge = room.previous, room.settings.challenge
    offered = {previous.id if previous else "", challenge.race_id if challenge else ""}
    return set() if room.in_race else offered - {""}


def withdraw(room: Room, gone: Container[str]) -> Room:
    """The room no longer offers the records that were forgotten, or have expired."""
    if room.previous and room.previous.id in gone:
        if room.race and room.race.id == room.previous.id:
            room = replace(room, race=replace(room.race, no_record="gone"))
        room = replace(room, previous=None)
    if room.settings.challenge and room.settings.challenge.race_id in gone:
        settings = replace(room.settings, challenge=None, board=None)
        room = replace(room, settings=settings, challenge_gone=True)
    return room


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
        yield b"," * bool(index) + msgspec.json.encode(_racer(race, result, entries[result.seat]))
    yield after


def ghosts(race: Race) -> list[record.Ghost]:
    return [msgspec.convert(result, record.Ghost, from_attributes=True) for result in race.ghosts]


def results_of(finished: record.Record) -> tuple[list[Result], list[Result]]:
    """The racers' results and the ghosts', from a record whose moves are legal."""
    results = []
    for racer in finished.racers:
        board, slides = read_board(finished.board), len(list(itertools.groupby(racer.moves)))
        board.play(racer.moves)
        figures = racer.place, racer.time_ms, racer.steps, slides, board.distance
        marks = racer.dnf_reason, racer.helped, racer.wait_ms or 0
        results.append(Result(racer.seat, racer.name, racer.bot, *figures, *marks))
    return results, [Result(*astuple(ghost)) for ghost in finished.ghosts]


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
