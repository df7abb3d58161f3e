"""The commands that need no server."""

import os
import secrets
import sys
from typing import Annotated

import typer
from msgspec.json import schema_components

import tilerace
from tilerace import messages
from tilerace.notation import MAX_BOARD_TEXT
from tilerace.scramble import read_blank, read_shuffle
from tilerace.text import decode
from tilerace_commands.output import as_json, complain


def scramble(
    size: Annotated[str, typer.Option(help="Columns and rows, each 2 to 10.")] = "4x4",
    seed: Annotated[str | None, typer.Option(help="The same seed gives the same board.")] = None,
    blank: Annotated[str, typer.Option(help="Where it starts: anywhere or corner.")] = "anywhere",
    shuffle: Annotated[str, typer.Option(help="How far from solved: easy, medium, full.")] = "full",
) -> None:
    """Print a solvable board."""
    seed = secrets.token_hex(16) if seed is None else seed
    print(tilerace.scramble(size, seed, read_blank(blank), read_shuffle(shuffle)))


def solve(
    board: Annotated[list[str], typer.Argument(help="Like '1 2 3/4 5 6/7 0 8', or - for stdin.")],
    size: Annotated[str | None, typer.Option(help="The size of a flat list, like 4x3.")] = None,
) -> None:
    """Print a solution. Exit with 1 if there is none."""
    # A character takes at most four bytes, so what is cut off here is too long anyway.
    text = decode(sys.stdin.buffer.read(8 * MAX_BOARD_TEXT)) if board == ["-"] else " ".join(board)
    flat_size = tilerace.read_size(size) if size else None
    try:
        start = tilerace.read_board(text, flat_size)
    except tilerace.InputError:
        if os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises if the text is too long)
            raise tilerace.InputError(f"{text} is a file. Use: tilerace solve - < FILE") from None
        raise
    try:
        print(tilerace.solve(start))
    except tilerace.InputError as error:
        complain(str(error))
        raise typer.Exit(1) from None


def schema() -> None:
    """Print the JSON Schema of the socket's messages, in both directions."""
    (sent_by_client,), client_objects = schema_components([messages.ClientMessage])
    (sent_by_server,), server_objects = schema_components([messages.ServerMessage])
    for name, definition in server_objects.items():
        config = getattr(messages, name).__struct_config__
        if not config.omit_defaults and not config.array_like:
            definition["required"] = list(definition["properties"])  # even those with a default
    server_objects["Error"]["title"] = "Refusal"  # a generated type must not hide a language's own
    whole = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Message",
        "description": f"A message of Tilerace's protocol, version {messages.PROTOCOL}.",
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": {
            "ClientMessage": {"anyOf": sent_by_client["anyOf"]},
            "ServerMessage": {"anyOf": sent_by_server["anyOf"]},
            **client_objects,
            **server_objects,
        },
    }
    print(as_json(whole, indent=2))
