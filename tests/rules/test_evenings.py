"""Whatever happens in an evening, the room, its score and its files tell one result."""

import csv
import io
import random
from collections import Counter
from contextlib import suppress

import pytest

from tests.support.evening import Evening
from tilerace import messages as m
from tilerace_server.export import sheets
from tilerace_server.net import preview
from tilerace_server.rules.refusal import Refusal

NAMES = ("Ana", "Bo", "Cy")


class RandomEvening(Evening):
    """Keeps its own books, in the protocol's words, from what each finished race showed."""

    def __init__(self, seed):
        super().__init__("host", rounds=3)
        self.chance, self.devices = random.Random(seed), 0
        self.races, self.rounds, self.owner, self.removed = [], [], {}, set()

    def guests(self):
        return [s.token_hash for s in self.room.seated if s.token_hash != "host"]

    def a_newcomer(self):
        self.devices += 1
        self.join(f"device {self.devices}", self.chance.choice(NAMES), self.chance.random() < 0.2)

    def a_return(self):
        if self.devices:
            self.join(f"device {self.chance.randint(1, self.devices)}", "Di")

    def a_leaver(self):
        if guests := [device for device in self.guests() if device in self.sockets]:
            self.send(self.chance.choice(guests), m.Leave())

    def a_hand_over(self):
        if len(self.guests()) > 1:
            old, new = self.chance.sample(self.guests(), 2)
            into, seat = self.seat(old), self.seat(new)
            self.hand_over(old, new)
            self.owner = {s: into if o == seat else o for s, o in self.owner.items()} | {seat: into}

    def a_removal(self):
        seat = self.chance.randint(1, self.room.next_seat)
        self.as_host(m.Kick(seat))
        self.removed.add(seat)

    def a_new_name(self):
        self.as_host(m.Rename("Eve", self.chance.randrange(self.room.next_seat)))

    def a_new_match(self):
        self.as_host(m.ChangeSettings({"rounds": self.chance.randint(2, 4)}))
        self.rounds = []

    def a_race(self):
        if self.room.match.over:
            self.rounds = []
        self.start()
        racers = [s.token_hash for s in self.room.seated]
        for device in self.chance.sample(racers, self.chance.randint(0, len(racers))):
            if self.chance.random() < 0.15:
                self.happen([self.a_leaver, self.a_hand_over, self.a_removal, self.restart])
            with suppress(StopIteration, Refusal):  # that device has just lost its seat
                self.play(device)
        self.end()
        results = self.heads[-1].results
        moved = any(result.steps for result in results)
        self.races += [results] * moved
        self.rounds += [results] * moved

    def play(self, device):
        seat = self.room.seat(self.seat(device))
        if self.room.phase == "racing" and seat.may_move and not self.progress[seat.number].place:
            if self.chance.random() < 0.5:
                return self.solve(device)
            self.move(device, self.chance.randint(1, 2))
            if self.chance.random() < 0.3:
                self.send(device, m.GiveUp())
        return None

    def happen(self, events):
        with suppress(Refusal):
            self.chance.choice(events)()

    def expected_table(self):
        """By seat: rank, points and wins."""
        scored, wins = [], Counter()
        for results in self.rounds:
            best = {}  # of each racer's seats
            for one in results:
                seat = self.owner.get(one.seat, one.seat)
                best[seat] = one if seat not in best or beats(one, best[seat]) else best[seat]
            scored.append({})
            for seat, one in best.items():
                scored[-1][seat] = sum(beats(one, other) for other in best.values()) + bool(
                    one.place
                )
                wins[seat] += one.place == 1
        order = {}
        for seat in {seat for each in scored for seat in each} - self.removed:
            latest_first = [each.get(seat, 0) for each in reversed(scored)]
            order[seat] = sum(latest_first), wins[seat], latest_first
        return {
            seat: (1 + sum(other > own for other in order.values()), *own[:2])
            for seat, own in order.items()
        }


def beats(one, other):
    def out(result):
        return not result.place and (result.dnf_reason == "gave_up" or result.steps == 0)

    if one.place:
        return not other.place or one.place < other.place
    if other.place or out(one):
        return False
    return out(other) or one.distance < other.distance


def check_the_table(evening):
    match, expected = evening.seen.match, evening.expected_table()
    assert match.played == len(evening.rounds)
    assert {line.seat: (line.rank, line.points, line.wins) for line in match.racers} == expected
    assert [line.rank for line in match.racers] == sorted(rank for rank, *_ in expected.values())
    leaders = sorted(seat for seat, (rank, points, _) in expected.items() if rank == 1 and points)
    assert match.champions == (leaders if match.played == match.rounds else [])
    if match.played:
        columns = "rank", "seat", "name", "points", "wins"
        shown = [[str(getattr(line, column)) for column in columns] for line in match.racers]
        assert [[row[column] for column in columns] for row in evening.sheet] == shown
        assert len({row["label"] for row in evening.sheet}) == len(match.racers)
    for row in evening.sheet:
        gains = [int(cell or 0) for head, cell in row.items() if head.endswith(") points")]
        assert sum(gains) == int(row["points"])


def check_the_score(evening):
    seen, running = evening.seen, evening.running_score
    names = {racer.seat: (racer.name, racer.bot) for racer in seen.racers}
    for line in [*running.racers, *seen.match.racers]:
        assert line.seat not in evening.removed
        assert names.get(line.seat, (line.name, line.bot)) == (line.name, line.bot)
    raced = [{evening.owner.get(r.seat, r.seat) for r in results} for results in evening.races]
    counts = Counter(seat for seats in raced for seat in seats if seat in names)
    listed = {racer.seat: racer.races for racer in running.racers}
    assert listed == {seat: count for seat, count in counts.items() if seat not in evening.removed}
    firsts = [results[0].seat if results[0].place else None for results in reversed(evening.races)]
    assert [past.seat for past in running.races] == [evening.owner.get(s, s) for s in firsts]


def check_the_latest_race(evening):
    """The room shows each line's own round, and the race's file and preview have its winner."""
    seen, head = evening.seen, evening.heads[-1]
    if seen.match.race == seen.race:
        times = {racer.seat: racer.time_ms or "" for racer in seen.racers}
        column = f"round {seen.match.played} (4x4) time_ms"
        for row in evening.sheet:
            assert row[column] == str(times.get(int(row["seat"]), ""))
    entries = {result.seat: [] for result in head.results}
    text = b"".join(sheets.race_sheet(head, entries)).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len({row["label"] for row in rows}) == len(head.results)
    assert rows[0]["time_ms"] == str(seen.racers[0].time_ms or "")
    assert rows[0]["label"] in preview.replay(head).text.split(" · ")[0]


@pytest.mark.parametrize("first_seed", range(0, 150, 50))
def test_all_views_of_a_random_evening_agree(first_seed):
    for seed in range(first_seed, first_seed + 50):
        evening = RandomEvening(seed)
        usual = [evening.a_newcomer, evening.a_race] * 3
        rare = [evening.a_return, evening.a_leaver, evening.a_hand_over, evening.a_removal]
        for _ in range(25):
            evening.happen([*usual, *rare, evening.a_new_name, evening.restart])
            if evening.chance.random() < 0.03:
                evening.a_new_match()
            check_the_table(evening)
            check_the_score(evening)
            if evening.heads:
                check_the_latest_race(evening)
