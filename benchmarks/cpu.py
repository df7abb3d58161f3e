"""The CPU time that processes have used so far, in seconds, by Linux's scheduler."""

from collections.abc import Iterable
from pathlib import Path


def all_threads_s(pids: Iterable[int]) -> float:
    return _total_s(thread for pid in pids for thread in Path(f"/proc/{pid}/task").iterdir())


def with_children_s(pids: list[int]) -> float:
    lists = (path for pid in pids for path in Path(f"/proc/{pid}/task").glob("*/children"))
    return all_threads_s([*pids, *(int(pid) for each in lists for pid in each.read_text().split())])


def main_threads_s(pids: Iterable[int]) -> float:
    """Only a server's main thread can keep its clients waiting."""
    return _total_s(Path(f"/proc/{pid}") for pid in pids)


def _total_s(threads: Iterable[Path]) -> float:
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9
