"""The `verify` command."""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from tilerace import InputError
from tilerace.errors import printable, quoted
from tilerace.links import read_link
from tilerace.proof import faults, figures, read_record
from tilerace.standings import placings
from tilerace_client.address import find_server, redacted

_TIMEOUT_S = 30
_CHUNK_BYTES = 1 << 20
_MOST_FAULTS = 50
_REMARKS = {"gave_up": ", gave up", "out_of_time": ", out of time"}


def verify(
    source: Annotated[
        str, typer.Argument(metavar="FILE", help="A record's file, a replay link, or - for stdin.")
    ],
) -> None:
    """Replay a race's record. Exit with 1 if it does not hold."""
    record = read_record(_read(source))
    found = list(islice(faults(record), _MOST_FAULTS))
    if found:
        print("The record does not hold.", *map(printable, found), sep="\n")
        raise typer.Exit(1)
    origin = "a chosen board" if record.seed is None else f"from seed {record.seed!r}"
    if record.seed is not None and record.shuffle != "full":
        origin += f", {record.shuffle} shuffle"
    print(printable(f"The record holds: {record.size}, {origin}."))
    for place, label, ghost, result in placings(list(figures(record)), record.ghosts):
        time = "DNF" if result.time_ms is None else f"{result.time_ms / 1000:.3f} s"
        remark = ", with help" if result.helped else _REMARKS.get(result.dnf_reason or "", "")
        if result.dnf_reason == "out_of_time" and record.end_reason == "host" and not ghost:
            remark = ", still racing when the host ended the race"
        if result.wait_ms:
            remark += f", waited {result.wait_ms / 1000:.3f} s"
            if result.time_ms is not None:
                remark += f", own time {(result.time_ms - result.wait_ms) / 1000:.3f} s"
        steps = f"{result.steps:>6} {'step ' if result.steps == 1 else 'steps'}"
        print(f"{place or '-':>3} {time:>10} {steps}  {printable(label)}{remark}")


def _read(source: str) -> Iterator[bytes]:
    try:
        if "://" in source:
            from tilerace_client.download import download  # httpx is slow to load

            yield from download(_record_url(source), _TIMEOUT_S)
        else:
            with sys.stdin.buffer if source == "-" else Path(source).open("rb") as file:
                yield from iter(partial(file.read, _CHUNK_BYTES), b"")
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {redacted(source)}: {cause}.") from None


def _record_url(text: str) -> str:
    page, link = find_server(text), read_link(text)
    record = link.replay or link.challenge
    if not page or not record:
        shown = quoted(redacted(text))
        raise InputError(f"{shown} names no race. A replay link ends like ?replay=….")
    return f"{page}api/races/{record}"
