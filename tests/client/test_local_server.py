import asyncio
import re
import subprocess
import sys

import psutil
import pytest

from harness.processes import ROOT
from harness.waiting import eventually
from tilerace_client import Closed, local, local_server


def servers():
    children = psutil.Process().children()
    alive = [each for each in children if each.status() != psutil.STATUS_ZOMBIE]
    return [each for each in alive if "tilerace_commands.child" in each.cmdline()]


def test_the_test_in_the_docs_passes_with_no_path_and_a_real_server_s_variables(tmp_path):
    source = re.findall(r"```python\n(.*?)```", (ROOT / "docs/clients.md").read_text(), re.S)[1]
    (tmp_path / "test_bot.py").write_text(source)
    (tmp_path / "uvicorn.py").write_text("raise SystemExit('not the real one')")
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pytest", "--import-mode=importlib", "test_bot.py"],
        cwd=tmp_path,
        env={"PATH": "", "TILERACE_REDIS": "unix:///nowhere", "SITE_PASSWORD": "open sesame"},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert "1 passed" in done.stdout, done.stdout + done.stderr


async def test_the_server_ends_with_a_block_that_fails():
    with pytest.raises(ZeroDivisionError):
        async with local_server():
            (server,) = servers()
            raise ZeroDivisionError
    assert not server.is_running()


@pytest.mark.parametrize("started", [False, True])
async def test_the_server_ends_with_a_block_that_is_cancelled_again_and_again(started):
    async def block():
        async with local_server():
            inside.set()
            await asyncio.Event().wait()

    inside, task = asyncio.Event(), asyncio.create_task(block())
    await eventually(inside.is_set if started else servers)
    (server,) = servers()
    for _ in range(3):
        task.cancel()
        await asyncio.sleep(0)
    await asyncio.wait([task])
    assert (task.cancelled(), server.is_running()) == (True, False)


async def test_the_server_ends_with_a_script_that_is_killed():
    script = """if True:
        import asyncio, sys, tilerace_client
        async def main():
            async with tilerace_client.local_server():
                print("tilerace_server" in sys.modules, flush=True)
                await asyncio.sleep(60)
        asyncio.run(main())
    """
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", script, **pipes)
    imports_the_server = await process.stdout.readline()
    process.kill()
    # The server shares the script's standard error, which closes only when both have ended.
    async with asyncio.timeout(30):
        await process.communicate()
    assert imports_the_server == b"False\n"


async def test_a_server_that_cannot_start_is_an_error(monkeypatch, capfd):
    monkeypatch.setattr(local, "_FLAGS", ["--no-such-flag"])
    with pytest.raises(Closed, match="did not start"):
        async with local_server():
            pytest.fail("it started")
    assert "--no-such-flag" in capfd.readouterr().err
