import os
import shutil
import subprocess
import sys

import pytest

from harness.processes import ROOT, ServerProcess
from tests.support.wire import SOLUTION, Site


def install_from_git(folder):
    """The test of the image's commands installs a wheel built from a plain folder."""
    source, target = folder / "source", folder / "installed"
    listed = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "-z"]
    for name in subprocess.check_output(listed, cwd=ROOT, text=True).split("\0")[:-1]:
        if (ROOT / name).exists():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    who = [
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.org",
        "-c",
        "commit.gpgsign=false",
    ]
    for command in (["init"], ["add", "."], [*who, "commit", "--message", "test"]):
        subprocess.run(["git", *command], cwd=source, check=True)
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", target]
    subprocess.run([*pip, f"git+{source.as_uri()}"], check=True)
    shutil.rmtree(source)
    return target


@pytest.mark.full
async def test_installed_from_a_git_url_it_runs_a_race_page_included(tmp_path):
    target = install_from_git(tmp_path)
    with (target / "tilerace_server/web/index.html").open("a") as page:
        page.write("<!-- installed -->")
    command, environment = (
        [target / "bin/tilerace", "serve"],
        {**os.environ, "PYTHONPATH": str(target)},
    )
    with ServerProcess(
        tmp_path, "--data-dir", "data", command=command, env=environment, cwd=tmp_path
    ) as server:
        async with Site(server.url) as site:
            assert (await site.get("")).body.endswith(b"<!-- installed -->")
            (host,) = await site.race(1)
            await host.move(SOLUTION)
            await host.sees(phase="finished")
