"""`tilerace serve`, with leases and time-outs of a second or two."""

import functools
import os
import sys

from tilerace_server import cli
from tilerace_server.cli import serve

tick = int(os.environ.get("QUICK_NODE_TICK", 30))
stranded = int(os.environ.get("QUICK_NODE_STRANDED", 20_000))
serve.Timings = functools.partial(
    serve.Timings,
    tick=tick,
    pulse=200,
    check=200,
    lease=2000,
    store_timeout=1000,
    stranded=stranded,
)
sys.argv.insert(1, "serve")
cli.main()
