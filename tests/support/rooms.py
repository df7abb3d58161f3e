"""Rooms and facts for testing the rules with no socket and no store."""

from tests.support.wire import BOARD
from tilerace import read_board
from tilerace_server.config import Timings
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.races import Draw
from tilerace_server.rules.state import Away, Connection, MoveRun, Race, Result, RoomState, Seat

TIMINGS = Timings()
DRAW = Draw("race id", "seed")
STARTS_AT, CLOSES_AT = 10_000, 610_000


def moved(steps=0, distance=3, place=None, time_ms=None, helped=False):
    tiles = bytes(read_board(BOARD).tiles).hex()
    return MoveRun(0, steps, "", distance, 0, tiles, place, time_ms, helped)


def finished(place, time_ms, steps=3):
    return moved(steps, 0, place, time_ms)


def a_seat(number, node="here", away_since=None, **fields):
    away = None if away_since is None else Away(away_since, away_since + TIMINGS.seat_away)
    connection = Connection(f"connection {number}", node, 0)
    known = {"name": f"Racer {number}", "bot": False, "token_hash": f"hash {number}"}
    return Seat(number, connection=connection, away=away, **known | fields)


def a_result(seat, place=None, time_ms=None, steps=5, distance=None):
    distance = (0 if place else 3) if distance is None else distance
    return Result(seat, f"Racer {seat}", False, place, time_ms, steps, steps, distance)


def a_race(**fields):
    known = {
        "number": 1, "id": "race id", "phase": "racing", "size": "3x3", "blank": "anywhere",
        "chosen": False, "seed": "seed", "board": BOARD,
        "called_awake": STARTS_AT - 3000, "starts_at": STARTS_AT, "closes_at": CLOSES_AT,
    }  # fmt: skip
    return Race(**known | fields)


def a_room(*seats, **fields):
    return RoomState("K7QF2M", seats=seats, **{"next_seat": len(seats), "host": 0} | fields)


def racing(count=2, **fields):
    return a_room(*(a_seat(n, entered=True) for n in range(count)), race=a_race(**fields))


def at(now, *progress, asleep=0, outage_ended=0):
    """The facts at a time, given the progress of seats 0, 1, and so on."""
    return Facts(now, now - asleep, dict(enumerate(progress)), TIMINGS, outage_ended)
