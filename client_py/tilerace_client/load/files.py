"""The files that a load test reads and writes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tilerace import InputError

STANDARD_OUTPUT = Path("-")


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """Any refusal of what is in the file names the file."""
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"Cannot read {path}. {error}") from None


def require_apart(reports: dict[str, Path | None], inputs: dict[str, Path | None]) -> None:
    """Refuses a report that would overwrite another of the test's files. Each is by its flag."""
    for flag, path in reports.items():
        for other_flag, other in (inputs | reports).items():
            if path and other and flag != other_flag and _same_file(path, other):
                raise InputError(f"{flag} and {other_flag} cannot both be {path}. Give two files.")


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:  # one is not there yet
        return os.path.realpath(first) == os.path.realpath(second)


def require_writable(path: Path) -> None:
    """For before the test, so that none is run for nothing. It leaves no empty file behind."""
    if path == STANDARD_OUTPUT:
        return
    try:
        existed = path.exists()
        path.open("a").close()
        if not existed:
            path.resolve().unlink()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def write(path: Path, data: bytes) -> None:
    if path == STANDARD_OUTPUT:
        sys.stdout.buffer.write(data)
        return
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
