"""`tilerace serve`, with leases and time-outs of a second or two."""

import functools
import os
import sys

from tilerace_commands import main, serve

if __name__ == "__main__":  # the node's worker processes import this file too
    serve.Timings = functools.partial(
        serve.Timings,
        tick=int(os.environ.get("QUICK_NODE_TICK", 30)),
        heartbeat=200,
        check=200,
        calendar_shift=int(os.environ.get("QUICK_NODE_CALENDAR_SHIFT", 0)),
        lease=2000,
        places_held=int(os.environ.get("QUICK_NODE_PLACES_HELD", serve.Timings.places_held)),
        store_timeout=1000,
        stranded=int(os.environ.get("QUICK_NODE_STRANDED", 20_000)),
    )
    sys.argv.insert(1, "serve")
    main()
