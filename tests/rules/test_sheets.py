"""Names stay text in a spreadsheet, wherever it splits a row."""

import csv
import io
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.evening import Evening
from tilerace_server.export import sheets


def sheets_with(name):
    evening = Evening("Ana", rounds=3)
    evening.join("phone", name)
    evening.race("Ana", "phone")
    race = b"".join(sheets.race_sheet(evening.heads[-1], {0: [], 1: []}))
    match = sheets.match_sheet(evening.room, evening.score.rounds)
    return [sheet.decode("utf-8-sig") for sheet in (race, match)]


@given(st.text('a;,\t" =+-@＝', max_size=8).filter(str.strip) | st.just("a;=1+1;"))
def test_no_cell_starts_like_a_formula_at_commas_semicolons_or_tabs(name):
    for sheet in sheets_with(name):
        for delimiter in ",;\t":
            for row in csv.reader(io.StringIO(sheet), delimiter=delimiter):
                starts = {unicodedata.normalize("NFKC", cell).strip()[:1] for cell in row}
                assert not starts & set("=+-@")


@pytest.mark.parametrize("name", ["Anne-Marie", "a+b=c", "Li; Wu", "x;", '"Jr", -1', "me@home"])
def test_an_ordinary_name_is_unchanged(name):
    for sheet in sheets_with(name):
        assert [row["name"] for row in csv.DictReader(io.StringIO(sheet))] == ["Ana", name]
