"""Changes to a room's settings."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from tilerace import InputError, read_board, read_size
from tilerace.board import require_solvable
from tilerace.errors import quoted
from tilerace.scramble import read_blank, read_shuffle
from tilerace.text import read_name, read_seed
from tilerace_server.rules.records import Head, challenge_of
from tilerace_server.rules.refusal import refusing
from tilerace_server.rules.state import LeagueBoards, MatchState, RoomSettings, RoomState

NAMES = (*RoomSettings.__struct_fields__, "rounds")

_RANGES = {
    "countdown_s": (0, 30),
    "time_limit_s": (5, 3600),
    "max_racers": (1, 100),
    "finish_window_s": (5, 3600),
    "rounds": (2, 25),
}
_SWITCHES = ("locked", "wait_for_bots", "even", "hints")
_CHOICES = ("seed", "board", "challenge")  # each picks the next board, and so drops the others
_CLEARABLE = (*_CHOICES, "finish_window_s", "rounds", "title", "league")
_LONGEST_TITLE = 40


def change(
    room: RoomState, changes: Mapping[str, Any], challenged: Head | None = None
) -> RoomState:
    """`challenged` is the record that the `challenge` setting names, if the store has it."""
    with refusing("bad_settings"):
        for name, value in changes.items():
            _check_kind(name, value)
        named = {name: value for name, value in changes.items() if name != "rounds"}
        settings = _merged(room.settings, named, challenged)
        seated = len(room.seated)
        if settings.max_racers < seated:
            message = f"`max_racers` cannot be below the {seated} who are seated."
            raise InputError(message, "below_seated", seated=seated)
    if "rounds" in changes:
        room = replace(room, match=MatchState(changes["rounds"]) if changes["rounds"] else None)
    if settings.locked != room.settings.locked:
        room = replace(room, locked_by=room.host if settings.locked else None)
    if settings.league != room.settings.league:
        room = replace(room, league_changes=room.league_changes + 1)
    challenge_gone = room.challenge_gone and not settings.chosen
    return replace(room, settings=settings, challenge_gone=challenge_gone)


def _check_kind(name: str, value: object) -> None:
    if name not in NAMES:
        message = f"{quoted(name)} is not a setting. The settings are {', '.join(NAMES)}."
        raise InputError(message, "unknown_setting", setting=name[:24])
    if value is None and name in _CLEARABLE:
        return
    if name in _RANGES:
        low, high = _RANGES[name]
        if type(value) is not int or not low <= value <= high:
            message = f"`{name}` must be a whole number from {low} to {high}."
            raise InputError(message, "setting_range", setting=name, min=low, max=high)
    elif name in _SWITCHES:
        if not isinstance(value, bool):
            raise InputError(f"`{name}` must be true or false.", "setting_type", setting=name)
    elif name == "league":
        fields = LeagueBoards.__struct_fields__
        if not isinstance(value, dict) or any(
            k not in fields or not isinstance(v, str) for k, v in value.items()
        ):
            message = "`league` must be null, or an object whose `size` and `shuffle` are text."
            raise InputError(message, "setting_type", setting=name)
    elif not isinstance(value, str):
        raise InputError(f"`{name}` must be text.", "setting_type", setting=name)


def _merged(old: RoomSettings, changes: dict[str, Any], challenged: Head | None) -> RoomSettings:
    seed, text, challenge = choices = [changes.get(name) for name in _CHOICES]
    if len(choices) - choices.count(None) > 1:
        raise InputError("Choose only one of a seed, a board and a challenge.", "seed_and_board")
    if "blank" in changes:
        read_blank(changes["blank"])
    if "shuffle" in changes:
        read_shuffle(changes["shuffle"])
    if changes.get("title") is not None:
        changes["title"] = read_name(changes["title"], _LONGEST_TITLE)
    if changes.get("league") is not None:
        asked = LeagueBoards(**changes["league"])
        changes["league"] = LeagueBoards(str(read_size(asked.size)), read_shuffle(asked.shuffle))
    size = read_size(changes["size"]) if "size" in changes else None
    if size:
        changes["size"] = str(size)
    # A challenge is nothing without its board, nor its board without the challenge.
    drops_challenge = old.challenge and ("board" in changes or "challenge" in changes)
    if drops_challenge or changes.get("size", old.size) != old.size:
        changes.update(board=None, challenge=None)
    if seed is not None:
        changes.update(seed=read_seed(seed), board=None, challenge=None)
    if challenge is not None:
        if not challenged:
            raise InputError("There is no such race. It may have expired.", "no_such_record")
        changes["challenge"], text = challenge_of(challenged), challenged.race.board
    if text is not None:
        board = read_board(text, size)
        require_solvable(board)
        if board.solved:
            raise InputError("This board is already solved.", "solved")
        changes.update(board=str(board), size=str(board.size), seed=None)
    return replace(old, **changes)
