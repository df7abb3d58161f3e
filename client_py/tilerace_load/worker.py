"""A worker plays its share of the rooms, in a local process or on a Dask cluster.

A worker speaks, and waits for the answer: whether to go on. It first says `Ready`, or gives the
`InputError` that keeps it from starting. Then it sends `News` a few times a second. So a worker
whose test has gone away stops, and one that falls silent is missed.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic, process_time
from typing import Any

from tilerace import InputError
from tilerace_client import process
from tilerace_client.errors import Closed, Refused
from tilerace_load.plan import Plan, Scenario, causes
from tilerace_load.racer import WorkerState
from tilerace_load.report import Check
from tilerace_load.scenario import LoadTest, built_in
from tilerace_load.totals import News
from tilerace_load.watchdog import watching

SILENCE_S = 30.0  # after which either side gives the other up
_STUCK_S = 25.0  # a worker that is blocked for this long says why, before it is given up

_SPARE_FILES = 100
_FILES_FOR_SCRIPTS = 10_000  # which may open more sockets than the plan counts
_NEWS_S = 0.25
_LOOK_S = 0.05
_DRAIN_S = 5.0  # for the last moves to show, and for clients to leave
_FINISHES_PER_S = 500  # all at once, they would overload the server
_GRACE_S = 30.0  # for scenarios to return. At the server's fastest pace, a 10x10 board takes 22 s.
_REFUSED_FOR_LOAD = ("unavailable", "rate_limited")  # any other refusal is a script's mistake


class Ready:
    pass


@dataclass
class Lost:
    """Stands in for the messages of a worker that is gone."""

    cause: str


WorkerMessage = Ready | InputError | News | Lost
Ask = Callable[[WorkerMessage], bool]


class TooFewFiles(InputError):
    """This machine cannot open the sockets that the plan needs."""


def work(plan: Plan, index: int, ask: Ask) -> None:
    """`ask` sends a message, and waits for the answer: whether to go on."""
    try:
        _require_files(plan)
        scenario = plan.script.scenario() if plan.script else built_in
    except InputError as error:
        ask(error)
        return
    if ask(Ready()):
        process.run(play(plan, index, scenario, ask))


async def play(plan: Plan, index: int, scenario: Scenario, ask: Ask) -> None:
    worker = WorkerState(plan)
    playing = asyncio.create_task(_play_rooms(worker, index, scenario))
    cpu_s, news = process_time(), worker.news

    def blocked(culprit: str, seconds: float) -> None:
        worker.blocked_by = worker.blocked_by or culprit
        if seconds > _STUCK_S:
            ask(Lost(f"was blocked for {_STUCK_S:g} s by {culprit}"))

    with _telling_stray_errors(worker), watching(plan.script, blocked):
        while not news.last:
            await asyncio.wait([playing], timeout=_NEWS_S - (monotonic() - worker.began) % _NEWS_S)
            news, worker.news = worker.news, News(monotonic() - worker.began)
            news.until_s, news.last = worker.news.from_s, playing.done()
            news.ends_s = worker.ends - worker.began
            news.blocked_by = worker.blocked_by
            news.cpu_s, cpu_s = process_time() - cpu_s, process_time()
            if news.last:
                playing.result()
            if not await asyncio.to_thread(ask, news):
                worker.stop()


async def _play_rooms(worker: WorkerState, index: int, scenario: Scenario) -> None:
    plan = worker.plan
    numbers = range(index, plan.rooms, plan.processes)
    rooms = [worker.spawn(_play_room(worker, number, scenario)) for number in numbers]
    returned = asyncio.gather(*rooms, return_exceptions=True)

    async def ends_within(seconds: float) -> bool:
        either: list[asyncio.Future[Any]] = [returned, worker.stopped]
        done, _ = await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        return bool(done)

    await ends_within(worker.ends - monotonic())
    # The last measured moves show first, so that the unmeasured rest does not hold them up.
    while not await ends_within(_LOOK_S) and monotonic() < worker.ends + _DRAIN_S:
        if all(racer.settled for racer in worker.racing):
            break
    worker.finishing, unfinished = True, list(worker.racing)
    for racer in unfinished:
        racer.write_off(answers_owed=not worker.stopped.done())
    for racer in unfinished:
        if racer in worker.racing and not worker.stopped.done():
            racer.finish()
            await asyncio.sleep(1 / _FINISHES_PER_S)
    await ends_within(_GRACE_S)
    for room in rooms:
        room.cancel()
    give_up_at = monotonic() + _DRAIN_S
    while worker.tasks and monotonic() < give_up_at:
        await asyncio.wait(worker.tasks, timeout=_LOOK_S)


async def _play_room(worker: WorkerState, number: int, scenario: Scenario) -> None:
    plan = worker.plan
    await asyncio.sleep(worker.began + plan.ramp_s * number / plan.rooms - monotonic())
    test = LoadTest(worker, number)
    try:
        await scenario(test)
    except BaseException as error:
        _tell(worker, error)
    finally:
        test._close()


def _tell(worker: WorkerState, error: BaseException) -> None:
    """Reports what ended a scenario. Nothing is told if the test was stopped already."""
    script, cause = worker.plan.script, causes(error)[-1]
    if isinstance(cause, asyncio.CancelledError) and worker.finishing:
        waiting = script.where(error) if script else "a room"
        worker.cut_short(f"{waiting} was still waiting {_GRACE_S:g} s after the time was up")
    elif isinstance(cause, Closed | Refused):
        told = f"{script.where(error)}: {cause}" if script else str(cause)
        if script and isinstance(cause, Refused) and cause.code not in _REFUSED_FOR_LOAD:
            worker.cut_short(told, Check.NO_SCRIPT_ERROR)
        elif cause in worker.entry_errors:  # the rooms that got in are still worth measuring
            worker.news.counts["rooms_turned_away"] += 1
            worker.news.turned_away = worker.news.turned_away or told
        else:
            worker.cut_short(told)
    else:
        worker.cut_short(script.explain(error) if script else repr(cause), Check.NO_SCRIPT_ERROR)


@contextmanager
def _telling_stray_errors(worker: WorkerState) -> Iterator[None]:
    """An error in a task that a scenario started and never awaited ends the test too."""

    def handle(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if not error:
            loop.default_exception_handler(context)
        elif not isinstance(error, Closed):  # as every task gets whose client has left
            _tell(worker, error)

    loop = asyncio.get_running_loop()
    loop.set_exception_handler(handle)
    try:
        yield
    finally:
        loop.set_exception_handler(None)


def _require_files(plan: Plan) -> None:
    rooms = -(-plan.rooms // plan.processes)
    needed = rooms * (plan.room_size + plan.watchers) + _SPARE_FILES
    if (allowed := process.allow_files(max(needed, _FILES_FOR_SCRIPTS))) < needed:
        raise TooFewFiles(
            f"This test needs {needed} open files in a worker, and the system allows {allowed}. "
            f"Raise the hard limit (as root: ulimit -n {needed}), or use more workers."
        )
