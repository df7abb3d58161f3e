import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from harness.processes import ROOT
from tilerace import InputError
from tilerace.proof import faults, read_record

SAVED = (ROOT / "tests/fixtures/format-1/record.json").read_bytes()
ANA, MING, BOT = json.loads(SAVED)["racers"]


def changed(racer=None, **fields):
    record = json.loads(SAVED)
    (record if racer is None else record["racers"][racer]).update(fields)
    return json.dumps(record).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_format_1_record_holds_however_it_was_saved(encoding):
    pretty = json.dumps(json.loads(changed(later_field=1)), indent=4, ensure_ascii=False)
    pretty = pretty.replace('"format": 1', '"format": 1.0')
    for data in (SAVED, pretty.replace("\n", "\r\n").encode(encoding)):
        assert list(faults(read_record(data))) == []


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (changed(seed="another"), "The board is not the seed's"),
        (changed(seed=None), "there is no seed"),
        (changed(size="4x4"), "not valid"),
        (changed(seed=None, chosen=True, board="1 2 3/4 5 6/8 7 0"), "unsolvable"),
        (changed(2, moves="UUUUU"), "'Bot' in seat 2: step [123] is illegal"),
        (changed(2, moves="\x1b[0mU"), r"step 1 is illegal. '\\x1b' is no move"),
        (
            changed(0, moves=ANA["moves"][:-1]),
            "'Ana' in seat 0: the status is finished, .* not solved",
        ),
        (changed(0, moves=ANA["moves"] + "D"), "more moves follow"),
        (changed(0, status="dnf"), "the status is dnf, .* is solved"),
        (changed(1, steps=3), "'小明' in seat 1: steps is 3"),
        (changed(2, times_ms=[5, 6, 4, 7, 8]), "the time goes down at step 3"),
        (changed(2, times_ms=[-1, 6, 7, 7, 8]), "the time goes down at step 1"),
        (changed(2, times_ms=[1]), "1 times for 5 moves"),
        (changed(0, time_ms=ANA["time_ms"] - 1), "not the time of step"),
        (changed(2, place=3), "nobody else has either"),
        (changed(1, place=1), "the place is 1, where 2 comes next"),
        (changed(1, time_ms=0, times_ms=[0] * MING["steps"]), "placed behind 'Ana'"),
        (changed(2, seat=0), "Seat 0 is listed 2 times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_inconsistency_is_named(data, fault):
    assert re.search(fault, "\n".join(faults(read_record(data))))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" ", "empty"),
        (SAVED[:200], "truncated"),
        (b"<html>", "not a race's record"),
        (b'{"a":' + b"[" * 100_000, "not a race's record"),
        (changed(0, steps="many"), r"racers\[0\].steps"),
        (changed(format=2), "format 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_record_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_record(data)


@given(
    st.sampled_from([None, 0, 2]),
    st.sampled_from([*json.loads(SAVED), *BOT]),
    st.none() | st.integers() | st.text(max_size=5) | st.lists(st.integers(), max_size=3),
)
def test_any_change_gives_faults_or_a_named_refusal(racer, field, value):
    try:
        found = list(faults(read_record(changed(racer, **{field: value}))))
    except InputError as error:
        found = [str(error)]
    assert all(fault.isprintable() for fault in found)


@pytest.mark.parametrize(
    ("filler", "limit", "most_read"), [(b"0,", "5,010,000 values", 10), (b"  ", "128 MiB", 129)]
)
def test_a_file_is_read_no_further_than_its_limit(filler, limit, most_read):
    mebibytes = iter([filler * 2**19] * 200)
    with pytest.raises(InputError, match=f"too large: over {limit}"):
        read_record(mebibytes)
    assert 200 - len(list(mebibytes)) == most_read


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (changed(racers=[BOT] * 101), "100 racers"),
        (changed(0, moves="U" * 50_001), "50,000 steps"),
        (changed(0, times_ms=[0] * 50_001), "50,000 steps"),
        (changed(0, name="a" * 1001), "1,000 characters"),
        (changed(seed=" " * 1001 + "a"), "1,000 characters"),
    ],
    ids=["racers", "moves", "times", "name", "seed"],
)
def test_what_no_race_can_make_is_refused_before_it_is_replayed(data, limit):
    with pytest.raises(InputError, match=f"too large for a record: over {limit}"):
        read_record(data)


def test_a_record_with_the_most_racers_ghosts_and_steps_is_within_the_limits():
    name = "," * 24
    racer = BOT | {"name": name, "moves": "UD" * 25_000, "times_ms": "…", "wait_ms": 1}
    ghost = BOT | {"name": name, "slides": 1, "distance": 1, "helped": True, "wait_ms": 1}
    times = ",".join(["0"] * 50_000)
    data = changed(racers=[racer] * 100, ghosts=[ghost] * 100)
    record = read_record(data.replace(rb'"\u2026"', f"[{times}]".encode()))
    assert sum(len(racer.times_ms) for racer in record.racers) == 5_000_000
