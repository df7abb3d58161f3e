"""A node's tie to one partition of the store. A partition that is down holds up no other."""

from tilerace_server.config import Timings
from tilerace_server.metrics import Metrics
from tilerace_server.node.batcher import MoveBatcher
from tilerace_server.node.heartbeat import Heartbeat
from tilerace_server.store.contract import Store


class Partition:
    def __init__(self, store: Store, timings: Timings, metrics: Metrics) -> None:
        self.store = store
        self.heartbeat = Heartbeat(store, timings)
        self.batcher = MoveBatcher(store, timings, metrics)
