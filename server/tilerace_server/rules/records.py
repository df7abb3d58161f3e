"""A finished race is stored as a head and a log of its moves. Its record is made from both."""

from collections.abc import Container

import msgspec
from msgspec.structs import replace

from tilerace import record
from tilerace_server.rules.standings import as_ghosts
from tilerace_server.rules.state import Challenge, Race, Result, RoomState

MOVE_BYTES = 4  # in a record's log
# About what a record takes in Redis beside its moves: once, and for each racer or ghost.
_FIXED_BYTES, _RESULT_BYTES = 900, 60
_MOST_GHOSTS = 20


class Head(msgspec.Struct, frozen=True):
    """All of a stored record but its moves. `results` are in standings order."""

    race: Race
    results: tuple[Result, ...]
    started_at: int  # in Unix milliseconds

    @property
    def stored_bytes(self) -> int:
        results = len(self.results) + len(self.race.ghosts)
        return head_bytes(results) + self.steps * MOVE_BYTES

    @property
    def bots_alone(self) -> bool:
        return all(result.bot for result in self.results)

    @property
    def steps(self) -> int:
        return sum(result.steps for result in self.results)


def head_bytes(results: int) -> int:
    return _FIXED_BYTES + _RESULT_BYTES * results


def offered_by(room: RoomState) -> set[str]:
    """The ids of the records that a room offers between races."""
    previous, challenge = room.previous, room.settings.challenge
    offered = {previous.id if previous else "", (challenge and challenge.race_id) or ""}
    return set() if room.in_race else offered - {""}


def withdraw(room: RoomState, gone: Container[str]) -> RoomState:
    """The room no longer offers the records that were forgotten, or have expired."""
    if room.previous and room.previous.id in gone:
        if room.race and room.race.id == room.previous.id:
            room = replace(room, race=replace(room.race, no_record="gone"))
        room = replace(room, previous=None)
    if room.settings.challenge and room.settings.challenge.race_id in gone:
        settings = replace(room.settings, challenge=None, board=None)
        room = replace(room, settings=settings, challenge_gone=True)
    return room


def challenge_of(head: Head) -> Challenge:
    """Its ghosts are the record's racers, and then that record's own ghosts, the best first."""
    race = head.race
    own = as_ghosts([replace(result, record=race.id) for result in head.results])
    ghosts = (*own, *as_ghosts(race.ghosts))[:_MOST_GHOSTS]
    return Challenge(race.id, as_ghosts(ghosts), race.seed, race.blank, race.shuffle)


def ghosts(race: Race) -> list[record.Ghost]:
    return [msgspec.convert(result, record.Ghost, from_attributes=True) for result in race.ghosts]
