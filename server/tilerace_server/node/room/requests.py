"""A room's requests other than moves. All that are waiting are decided and written together."""

import asyncio
from collections import deque
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass
from time import monotonic

from tilerace_server.node.peer import Member
from tilerace_server.node.rate_limits import TokenBucket
from tilerace_server.node.room.replica import RoomReplica
from tilerace_server.node.services import Services
from tilerace_server.rules import (
    league,
    presence,
    races,
    records,
    results,
    score,
    standings,
    upkeep,
)
from tilerace_server.rules.commands import Rule, decide
from tilerace_server.rules.records import Head
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import RoomState
from tilerace_server.store.contract import RaceEnd, RoomWrite

# A write costs most for those who must be told of it, so they are the unit of work.
# Once the burst is spent, a full room is written five times a second.
_WORK_BURST, _WORK_PER_S = 20_000, 500


@dataclass(frozen=True, slots=True)
class Request:
    member: Member | None  # None for one of the node's own
    rule: Rule
    outcome: asyncio.Future[Member | Refusal | None]


class RequestQueue:
    """A socket has at most one request here, and so has a try, which bounds the queue."""

    def __init__(self, replica: RoomReplica, services: Services) -> None:
        partition = services.partition(replica.room.code)
        self._replica = replica
        self._store = partition.store
        self._heartbeat = partition.heartbeat
        self._storage = services.storage
        self._timings = services.timings
        self._requests: deque[Request] = deque()
        self._work = TokenBucket(_WORK_BURST, _WORK_PER_S)
        self._seen: dict[str, Member] = {}  # the seats' sockets on this node, open or closed since
        self.records_gone: Container[str] = ()  # of those that the room offers

    def __iter__(self) -> Iterator[Request]:
        return iter(list(self._requests))

    def __len__(self) -> int:
        return len(self._requests)

    def submit(self, member: Member | None, rule: Rule) -> asyncio.Future[Member | Refusal | None]:
        request = Request(member, rule, asyncio.get_running_loop().create_future())
        self._requests.append(request)
        return request.outcome

    def answer_first(self, outcome: Member | Refusal | None) -> None:
        request = self._requests.popleft()
        if not request.outcome.done():  # its task is cancelled when the node stops
            request.outcome.set_result(outcome)

    def refuse_all(self, refusal: Refusal) -> None:
        while self._requests:
            self.answer_first(refusal)

    async def pace(self) -> None:
        """Makes requests wait if the room has used up its share of work. More then join them."""
        if self._requests and (wait_s := self._work.seconds_until_some(monotonic())):
            await asyncio.sleep(wait_s)

    def payers(self) -> list[str | None]:
        """The addresses whose allowances the race's record may draw on."""
        members = (self._seen.get(seat.connection.id) for seat in races.payers(self._replica.room))
        return [member.address if member else None for member in members]

    def has_work(self, members: Collection[Member]) -> bool:
        """Whether a request is waiting, or a closed socket or the clock has changed the room."""
        return bool(self._requests) or self._decide(members)[0] is not self._replica.room

    async def commit(self, members: Collection[Member]) -> list[Refusal | None]:
        """Decides the first requests and stores the result. Gives each one's refusal, or None.

        Gives no outcomes if another writer came first. The replica is then up to date again.
        """
        replica, store = self._replica, self._store
        room, outcomes = self._decide(members)
        version, revision = replica.version, replica.revision
        self._work.overdraw(
            monotonic(), 1 + sum(s.connected for s in room.seats) + len(room.known) // 50
        )
        if room == replica.room:
            # There is nothing to write, but a refusal is only right if the replica was up to date.
            replica.note_version(await store.version(room.code), version)
            await replica.catch_up()
            return outcomes if replica.revision == revision else []
        update = await store.write(await self._change(room))
        replica.take(update, version)
        await replica.catch_up()
        return outcomes if update.state else []

    def _decide(self, members: Collection[Member]) -> tuple[RoomState, list[Refusal | None]]:
        replica = self._replica
        racers = {each.connection.id: each for each in members if each.seat is not None}
        seated = {seat.connection.id for seat in replica.room.seats}
        self._seen = {id: each for id, each in self._seen.items() if id in seated} | racers
        closed = self._seen.keys() - racers.keys()
        heard = {id: self._store.clock.at(self._seen[id].peer.heard_at) for id in closed}
        here = presence.LocalSockets(self._store.node, racers, len(members) - len(racers), heard)
        no_record = self._storage.why_no_record(self.payers()) if replica.room.in_race else None
        facts, beat = self._heartbeat.facts(replica.runs, no_record), self._heartbeat.last
        room = presence.reconcile(replica.room, here, presence.Leases(beat.nodes, beat.now), facts)
        room = records.withdraw(room, self.records_gone)
        return decide(room, [request.rule for request in self._requests], facts)

    async def _change(self, room: RoomState) -> RoomWrite:
        """Adds what rests on the parts that are stored apart: the score, and a league's weeks."""
        replica, store, timings = self._replica, self._store, self._timings
        # The replica and the heartbeat may move on during an await, so they are read first.
        before, facts = replica.room, self._heartbeat.facts(replica.runs)
        change = RoomWrite(room, replica.revision, facts.now + timings.store_timeout)
        if (race := room.race) and results.race_has_ended(before, room):
            head = Head(race, standings.results(room, facts.progress), race.starts_at - facts.skew)
            kept_ms = timings.bot_record_kept if head.bots_alone else timings.record_kept
            recorded = head if race.recorded else None
            change.race_end = RaceEnd(replica.version, recorded, kept_ms, facts.outage_ended)
            change.score = await store.score(room.code)
            if races.counts(facts.progress):
                change.score = score.add(change.score, room, race, head.results)

        # A removal or a hand-over can change who leads any week.
        reseated, in_weeks = results.is_reseated(before, room), set[int]()
        filing = league.weeks_to_file(room)
        for monday in sorted(filing.union(room.leaders if reseated else ())):
            room, week = league.file(room, monday, await store.week(room.code, monday))
            in_weeks.update(result.seat for day in week.days.values() for result in day.results)
            change.weeks |= {monday: week} if monday in filing else {}
            change.expires_at = store.clock.now() + timings.store_timeout
        change.weeks |= dict.fromkeys(before.leaders.keys() - room.leaders.keys())

        if change.score is not None or results.is_outdated(before, room):
            so_far = await store.score(room.code) if change.score is None else change.score
            room = results.without_unused_seats(room, so_far, in_weeks) if reseated else room
            room = results.with_score(room, so_far)
        change.state, change.kept_ms = room, upkeep.idle_ms(room, timings)
        if upkeep.is_busy(room):
            deadline = races.deadline(room, facts)
            change.kept_ms = timings.race_kept
            change.due_at = deadline.at if deadline else facts.now
        return change
