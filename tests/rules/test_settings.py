from dataclasses import asdict

import pytest

from tests.support.wire import BOARD
from tilerace_server.config import Timings
from tilerace_server.rules import settings
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Connection, LeagueBoards, RoomSettings, RoomState, Seat


def after(*changes):
    seats = tuple(
        Seat(number, "A", False, "hash", Connection("id", "node", 0)) for number in (0, 1)
    )
    room = RoomState("K7QF2M", seats=seats)
    for change in changes:
        room = settings.change(room, change)
    return room.settings


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([{"board": "123\n045\n786"}], RoomSettings("3x3", board=BOARD)),
        ([{"board": "1 2 3 4 0 5", "size": "3×2"}], RoomSettings("3x2", board="1 2 3/4 0 5")),
        ([{"board": BOARD}, {"seed": " x "}], RoomSettings("3x3", seed="x")),
        ([{"seed": "x"}, {"board": BOARD}], RoomSettings("3x3", board=BOARD)),
        ([{"board": BOARD}, {"board": None}], RoomSettings("3x3")),
        ([{"board": BOARD}, {"seed": None}], RoomSettings("3x3", board=BOARD)),
        ([{"board": BOARD, "seed": None}], RoomSettings("3x3", board=BOARD)),
        ([{"board": BOARD}, {"size": "3"}], RoomSettings("3x3", board=BOARD)),
        ([{"board": BOARD}, {"size": "5"}], RoomSettings("5x5")),
        ([{"seed": "x"}, {"size": "5"}], RoomSettings("5x5", seed="x")),
        ([{"shuffle": "easy"}, {"size": "5"}], RoomSettings("5x5", shuffle="easy")),
        ([{"title": " Class 4b "}], RoomSettings(title="Class 4b")),
        ([{"title": "4b", "league": {}}, {"title": None, "league": None}], RoomSettings()),
        ([{"league": {"size": "3"}}], RoomSettings(league=LeagueBoards("3x3", "full"))),
        ([{"max_racers": 2}], RoomSettings(max_racers=2)),
    ],
)
def test_changes(changes, expected):
    assert after(*changes) == expected


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"colour": "red"}, "unknown_setting"),
        ({"size": 4}, "setting_type"),
        ({"size": None}, "setting_type"),
        ({"seed": 7}, "setting_type"),
        ({"size": "11x2"}, "size_range"),
        ({"blank": "middle"}, "blank"),
        ({"shuffle": "hard"}, "shuffle"),
        ({"hints": 1}, "setting_type"),
        ({"title": "x" * 41}, "name_length"),
        ({"league": True}, "setting_type"),
        ({"league": {"rounds": "3"}}, "setting_type"),
        ({"league": {"size": "11"}}, "size_range"),
        ({"seed": ""}, "seed_length"),
        ({"seed": "x", "board": BOARD}, "seed_and_board"),
        ({"board": BOARD, "size": "4"}, "size_conflict"),
        ({"board": "5 6 8/7 1 3/4 2 0"}, "unsolvable"),
        ({"board": "1 2/3 0"}, "solved"),
        ({"countdown_s": 31}, "setting_range"),
        ({"countdown_s": True}, "setting_range"),
        ({"countdown_s": "3"}, "setting_range"),
        ({"time_limit_s": 4}, "setting_range"),
        ({"max_racers": 101}, "setting_range"),
        ({"max_racers": 1}, "below_seated"),
        ({"rounds": 1}, "setting_range"),
        ({"rounds": 26}, "setting_range"),
        ({"finish_window_s": 4}, "setting_range"),
        ({"time_limit_s": None}, "setting_range"),
        ({"challenge": "gone"}, "no_such_record"),
        ({"challenge": "id", "seed": "x"}, "seed_and_board"),
    ],
)
def test_refusals(change, reason):
    with pytest.raises(Refusal) as refusal:
        after(change)
    assert (refusal.value.code, refusal.value.fields["reason"]) == ("bad_settings", reason)


def test_default_durations_are_those_that_the_protocol_promises():
    timings = asdict(Timings())
    promised = {
        "second": 1000,
        "tick": 100,
        "host_away": 15_000,
        "racers_away": 60_000,
        "seat_away": 900_000,
        "room_kept": 86_400_000,
        "record_kept": 365 * 86_400_000,
        "bot_record_kept": 3_600_000,
        "entry": 60_000,
    }
    assert promised.items() <= timings.items()
    assert timings["silence"] + timings["sweep"] <= 45_000
    assert timings["lease"] + timings["heartbeat"] <= 45_000
