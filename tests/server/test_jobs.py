import asyncio
import os
import signal
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from harness.processes import ServerProcess
from harness.waiting import eventually
from tests.support.storage import request, solo_race
from tests.support.wire import Site
from tilerace_server.jobs import Busy, Jobs, Pacer, compute


class Work:
    """Ends when it is told to, and notes what happens to it."""

    def __init__(self):
        self.events, self.may_end = [], asyncio.Event()

    async def __call__(self):
        self.events.append("began")
        try:
            await self.may_end.wait()
        except asyncio.CancelledError:
            self.events.append("dropped")
            raise
        return "result"


async def ask(jobs, key, work):
    task = asyncio.create_task(jobs.run(key, work))
    await eventually(lambda: work.events)
    return task


async def test_callers_share_a_job_which_goes_on_while_any_of_them_waits():
    jobs, work = Jobs(1), Work()
    first, *others = [await ask(jobs, "key", work) for _ in range(3)]
    await asyncio.sleep(0)
    first.cancel()
    await asyncio.wait([first])
    work.may_end.set()
    assert (await asyncio.gather(*others), work.events) == (["result"] * 2, ["began"])


async def test_a_job_past_the_bound_is_refused_until_one_that_nobody_waits_for_is_dropped():
    jobs, work, other = Jobs(1), Work(), Work()
    other.may_end.set()
    caller = await ask(jobs, "key", work)
    with pytest.raises(Busy):
        await jobs.run("other", other)
    caller.cancel()
    await eventually(lambda: work.events == ["began", "dropped"])
    assert await jobs.run("other", other) == "result"


async def test_a_pacer_runs_a_few_pieces_at_once_and_the_rest_later_in_order():
    pacer, done = Pacer(at_once=2), []
    for piece in range(7):
        pacer.call(partial(done.append, piece))
    assert done == [0, 1]
    await pacer.wait()
    assert done == list(range(7))


async def test_a_quick_call_does_not_wait_for_a_slow_one_and_a_dropped_one_is_never_made(tmp_path):
    slow_worker = await compute(os.getpid, slow=True)
    os.kill(slow_worker, signal.SIGSTOP)
    try:
        held, dropped = (
            asyncio.create_task(compute(os.mkdir, tmp_path / name, slow=True))
            for name in ("held", "dropped")
        )
        assert await compute(os.getpid) not in (os.getpid(), slow_worker)
        dropped.cancel()
    finally:
        os.kill(slow_worker, signal.SIGCONT)
    await held
    await compute(os.getpid, slow=True)
    assert [path.name for path in tmp_path.iterdir()] == ["held"]


async def test_a_worker_that_is_killed_while_idle_fails_no_call():
    for slow in (False, True):
        killed = await compute(os.getpid, slow=slow)
        os.kill(killed, signal.SIGKILL)
        assert await compute(os.getpid, slow=slow) != killed


async def test_a_call_that_kills_every_worker_fails_alone():
    with pytest.raises(BrokenProcessPool):
        await compute(os._exit, 1)
    assert await compute(abs, -1) == 1


def command_of(pid):
    """It is empty for a process that has ended."""
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/cmdline").read_text()
    return ""


def workers_of(pid):
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [int(child) for child in children if "spawn_main" in command_of(child)]


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="Needs Linux")
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
async def test_a_node_does_not_wait_for_its_worker_s_call_and_the_worker_ends_too(tmp_path, how):
    with ServerProcess(tmp_path, "--memory") as server:
        async with Site(server.url) as site:
            _, writer = await request(site, f"api/races/{(await solo_race(site))['record']}/par")
            (worker,) = await eventually(lambda: workers_of(server.process.pid))
            if how == signal.SIGTERM:
                os.kill(worker, signal.SIGSTOP)  # so that its call would never end
            assert await asyncio.to_thread(server.stop, how) in (0, -signal.SIGKILL)
            await eventually(lambda: not command_of(worker))
            writer.close()
    assert how == signal.SIGKILL or "Traceback" not in server.output
