"""The `tilerace` command."""

import io
import sys
from contextlib import suppress
from importlib import metadata
from typing import Annotated, NoReturn

import typer

from tilerace import InputError
from tilerace_commands import backup, bot, listing, load, puzzle, serve, storage, verify
from tilerace_commands.output import complain

app = typer.Typer(
    help="Race friends at the sliding number puzzle.",
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
)
for command in (
    serve.serve,
    listing.status,
    listing.rooms,
    listing.records,
    storage.close,
    storage.forget,
    backup.backup,
    backup.restore,
    puzzle.scramble,
    puzzle.solve,
    verify.verify,
    puzzle.schema,
    bot.bot,
    load.load,
):
    # A board may start with a dash, as in "-1 1/3 2", and is then no option.
    app.command(context_settings={"ignore_unknown_options": command is puzzle.solve})(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"tilerace {metadata.version('tilerace')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Declares the options that come before any command."""


def main() -> NoReturn:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name may be one that the console cannot show. Each line goes out at once, so that a
        # closed pipe or a full disk is met within the command, and not as Python exits.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    serve.adapt_environment()
    try:
        sys.exit(app(sys.argv[1:] or ["--help"], prog_name="tilerace", standalone_mode=False))
    except InputError as error:
        problem = str(error)
    except typer.TyperException as error:
        problem = error.format_message()
    except OSError as error:
        problem = str(error)
        with suppress(OSError):
            sys.stdout.close()  # or Python would try again to write what is left
    except (typer.Abort, KeyboardInterrupt):
        sys.exit(130)
    complain(problem)
    sys.exit(2)
