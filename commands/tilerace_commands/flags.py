"""Kinds of flag that several commands have."""

import math
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from tilerace_server.config import flag_for


def variable_for(name: str) -> str:
    return f"TILERACE_{name.upper()}"


def flag(name: str, help: str, panel: str = "Options", also: str = "", **bounds: Any) -> Any:
    """One that is an environment variable too. `also` is another, which counts if that is unset."""
    envvar = [variable_for(name), also] if also else variable_for(name)
    return typer.Option(flag_for(name), help=help, envvar=envvar, rich_help_panel=panel, **bounds)


def _finite(value: float | None) -> float | None:
    if value is not None and not math.isfinite(value):
        raise typer.BadParameter(f"{value} is not a number.")
    return value


amount = partial(typer.Option, min=0, callback=_finite)

RedisUrl = Annotated[
    str | None, flag("redis", "A redis://, redis+cluster://, redis+sentinel:// or unix:// URL.")
]
DataDir = Annotated[
    Path | None, flag("data_dir", "The store's folder (on Linux, ~/.local/share/tilerace).")
]
