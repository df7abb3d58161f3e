"""Runs `tilerace` for `local_server`, and ends with the process that started it, even a killed one.

That process holds the other end of standard input, and writes nothing to it.
"""

import os
import signal
import sys
from threading import Thread

from tilerace_commands import main


def _end_with_the_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    Thread(target=_end_with_the_parent, daemon=True).start()
    main()
