"""What the nodes' own metrics say, where those are public: their version, and the load's cost."""

import time
from dataclasses import dataclass

from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from tilerace_client.download import download
from tilerace_client.load.report import ServerCost

_NAMES = ("process_cpu_seconds_total", "tilerace_moves_total", "process_resident_memory_bytes")
_TIMEOUT_S = 2
_LONGEST_VERSION = 40


@dataclass(frozen=True)
class Reading:
    at: float
    cpu_s: float
    moves: float
    memory: float


def versions(urls: tuple[str, ...]) -> list[str] | None:
    builds = _scrape(urls, "tilerace_build_info")
    if not builds:
        return None
    return sorted({build.labels.get("version", "")[:_LONGEST_VERSION] for (build,) in builds})


def read(urls: tuple[str, ...]) -> Reading | None:
    nodes = _scrape(urls, *_NAMES)
    if not nodes:
        return None
    totals = (sum(sample.value for sample in samples) for samples in zip(*nodes, strict=True))
    return Reading(time.monotonic(), *totals)


def cost(first: Reading | None, last: Reading | None) -> ServerCost | None:
    if not first or not last or last.cpu_s < first.cpu_s:
        return None
    cpu_s, moves = last.cpu_s - first.cpu_s, last.moves - first.moves
    return ServerCost(
        cpu_share=round(cpu_s / (last.at - first.at), 3),
        cpu_us_per_move=round(1e6 * cpu_s / moves, 1) if moves > 0 else None,
        memory_mb=round(last.memory / 2**20, 1),
    )


def _scrape(urls: tuple[str, ...], *names: str) -> list[list[Sample]] | None:
    """Those samples from each node, or None unless every node gives them all."""
    nodes = []
    try:
        for url in set(urls):
            text = next(download(f"{url}metrics", _TIMEOUT_S, direct=True), b"").decode()
            families = text_string_to_metric_families(text)
            samples = {sample.name: sample for family in families for sample in family.samples}
            nodes.append([samples[name] for name in names])
    except (OSError, ValueError, KeyError):
        return None
    return nodes
