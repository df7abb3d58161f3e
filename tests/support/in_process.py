"""The `tilerace` command without a process of its own, which would cost half a second."""

import io
import os
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from tilerace_commands import main


def tilerace(*args, stdin=b""):
    """Runs a command to its end, and gives its exit code, output and errors."""
    argv, typed = ["tilerace", *map(str, args)], io.TextIOWrapper(io.BytesIO(stdin))
    with (
        patch.multiple(sys, argv=argv, stdin=typed),
        patch.dict(os.environ),
        redirect_stdout(io.StringIO()) as output,
        redirect_stderr(io.StringIO()) as errors,
        pytest.raises(SystemExit) as ending,
    ):
        main()
    return ending.value.code or 0, output.getvalue(), errors.getvalue()
