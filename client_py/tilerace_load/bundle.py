"""The files beside a script that it imports, packed for workers on other machines."""

import ast
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tilerace import InputError
from tilerace_load.plan import Plan, Script, reading

Bundle = dict[str, bytes]  # by each file's path from the script's folder

_MOST_MB = 10


def pack(script: Script) -> Bundle:
    """Follows the `import` statements, so that nothing else in the folder leaves this machine."""
    bundle: Bundle = {}
    left = _MOST_MB << 20
    wanted = list(_imported(script.source, ()))
    while script.folder and wanted:
        path = wanted.pop()
        if path.as_posix() in bundle or not (script.folder / path).is_file():
            continue
        with reading(script.folder / path) as file:
            source = bundle[path.as_posix()] = file.read(left + 1)
        if (left := left - len(source)) < 0:
            raise InputError(f"The files that {script.name} imports have over {_MOST_MB} MB.")
        wanted += _imported(source, path.parent.parts)
    return bundle


@contextmanager
def unpacked(plan: Plan, bundle: Bundle) -> Iterator[Plan]:
    """Gives the plan for this machine. A worker outlives the test, so it then forgets the files."""
    with TemporaryDirectory(prefix="tilerace-") as name:
        folder = Path(name)
        for path, source in bundle.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(source)
        packages = {Path(path).parts[0].removesuffix(".py") for path in bundle}
        new_packages = packages - sys.modules.keys()
        try:
            yield replace(plan, script=plan.script and replace(plan.script, folder=folder))
        finally:
            sys.path[:] = [entry for entry in sys.path if entry != name]
            for module in list(sys.modules):
                if module.partition(".")[0] in new_packages:
                    del sys.modules[module]


def _imported(source: str | bytes, package: tuple[str, ...]) -> Iterator[Path]:
    """Each file that could be one of the modules that a file in `package` imports."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return  # the worker that imports it will name the line
    for node in ast.walk(tree):
        modules = []
        if isinstance(node, ast.Import):
            modules = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            parent = [*above, *(node.module.split(".") if node.module else ())]
            modules = [[*parent, alias.name] for alias in node.names]
        for parts in modules:
            for depth in range(1, len(parts) + 1):
                yield Path(*parts[:depth]).with_suffix(".py")
                yield Path(*parts[:depth], "__init__.py")
