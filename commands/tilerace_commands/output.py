"""What the commands print for programs, and what they say when something is wrong."""

import json
import sys

import msgspec

from tilerace.errors import printable


def complain(problem: str) -> None:
    print(f"tilerace: {printable(problem)}", file=sys.stderr, flush=True)


def as_json(value: object, indent: int | None = None) -> str:
    """It is all ASCII, so it stays JSON in any console's encoding, and no terminal obeys it."""
    return json.dumps(msgspec.to_builtins(value), indent=indent)
