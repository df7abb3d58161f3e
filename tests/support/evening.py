"""A room's evening, played on the rules alone: no socket, no store, and a clock that is set."""

import csv
import io

import msgspec
from msgspec.structs import replace

from tests.support.rooms import TIMINGS, moved
from tilerace import messages as m
from tilerace import read_board
from tilerace_server.export import sheets
from tilerace_server.rules import presence, races, results, score, standings
from tilerace_server.rules.commands import EntryCommand, SeatCommand, decide
from tilerace_server.rules.facts import Facts
from tilerace_server.rules.records import Head
from tilerace_server.rules.state import Connection, RoomState
from tilerace_server.rules.view import view
from tilerace_server.store import formats


class Evening:
    """People are known by their devices, each of which has one token. The first is the creator."""

    def __init__(self, *devices, challenged=None, **settings):
        self.room, self.score = RoomState("K7QF2M"), score.Score()
        self.now, self.progress, self.sockets, self.heads = 1000, {}, {}, []
        self.outage = 0, 0  # when the latest began and ended
        self.last_heard = {}  # of sockets that went silent before they closed
        self._enter(devices[0], m.Create(devices[0], {"countdown_s": 0, **settings}), challenged)
        for device in devices[1:]:
            self.join(device)

    # What people do

    def join(self, device, name=None, bot=False):
        self._enter(device, m.Join(self.room.code, name or device, bot=bot))

    def resume(self, device):
        self._enter(device, m.Resume(self.room.code, device))

    def hang_up(self, device):
        del self.sockets[device]
        self.wait(0)

    def wait(self, ms):
        self.now += ms
        self._apply()

    def send(self, device, message):
        draw = races.Draw(f"race {len(self.heads)}", "seed")
        self._apply(SeatCommand(message, self.sockets[device], draw))

    def as_host(self, message):
        self.send(self.device_in(self.room.host), message)

    def hand_over(self, old, new):
        self.as_host(m.HandOver(self.seat(old), self.seat(new)))
        self.resume(new)

    def start(self):
        self.as_host(m.Start())
        self.progress = {}
        self.wait(1)
        self.progress = {seat.number: moved() for seat in self.room.seats if seat.entered}

    def move(self, device, distance, steps=5):
        self.progress[self.seat(device)] = moved(steps, distance)

    def solve(self, device, after_ms=1000, helped=False):
        self.now += after_ms
        place = 1 + sum(bool(each.place) for each in self.progress.values())
        time_ms = self.now - self.room.race.starts_at
        self.progress[self.seat(device)] = moved(5, 0, place, time_ms, helped=helped)
        self.wait(0)

    def race_at(self, **seconds):
        """Each racer solves in that many seconds from their own start."""
        self.start()

        def due(device):  # a wait may be cut short, so it is asked for each time
            return self.room.race.start_of(self.seat(device)) + round(seconds[device] * 1000)

        while seconds:
            device = min(seconds, key=due)
            self.solve(device, due(device) - self.now)
            del seconds[device]
        self.end()

    def end(self):
        if self.room.phase == "racing":
            self.as_host(m.End())

    def race(self, *finishers, moving=(), quitting=(), **solving):
        self.start()
        for device in (*moving, *quitting):
            self.move(device, 2)
        for device in quitting:
            self.send(device, m.GiveUp())
        for device in finishers:
            self.solve(device, **solving)
        self.end()

    def restart(self):
        """All that is kept goes through the store's bytes."""
        self.room = formats.read_room(msgspec.json.encode(self.room))
        self.score = formats.read_score(msgspec.json.encode(self.score))

    # What they see

    def seat(self, device):
        return next(seat.number for seat in self.room.seats if seat.token_hash == device)

    def device_in(self, number):
        return self.room.seat(number).token_hash

    @property
    def seen(self):
        return view(self.room, self._facts)

    @property
    def table(self):
        return [(line.rank, line.name, line.points) for line in self.seen.match.racers]

    @property
    def waits(self):
        return {racer.name: racer.wait_ms / 1000 for racer in self.seen.racers}

    @property
    def running_score(self):
        return score.view(self.score, self.room, None)

    @property
    def sheet(self):
        text = sheets.match_sheet(self.room, self.score.rounds).decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    # What a node does

    @property
    def _facts(self):
        tiles = self.room.race and bytes(read_board(self.room.race.board).tiles).hex()
        progress = {seat: replace(run, tiles=tiles) for seat, run in self.progress.items()}
        began, ended = self.outage
        return Facts(self.now, self.now, progress, TIMINGS, ended, outage_began=began)

    def _enter(self, device, message, challenged=None):
        connection = Connection(f"{device} at {self.now}", "node", self.now)
        self._apply(EntryCommand(message, connection, device, 1, challenged))
        self.sockets[device] = connection

    def _file(self, before, room):
        """Gives the room with any tries filed, and the seats that its league's weeks name."""
        return room, ()

    def _apply(self, *rules):
        """Stores one change after another until the rules are answered and nothing is due."""
        while True:
            before, facts = self.room, self._facts
            open_ids = {each.id for each in self.sockets.values()}
            here = presence.LocalSockets("node", open_ids, 0, self.last_heard)
            room = presence.reconcile(before, here, presence.Leases({"node"}, self.now), facts)
            room, outcomes = decide(room, rules, facts)
            if results.race_has_ended(before, room):
                raced = standings.results(room, self.progress)
                self.heads.append(Head(room.race, raced, 0))
                if races.counts(self.progress):
                    self.score = score.add(self.score, room, room.race, raced)
            room, in_weeks = self._file(before, room)
            if results.race_has_ended(before, room) or results.is_outdated(before, room):
                if results.is_reseated(before, room):
                    room = results.without_unused_seats(room, self.score, in_weeks)
                room = results.with_score(room, self.score)
            self.room, rules = room, rules[len(outcomes) :]
            if any(outcomes):
                raise outcomes[0]
            if not rules and (room.stage == before.stage or room.phase == "countdown"):
                return
