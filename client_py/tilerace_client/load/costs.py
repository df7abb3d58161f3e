"""What the load costs the server, by the nodes' own metrics where those are public."""

import time
from dataclasses import dataclass
from http.client import HTTPException

from prometheus_client.parser import text_string_to_metric_families

from tilerace_client.download import download
from tilerace_client.load.report import ServerCost

_NAMES = ("process_cpu_seconds_total", "tilerace_moves_total", "process_resident_memory_bytes")
_TIMEOUT_S = 2
_MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class Reading:
    at: float
    cpu_s: float
    moves: float
    memory: float


def read(urls: tuple[str, ...]) -> Reading | None:
    totals = dict.fromkeys(_NAMES, 0.0)
    try:
        for url in set(urls):
            text = download(f"{url}metrics", _MOST_BYTES, _TIMEOUT_S, direct=True).decode()
            families = text_string_to_metric_families(text)
            values = {sample.name: sample.value for f in families for sample in f.samples}
            totals = {name: total + values[name] for name, total in totals.items()}
    except (OSError, HTTPException, ValueError, KeyError):
        return None
    return Reading(time.monotonic(), *totals.values())


def between(first: Reading | None, last: Reading | None) -> ServerCost | None:
    if not first or not last or last.cpu_s < first.cpu_s:
        return None
    cpu_s, moves = last.cpu_s - first.cpu_s, last.moves - first.moves
    return ServerCost(
        cpu_share=round(cpu_s / (last.at - first.at), 3),
        cpu_us_per_move=round(1e6 * cpu_s / moves, 1) if moves > 0 else None,
        memory_mb=round(last.memory / 2**20, 1),
    )
