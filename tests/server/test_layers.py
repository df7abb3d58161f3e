"""The layout that `docs/architecture.md` describes."""

import ast
from graphlib import TopologicalSorter

from harness.processes import ROOT

SOURCE = ROOT / "server"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts): path for path in SOURCE.rglob("*.py")
}


def imports(module):
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in named)


def imported_by(package):
    modules = [module for module in MODULES if module.startswith(f"tilerace_server.{package}.")]
    assert modules
    return {name for module in modules for name in imports(module)}


def test_no_module_imports_itself_by_way_of_others():
    order = list(TopologicalSorter({module: imports(module) for module in MODULES}).static_order())
    assert MODULES.keys() <= set(order)


def test_each_layer_imports_only_those_below_it():
    layers = ["rules", "export", "store", "node", "net"]
    for index, layer in enumerate(layers):
        above = tuple(f"tilerace_server.{name}" for name in layers[index + 1 :])
        assert [name for name in imported_by(layer) if name.startswith(above)] == []


def test_the_server_imports_neither_the_client_nor_the_commands():
    names = {name for module in MODULES for name in imports(module)}
    assert [name for name in names if name.startswith(("tilerace_client", "tilerace_comm"))] == []


def test_rules_and_exports_import_no_clock_no_chance_and_no_io():
    impure = {"asyncio", "logging", "os", "pathlib", "random", "secrets", "socket", "time"}
    imported = imported_by("rules") | imported_by("export")
    assert imported & {*impure, "tilerace_server.logs"} == set()
