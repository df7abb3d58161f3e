"""The league's rules, with a calendar that is set."""

import csv
import json
import random
import subprocess
from collections import Counter
from contextlib import suppress
from datetime import date, timedelta

import msgspec
import pytest

from harness.programs import ROOT, program
from tests.support.evening import Evening
from tilerace import messages as m
from tilerace_server.config import DAY, HOUR
from tilerace_server.export import sheets
from tilerace_server.rules import league, results, upkeep
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Result
from tilerace_server.store import formats

MONDAY = date(1970, 1, 5)


class Group(Evening):
    """It begins at noon UTC on `MONDAY`."""

    def __init__(self, *devices, **settings):
        self.weeks = {}
        super().__init__(*devices, league={"size": "3x3"}, **settings)
        self.wait(4 * DAY + 12 * HOUR - self.now)

    def begin(self, device, day=MONDAY):
        seed = f"seed {self.now} {device}"
        self._apply(lambda room, facts: league.claim(room, device, day, seed, seed, facts))
        seat = next(s.number for s in self.room.known.values() if s.token_hash == device)
        return league.running(self.room, seat)[day]

    def end_try(self, attempt, seconds=None, steps=5):
        figures = (1, seconds * 1000, steps, steps, 0) if seconds else (None, None, steps, steps, 4)
        result = Result(attempt.seat, attempt.name, False, *figures, record=f"of {attempt.name}")
        self._apply(
            lambda room, _: league.credit(room, msgspec.structs.replace(attempt, result=result))
        )

    def play(self, day=MONDAY, **seconds):
        for device, taken in seconds.items():
            self.end_try(self.begin(device, day), taken)

    def week(self, day=MONDAY):
        monday = league.monday_of(day)
        return league.view(self.room, monday, self.weeks.get(monday, league.Week()), self._facts)

    def points(self, day=MONDAY):
        return [(line.name, line.points) for line in self.week(day).racers]

    def restart(self):
        super().restart()
        self.weeks = {
            day: formats.read_week(msgspec.json.encode(w)) for day, w in self.weeks.items()
        }

    def _file(self, before, room):
        stale = room.leaders if results.is_reseated(before, room) else ()
        for monday in sorted(league.weeks_to_file(room).union(stale)):
            room, self.weeks[monday] = league.file(
                room, monday, self.weeks.get(monday, league.Week())
            )
        return room, (
            r.seat for w in self.weeks.values() for d in w.days.values() for r in d.results
        )


def reason(action, *args):
    with pytest.raises(Refusal) as refused:
        action(*args)
    return refused.value.fields.get("reason")


def test_a_day_opens_with_its_date_anywhere_and_a_week_closes_when_sunday_has_ended_everywhere():
    group, tuesday = Group("ana", "bo"), MONDAY + timedelta(1)
    group.now -= 2 * HOUR + 1
    assert reason(group.begin, "ana", tuesday) == "day_not_open"
    group.wait(1)
    group.play(tuesday, ana=9)
    group.wait(7 * DAY + 2 * HOUR - 1)
    late = group.begin("bo", MONDAY)
    group.wait(1)
    assert reason(group.begin, "bo", tuesday) == "day_not_open"
    assert (group.week().closed, group.week().champions) == (False, [])
    group.end_try(late, 5)
    assert (group.week().closed, group.week().champions) == (True, [0])
    assert group.week().racers[1].behind_on == "later_round"


def test_only_those_who_tried_a_day_give_or_take_points_and_equal_times_tie():
    group = Group("ana", "bo", "cy", "di")
    group.play(ana=9, bo=5, cy=9)
    group.play(MONDAY + timedelta(1), di=None, ana=60)
    assert dict(group.points()) == {"bo": 3, "ana": 3, "cy": 1, "di": 0}
    assert [result.place for result in group.week().days[0].results] == [1, 2, 2]


def test_a_change_applies_to_days_that_nobody_has_tried_and_off_deletes_nothing():
    group = Group("ana", "bo")
    group.play(ana=9)
    group.as_host(m.ChangeSettings({"league": {"size": "5", "shuffle": "easy"}}))
    assert [(day.size, day.shuffle) for day in group.week().days] == [
        ("3x3", "full"),
        ("5x5", "easy"),
    ]
    running = group.begin("bo")
    group.as_host(m.ChangeSettings({"league": None}))
    assert reason(group.begin, "bo", MONDAY + timedelta(1)) == "no_league"
    assert group.begin("bo") == running
    assert (group.points(), group.seen.kept_days) == ([("ana", 1)], 365)


def test_seven_ghosts_are_spread_from_the_fastest_to_the_slowest():
    names = [f"racer {n}" for n in range(1, 21)]
    group = Group("last", *names)
    group.play(**{name: 21 - n for n, name in enumerate(names[:19], 1)}, **{names[19]: None})
    ticket = league.ticket(group.room, group.begin("last"), group.weeks[MONDAY], "id")
    assert [ghost.time_ms // 1000 for ghost in ticket.ghosts] == [2, 5, 8, 11, 14, 17, 20]


def test_a_seat_that_is_handed_over_has_had_the_tries_of_both():
    group = Group("ana", "phone", "laptop")
    group.play(laptop=5, ana=9)
    group.hand_over("phone", "laptop")
    assert reason(group.begin, "laptop") == "tried"
    assert group.points() == [("phone", 2), ("ana", 1)]


def test_a_hand_over_gives_no_second_try():
    group = Group("ana", "bo", "second tab")
    group.play(bo=20, ana=9)
    group.play(**{"second tab": 1})
    group.hand_over("bo", "second tab")
    assert group.points() == [("ana", 2), ("bo", 1)]


def test_a_league_makes_way_for_storage_until_a_person_has_tried_a_day():
    group = Group("ana")
    group.join("robot", bot=True)
    group.play(robot=1)
    assert upkeep.is_spare(group.room)
    group.play(ana=9)
    assert not upkeep.is_spare(group.room)


def test_a_try_keeps_the_room_its_owners():
    group = Group("ana", "bo")
    group.hang_up("ana")
    for week in (0, 4):
        group.play(MONDAY + timedelta(weeks=week), ana=9)
        group.wait(28 * DAY)
    assert (group.seen.host, group.seen.creator) == (1, 0)


def test_the_room_tells_of_each_change_to_its_league():
    group = Group("ana", "bo")
    group.play(bo=5)
    for message in (m.Rename("Bob", 1), m.Kick(1), m.Readmit(1), m.ChangeSettings({"league": {}})):
        before = group.seen.league_changes
        group.as_host(message)
        assert group.seen.league_changes > before, message


def test_the_last_52_weeks_that_had_a_try_are_kept():
    group = Group("ana")
    for number in range(0, 108, 2):
        group.play(MONDAY + timedelta(weeks=number), ana=5)
        group.wait(14 * DAY)
    listed = [week.monday for week in group.week().weeks]
    assert listed == [MONDAY + timedelta(weeks=number) for number in range(106, 2, -2)]
    assert len(group.room.days) == 1


def play_a_month(seed):
    """Gives the group, and how many tries each day had."""
    chance, devices = random.Random(seed), ["ana", "bo", "cy", "di", "ed"]
    group, running, begun = Group(*devices), [], Counter()

    def try_a_day(device):
        day = league.today(group._facts) + timedelta(chance.choice([1, 0, 0, 0, -1, -3]))
        if (attempt := group.begin(device, day)) not in running:
            running.append(attempt)
            begun[day] += 1

    def end_a_try(_):
        if running:
            attempt = running.pop(chance.randrange(len(running)))
            for _ in range(2):  # as when a node and a reader both do it
                group.end_try(attempt, chance.choice([None, 5, 6, 7, 30]), chance.choice([0, 9, 9]))

    def hand_over(device):
        if device != "ana" and device in group.sockets and group.room.seat(group.seat(device)):
            devices.append(new := f"{device}+{group.now}")
            group.join(new)
            try_a_day(new) if chance.random() < 0.3 else None
            group.hand_over(device, new)
            devices.remove(device)

    def remove_or_readmit(_):
        seat = chance.randrange(1, 5)
        group.as_host(m.Readmit(seat) if seat in group.room.removed else m.Kick(seat))

    actions = (
        [try_a_day] * 8
        + [end_a_try] * 7
        + [hand_over, remove_or_readmit, lambda _: group.restart()]
    )
    while group.now < 34 * DAY:
        group.wait(chance.randrange(6 * HOUR))
        with suppress(Refusal, StopIteration):
            chance.choice(actions)(chance.choice(devices))
    while running:
        end_a_try(None)
    return group, begun


PAGES_TABLES = """
    import "./tests/page/globals.js";
    import { json } from "node:stream/consumers";
    const { weekTable } = await import("./client_web/league/table.js");
    const line = ({ rank, name, points, behind_on, cells }) =>
      [rank, name, points, behind_on, ...cells.map((cell) => cell?.points ?? 0)];
    const weeks = await json(process.stdin);
    console.log(JSON.stringify(weeks.map((week) => weekTable(week).rows.map(line))));
"""


def column(monday, number, rows):
    """The sheet's column for the points of that day of the week, if anyone tried it."""
    day = str(monday + timedelta(number))
    return next((name for name in rows[0] if day in name and name.endswith("points")), None)


def test_the_message_the_pages_table_and_the_sheet_agree_in_random_months():
    messages, tables = [], []
    for seed in range(25):
        group, begun = play_a_month(seed)
        filed = Counter(
            {d: len(p.results) for w in group.weeks.values() for d, p in w.days.items()}
        )
        assert filed == begun, seed
        for listed in group.week().weeks:
            week = group.week(listed.monday)
            assert [each.seat for each in listed.champions] == week.champions, seed
            by_day = Counter()
            for result in (result for day in week.days for result in day.results):
                by_day[result.seat] += result.points
            assert dict(by_day) == {line.seat: line.points for line in week.racers}, seed
            text = sheets.week_sheet(group.room, group.weeks[listed.monday]).decode("utf-8-sig")
            rows = list(csv.DictReader(text.splitlines()))
            table = [(str(x.rank), x.name, str(x.points), x.behind_on or "") for x in week.racers]
            assert [(r["rank"], r["name"], r["points"], r["behind_on"]) for r in rows] == table, (
                seed
            )
            messages.append(week)
            tables.append(
                [
                    [int(row["rank"]), row["label"], int(row["points"]), row["behind_on"] or None]
                    + [int(row.get(column(week.monday, number, rows)) or 0) for number in range(7)]
                    for row in rows
                ]
            )
    assert sum(bool(week.champions) for week in messages) > 50
    command = program("node"), "--input-type=module", "--eval", PAGES_TABLES
    drawn = subprocess.check_output(command, input=msgspec.json.encode(messages), cwd=ROOT)
    assert json.loads(drawn) == tables
