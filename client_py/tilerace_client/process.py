"""A process that holds many sockets: its loop, its signals and its limit on files."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

_T = TypeVar("_T")


def run(main: Coroutine[Any, Any, _T]) -> _T:
    """Like `asyncio.run`, on uvloop where that is installed."""
    # Moves make many small objects and no cycles, so frequent collections find nothing.
    gc.freeze()
    gc.set_threshold(20_000)
    try:
        import uvloop
    except ImportError:
        return asyncio.run(main)
    return uvloop.run(main)


def on_stop(action: Callable[[], object]) -> None:
    """Runs on Ctrl-C, SIGTERM or a closed terminal. On Windows, Ctrl-C cancels the task instead."""
    if sys.platform != "win32":
        hang_up = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]
        for number in (signal.SIGINT, signal.SIGTERM, *hang_up):
            asyncio.get_running_loop().add_signal_handler(number, action)


def allow_files(wanted: int) -> int:
    """Raises the limit on open files as far toward `wanted` as it may go. Gives the new limit."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    with suppress(ValueError, OSError):
        most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
