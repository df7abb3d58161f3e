"""Every name that the released docs show is still there. `names.ini` lists them."""

import ast
import csv
import inspect
import json
import pkgutil
import typing
from configparser import ConfigParser
from pathlib import Path

import pytest
import typer

import tilerace
import tilerace_client
from tests.support.commands import run
from tests.support.wire import BOARD, SOLUTION
from tilerace_commands import app

LISTED = ConfigParser(delimiters=":")
LISTED.optionxform = str  # names keep their case
LISTED.read(Path(__file__).with_name("names.ini"))

SMALL_LOAD = ["--racers", "2", "--size", "3", "--tps", "60", "--ramp", "0", "--json", "-"]


def names(section):
    return {subject: text.split() for subject, text in LISTED[section].items()}


def missing(listed, found):
    return [name for name in listed if name not in found]


@pytest.fixture
async def subjects(node):
    async with tilerace_client.create(node.url, "Ana") as client:
        modules = {"tilerace": tilerace, "tilerace_client": tilerace_client}
        yield {**modules, "Client": client, "Board": tilerace.read_board(BOARD)}


def test_python_calls_keep_their_arguments_in_order_and_their_defaults(subjects):
    for subject, calls in LISTED["calls"].items():
        for text in calls.split(";"):
            call = ast.parse(text.strip(), mode="eval").body
            signature = inspect.signature(getattr(subjects[subject], call.func.id))
            required = [argument.id for argument in call.args]
            defaults = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
            listed = [*required, *defaults]
            assert list(signature.parameters)[: len(listed)] == listed, text
            assert {name: signature.parameters[name].default for name in defaults} == defaults, text
            signature.bind(*required)  # raises if another argument has become required


def test_each_way_into_a_room_keeps_its_keywords():
    for name, keywords in names("keywords").items():
        signature = inspect.signature(getattr(tilerace_client, name))
        assert missing(keywords, signature.parameters) == [], name


def test_modules_and_objects_keep_their_attributes(subjects):
    for subject, attributes in names("attributes").items():
        assert missing(attributes, dir(subjects[subject])) == [], subject


def test_messages_and_records_keep_their_fields():
    for name, listed in names("types").items():
        kind = pkgutil.resolve_name(name)
        if choices := typing.get_args(kind):
            found = [getattr(choice, "__name__", choice) for choice in choices]
        else:
            found = [f"type={kind.__struct_config__.tag}", *kind.__struct_encode_fields__]
        assert missing(listed, found) == [], name


def test_commands_keep_their_flags_and_variables():
    commands = typer.main.get_command(app).commands
    for name, listed in names("commands").items():
        found = []
        for flag in commands[name].params:
            variables = [flag.envvar] if isinstance(flag.envvar, str) else flag.envvar or []
            found += [*flag.opts, *variables]
        assert missing(listed, found) == [], name


async def load(node, *flags):
    """Gives the report whatever its verdict, which depends on the machine's speed."""
    code, output, errors = await run("load", node.url, *SMALL_LOAD, *flags)
    assert code in (0, 1), errors
    return json.loads(output)


async def test_a_load_report_keeps_its_fields_figures_and_checks(node):
    listed = names("report")
    # A threshold on a figure that no report can have is refused.
    thresholds = [f"--threshold={path}>=0" for path in listed["figures"]]
    report = await load(node, "--seconds=3", "--illegal=1", "--max-p99=5000", *thresholds)
    assert missing(listed["fields"], report) == []
    assert missing(listed["checks"], report["checks_by_id"]) == []
    search = await load(node, "--seconds=1", "--find-capacity", "--max-racers=2")
    assert missing(listed["search"], search) == []


async def test_a_scenario_keeps_what_it_may_use(node, tmp_path):
    listed, script = names("scenario")["test"], tmp_path / "scenario.py"
    script.write_text(
        "async def scenario(test):\n"
        f"    for name in {listed}:\n"
        "        test.check(f'has_{name}', hasattr(test, name))\n"
    )
    checks = (await load(node, "--seconds=1", "--script", script))["checks_by_id"]
    assert [name for name in listed if checks[f"has_{name}"]["failed"]] == []


async def test_spreadsheets_keep_their_columns_in_order(node):
    host = await node.create(rounds=3)
    for race in (1, 2):  # the list has the columns of a match after two rounds
        await host.do("settings", settings={"board": BOARD})
        await host.do("start")
        await host.sees(phase="racing", race=race)
        await host.move(SOLUTION)
        room = await host.sees(phase="finished")
    folders = {"results.csv": f"races/{room['record']}", "match.csv": f"rooms/{host.code}"}
    for file, listed in LISTED["columns"].items():
        columns = [column.strip() for column in listed.split(",")]
        text = (await node.get(f"api/{folders[file]}/{file}")).body.decode("utf-8-sig")
        assert next(csv.reader(text.splitlines()))[: len(columns)] == columns


async def test_a_league_s_room_keeps_its_summary_s_fields_and_its_sheet_s_columns(node):
    settings = {"league": {"size": "3x3"}, "countdown_s": 0}
    async with tilerace_client.create(node.url, "Ana", settings) as ana:
        day, route = (await ana.league()).monday, f"api/rooms/{ana.room.room}"
        async with tilerace_client.try_day(ana.invitation, ana.token, day) as own:
            own.move(tilerace.solve(await own.next_board()))
            await own.until(lambda room: room.phase == "finished")
    assert missing(names("league")["summary"], json.loads((await node.get(route)).body)) == []
    listed = LISTED["league"]["league.csv"].replace("DAY", f"{day} (3x3)")
    columns = [column.strip() for column in listed.split(",")]
    text = (await node.get(f"{route}/league.csv?day={day}")).body.decode("utf-8-sig")
    assert next(csv.reader(text.splitlines()))[: len(columns)] == columns


async def test_metrics_keep_their_names(node):
    lines = (await node.get("metrics")).body.decode().splitlines()
    found = [line.split()[2] for line in lines if line.startswith("# TYPE ")]
    for prefix, listed in names("metrics").items():
        assert missing([prefix + name for name in listed], found) == []
