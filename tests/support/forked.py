"""Runs a Python script in a process of its own, without the half second that imports would take.

The process is forked from one that has imported the product and has done nothing else.
"""

import gc
import multiprocessing
import os
import runpy
import sys
from subprocess import TimeoutExpired

from harness.processes import ServerProcess

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "pytest",  # multiprocessing imports the main script in each child
        "pydantic.main",  # typer imports it when it reads its first argument
        "pydantic.type_adapter",
        "uvloop",
        "tilerace_commands",
        "tilerace_client.download",
        "tilerace_load.runner",
        "tilerace_server.serve",
        "tilerace_server.store.redis.connect",
    ]
)


class Forked:
    """Stands in for `subprocess.Popen`. The standard streams are the paths of files."""

    def __init__(self, command, stdout, stderr, stdin=os.devnull, env=None):
        variables = dict(os.environ if env is None else env)
        self.args = list(map(str, command))
        self._process = _FORKS.Process(
            target=_run_script,
            args=(self.args, variables, stdin, stdout, stderr),
            daemon=True,  # or pytest would wait for ever for one that a failed test left running
        )
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout):
        self._process.join(timeout)
        if self.poll() is None:
            raise TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self._process.kill()


class ForkedServer(ServerProcess):
    def spawn(self):
        self.log.touch()
        return Forked(self.command, self.log, self.log, **self.options)


def _run_script(args, variables, stdin, stdout, stderr):
    gc.freeze()  # or the first collection would visit, and so copy, all that was imported
    multiprocessing.current_process().daemon = False  # so that it may start workers
    os.environ.clear()
    os.environ.update(variables)
    os.dup2(os.open(stdin, os.O_RDONLY), sys.stdin.fileno())
    for path, stream in ((stdout, sys.stdout), (stderr, sys.stderr)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream.fileno())
    sys.argv = args
    runpy.run_path(args[0], run_name="__main__")
