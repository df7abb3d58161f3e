"""Changes to a room's settings."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from tilerace import InputError, read_board, read_size
from tilerace.board import require_solvable
from tilerace.errors import quoted
from tilerace.scramble import read_blank
from tilerace.text import read_seed
from tilerace_server.rules.refusal import refusing
from tilerace_server.rules.state import Room, Settings

_RANGES = {"countdown_s": (0, 30), "time_limit_s": (5, 3600), "max_racers": (1, 100)}
_CLEARABLE = ("seed", "board")


def change(room: Room, changes: Mapping[str, Any]) -> Room:
    with refusing("bad_settings"):
        for name, value in changes.items():
            _check_kind(name, value)
        settings = _merged(room.settings, dict(changes))
        seated = len(room.seated)
        if settings.max_racers < seated:
            message = f"`max_racers` cannot be below the {seated} who are seated."
            raise InputError(message, "below_seated", seated=seated)
    return replace(room, settings=settings)


def _check_kind(name: str, value: object) -> None:
    if name not in Settings.__struct_fields__:
        known = ", ".join(Settings.__struct_fields__)
        message = f"{quoted(name)} is not a setting. The settings are {known}."
        raise InputError(message, "unknown_setting", setting=name[:24])
    if name in _RANGES:
        low, high = _RANGES[name]
        if type(value) is not int or not low <= value <= high:
            message = f"`{name}` must be a whole number from {low} to {high}."
            raise InputError(message, "setting_range", setting=name, min=low, max=high)
    elif not isinstance(value, str) and not (value is None and name in _CLEARABLE):
        raise InputError(f"`{name}` must be text.", "setting_type", setting=name)


def _merged(old: Settings, changes: dict[str, Any]) -> Settings:
    seed, text = changes.get("seed"), changes.get("board")
    if seed is not None and text is not None:
        raise InputError("Choose a seed or a board, not both.", "seed_and_board")
    if "blank" in changes:
        read_blank(changes["blank"])
    size = read_size(changes["size"]) if "size" in changes else None
    if size:
        changes["size"] = str(size)
        if changes["size"] != old.size:
            changes["board"] = None
    if seed is not None:
        changes.update(seed=read_seed(seed), board=None)
    if text is not None:
        board = read_board(text, size)
        require_solvable(board)
        if board.solved:
            raise InputError("This board is already solved.", "solved")
        changes.update(board=str(board), size=str(board.size), seed=None)
    return replace(old, **changes)
