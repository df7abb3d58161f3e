"""Workers on a Dask cluster: one task on each of its workers, which talks through two queues."""

import logging
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import metadata
from time import monotonic, sleep

from distributed import Client, Future, Queue

from tilerace import InputError
from tilerace_load.bundle import Bundle, pack, unpacked
from tilerace_load.plan import Plan
from tilerace_load.worker import SILENCE_S, Lost, WorkerMessage, work

_CONNECT_S = 5
_CHECK_WORKERS_S = 1.0
_NO_SCHEDULER = (OSError, RuntimeError)  # the second, once Dask's client has given it up


@contextmanager
def connect(address: str) -> Iterator[Client]:
    # The report words what goes wrong with the cluster. Dask would add pages of tracebacks.
    for name in ("distributed", "distributed.client"):  # it gives each a level of its own
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_S)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}.") from None
    with client:
        ours = metadata.version("tilerace")
        if not client.nthreads():
            raise InputError(f"The Dask cluster has no workers. Start one: dask worker {address}")
        for worker, theirs in client.run(metadata.version, "tilerace", on_error="return").items():
            if theirs != ours:
                raise InputError(f"The Dask worker {worker} needs Tilerace {ours} installed.")
        yield client


class DaskWorkers:
    def __init__(self, client: Client, plan: Plan) -> None:
        bundle = pack(plan.script) if plan.script else {}
        self._client = client
        self._workers = workers = sorted(client.nthreads())[: plan.processes]
        self._messages = Queue(client=client)
        self._answers = [Queue(client=client) for _ in workers]
        self._check_workers_at = 0.0
        # Each is tied to its worker, or Dask would start a lost one again on another.
        self._tasks: list[Future[None]] = [
            client.submit(
                partial(_work, plan, bundle),
                index,
                self._messages.name,
                answers.name,
                workers=[worker],
            )
            for index, (worker, answers) in enumerate(zip(workers, self._answers, strict=True))
        ]

    def name(self, worker: int) -> str:
        return f"Dask's {self._workers[worker]}"

    def hear(self, timeout_s: float) -> Iterator[tuple[int, WorkerMessage]]:
        sleep(timeout_s)
        try:
            yield from map(pickle.loads, self._messages.get(batch=True))
            if monotonic() >= self._check_workers_at:
                self._check_workers_at = monotonic() + _CHECK_WORKERS_S
                yield from self._missing()
        except _NO_SCHEDULER:
            for worker in range(len(self._workers)):
                yield worker, Lost("is out of reach, as is the scheduler")

    def answer(self, worker: int, go_on: bool) -> None:
        with suppress(*_NO_SCHEDULER):  # `hear` will tell
            self._answers[worker].put(go_on)

    def close(self) -> None:
        with suppress(*_NO_SCHEDULER):
            for answers in self._answers:
                answers.put(False)
                answers.close()
            self._messages.close()

    def _missing(self) -> Iterator[tuple[int, Lost]]:
        present = self._client.nthreads()
        for worker, task in enumerate(self._tasks):
            if self._workers[worker] not in present:
                yield worker, Lost("left the cluster")
            elif task.status == "error":
                yield worker, Lost(f"failed with {task.exception()!r}")


def _work(plan: Plan, bundle: Bundle, index: int, messages_name: str, answers_name: str) -> None:
    messages, answers, wanted = Queue(messages_name), Queue(answers_name), True

    def ask(message: WorkerMessage) -> bool:
        nonlocal wanted
        try:
            if wanted:
                messages.put(pickle.dumps((index, message)))
                return bool(answers.get(timeout=SILENCE_S))
        except _NO_SCHEDULER:  # no answer, or no scheduler: the test has gone away
            wanted = False
        return False

    try:
        with unpacked(plan, bundle) as plan_here:
            work(plan_here, index, ask)
    finally:
        messages.close()
        answers.close()
