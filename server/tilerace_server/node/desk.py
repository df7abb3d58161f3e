"""A room's requests on this node, other than moves. All that wait share one compare-and-set."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from tilerace_server.node.audience import Audience, Member
from tilerace_server.node.services import Services
from tilerace_server.node.track import Track
from tilerace_server.rules import presence, records, score
from tilerace_server.rules.commands import Rule, decide
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.state import Facts, Room
from tilerace_server.store.contract import Change, Closing


@dataclass(slots=True)
class _Request:
    member: Member
    rule: Rule
    granted: Callable[[], None]
    outcome: asyncio.Future[Refusal | None]


class Desk:
    """Each socket has at most one request here, so the sockets bound the queue."""

    def __init__(self, track: Track, audience: Audience, services: Services) -> None:
        self._mirror = track.mirror
        self._track = track
        self._audience = audience
        self._services = services
        self._requests: deque[_Request] = deque()

    @property
    def due(self) -> bool:
        """Whether there is anything to decide, by request or by the passing of time."""
        return bool(self._requests) or self._decide([])[0] is not self._mirror.room

    def submit(
        self, member: Member, rule: Rule, granted: Callable[[], None]
    ) -> asyncio.Future[Refusal | None]:
        """`granted` is called once the rule's effect is stored, before anything else is decided."""
        outcome: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self._requests.append(_Request(member, rule, granted, outcome))
        return outcome

    def refuse_all(self, refusal: Refusal) -> None:
        self._answer([refusal] * len(self._requests))

    async def try_once(self) -> None:
        """Answers the requests, unless another writer came first."""
        mirror, feed, store = self._mirror, self._track.feed, self._services.store
        if self._requests and self._track.batch():
            # Moves that came before a request count before it.
            await self._services.ledger.store_now([self._track])
        rules = [request.rule for request in self._requests]
        room, outcomes = self._decide(rules)
        version, revision = mirror.version, mirror.revision
        if room == mirror.room:
            # Nothing to write, but a refusal must not rest on a stale mirror.
            feed.hear(await store.version(room.code), version)
            await feed.catch_up()
            stands = mirror.revision == revision
        else:
            update = await store.write(await self._change(room))
            feed.take(update, version)
            await feed.catch_up()
            stands = update.state is not None
        if stands:
            self._answer(outcomes)

    def _decide(self, rules: list[Rule]) -> tuple[Room, list[Refusal | None]]:
        services, members = self._services, self._audience.members
        now, pulse = services.heart.now(), services.heart.last
        facts = Facts(now, now - pulse.asleep, self._mirror.finishes, services.timings)
        links = {member.link.id for member in members if member.seat is not None}
        watchers = len(members) - len(links)
        roll = presence.Roll(services.store.node, links, watchers, pulse.leases, pulse.now)
        return decide(presence.call(self._mirror.room, roll, facts), rules, facts)

    async def _change(self, room: Room) -> Change:
        """Reads the mirror before it awaits, since the mirror may then move on."""
        mirror, timings = self._mirror, self._services.timings
        change = Change(room, mirror.revision, self._services.heart.now() + timings.store_timeout)
        if room.race and room.phase == "finished" and mirror.room.phase == "racing":
            head, lanes = records.head(room, room.race), mirror.lanes
            bots_alone = all(entrant.bot for entrant in head.entrants)
            kept = timings.bot_record_kept if bots_alone else timings.record_kept
            # If the score or a finish changes meanwhile, so does the revision, and the write fails.
            so_far = await self._services.store.score(room.code)
            change.closing = Closing(head, kept, score.add(so_far, room, room.race, lanes))
        return change

    def _answer(self, outcomes: list[Refusal | None]) -> None:
        members = []
        for refusal in outcomes:
            request = self._requests.popleft()
            if not refusal:
                request.granted()
            request.member.leaving = False
            if request.member in self._audience.members:
                members.append(request.member)
            if not request.outcome.done():
                request.outcome.set_result(refusal)
        self._audience.verify(members)
        self._audience.show_room(members)
