"""A room's requests other than moves. All that are waiting are decided and written together."""

import asyncio
from collections import deque
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass
from time import monotonic

from tilerace_server.node.partition import Partition
from tilerace_server.node.rate_limits import TokenBucket
from tilerace_server.node.room.feed import Feed
from tilerace_server.node.room.member import Member
from tilerace_server.node.room.mirror import Mirror
from tilerace_server.node.services import Services
from tilerace_server.rules import presence, races, records, results, score, standings
from tilerace_server.rules.commands import Rule, decide
from tilerace_server.rules.records import Head
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Room
from tilerace_server.store.contract import RaceEnd, RoomWrite

# Deciding and writing a room costs about as much as it has seats, so that is the unit of work.
# Once the burst is spent, a full room is written five times a second.
_WORK_BURST, _WORK_PER_S = 20_000, 500


@dataclass(frozen=True, slots=True)
class Request:
    member: Member
    rule: Rule
    outcome: asyncio.Future[Member | Refusal]


class CommandQueue:
    """A socket has at most one request here, so the number of sockets bounds the queue."""

    def __init__(
        self, mirror: Mirror, feed: Feed, partition: Partition, services: Services
    ) -> None:
        self._mirror = mirror
        self._feed = feed
        self._store = partition.store
        self._heartbeat = partition.heartbeat
        self._storage = services.storage
        self._timings = services.timings
        self._requests: deque[Request] = deque()
        self._work = TokenBucket(_WORK_BURST, _WORK_PER_S)
        self._addresses: dict[str, str | None] = {}  # by connection, even after its socket closes
        self.records_gone: Container[str] = ()  # of those that the room offers

    def __iter__(self) -> Iterator[Request]:
        return iter(list(self._requests))

    def __len__(self) -> int:
        return len(self._requests)

    def submit(self, member: Member, rule: Rule) -> asyncio.Future[Member | Refusal]:
        request = Request(member, rule, asyncio.get_running_loop().create_future())
        self._requests.append(request)
        return request.outcome

    def answer_first(self, outcome: Member | Refusal) -> None:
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
        return [self._addresses.get(seat.connection.id) for seat in races.payers(self._mirror.room)]

    def has_work(self, members: Collection[Member]) -> bool:
        """Whether a request is waiting, or a closed socket or the clock has changed the room."""
        return bool(self._requests) or self._decide(members)[0] is not self._mirror.room

    async def commit(self, members: Collection[Member]) -> list[Refusal | None]:
        """Decides the first requests and stores the result. Gives each one's refusal, or None.

        Gives no outcomes if another writer came first. The mirror is then up to date again.
        """
        mirror, feed, store = self._mirror, self._feed, self._store
        room, outcomes = self._decide(members)
        version, revision = mirror.version, mirror.revision
        self._work.overdraw(monotonic(), 1 + len(room.seats) + len(room.freed))
        if room == mirror.room:
            # There is nothing to write, but a refusal is only right if the mirror was up to date.
            feed.note_version(await store.version(room.code), version)
            await feed.catch_up()
            return outcomes if mirror.revision == revision else []
        update = await store.write(await self._change(room))
        feed.take(update, version)
        await feed.catch_up()
        return outcomes if update.state else []

    def _decide(self, members: Collection[Member]) -> tuple[Room, list[Refusal | None]]:
        mirror = self._mirror
        racers = {each.connection.id: each.address for each in members if each.seat is not None}
        here = presence.LocalSockets(self._store.node, racers, len(members) - len(racers))
        seated = (seat.connection.id for seat in mirror.room.seats)
        self._addresses = {id: self._addresses.get(id) for id in seated} | racers
        no_record = self._storage.why_no_record(self.payers()) if mirror.room.in_race else None
        facts, heartbeat = self._heartbeat.facts(mirror.lanes, no_record), self._heartbeat.last
        room = presence.reconcile(
            mirror.room, here, presence.Leases(heartbeat.nodes, heartbeat.now), facts
        )
        room = records.withdraw(room, self.records_gone)
        return decide(room, [request.rule for request in self._requests], facts)

    async def _change(self, room: Room) -> RoomWrite:
        """Adds what rests on the room's score: the end of a race, the table and the usual times."""
        mirror, timings = self._mirror, self._timings
        # The mirror and the heartbeat may move on during an await, so they are read first.
        expires_at = self._store.clock.now() + timings.store_timeout
        kept_ms = timings.race_kept if room.in_race else timings.room_kept
        due = races.deadline(room, self._heartbeat.facts(mirror.lanes))
        change = RoomWrite(room, mirror.revision, expires_at, kept_ms, due.at if due else None)
        if (race := room.race) and results.race_has_ended(mirror.room, room):
            beat, counts = self._heartbeat.last, races.counts(mirror.lanes)
            head = Head(race, standings.results(room, mirror.lanes), race.starts_at - beat.skew)
            kept_ms = timings.bot_record_kept if head.bots_alone else timings.record_kept
            recorded = head if race.recorded else None
            change.race_end = RaceEnd(mirror.version, recorded, kept_ms, beat.outage_ended)
            so_far = await self._store.score(room.code)
            change.score = score.add(so_far, room, race, head.results) if counts else so_far
            change.state = results.with_score(room, change.score)
        elif results.is_outdated(mirror.room, room):
            change.state = results.with_score(room, await self._store.score(room.code))
        return change
