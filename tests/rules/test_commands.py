import json
import re

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.processes import ROOT
from tests.support.rooms import DRAW, STARTS_AT, a_race, a_room, a_seat, at, moved, racing
from tests.support.wire import BOARD
from tilerace import messages as m
from tilerace_server.node.session import Malformed, read_message
from tilerace_server.rules.commands import EntryCommand, SeatCommand, decide
from tilerace_server.rules.refusal import Refusal
from tilerace_server.rules.settings import NAMES
from tilerace_server.rules.state import Connection, RoomState
from tilerace_server.rules.view import view
from tilerace_server.store.formats import read_room

DOCUMENTED_CODES = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/protocol.md").read_text(), re.M)


def sent_by(seat, message):
    return SeatCommand(message, a_seat(seat).connection, DRAW)


def test_requests_behind_a_change_of_phase_wait_until_it_is_stored():
    rules = [sent_by(1, m.Ready(True)), sent_by(0, m.Start()), sent_by(1, m.Ready(True))]
    room, outcomes = decide(a_room(a_seat(0), a_seat(1)), rules, at(0))
    assert (room.phase, outcomes, room.seats[1].ready) == ("countdown", [None, None], False)


def test_a_deadline_that_is_due_comes_before_any_request():
    room = a_room(a_seat(0), race=a_race(phase="countdown"))
    room, outcomes = decide(room, [sent_by(0, m.GiveUp())], at(STARTS_AT))
    assert (room.phase, outcomes) == ("racing", [])


def test_a_refusal_does_not_stop_the_requests_behind_it():
    rules = [sent_by(1, m.Start()), sent_by(1, m.Ready(True))]
    room, (refusal, granted) = decide(a_room(a_seat(0), a_seat(1)), rules, at(0))
    assert (refusal.code, granted, room.seats[1].ready) == ("not_host", None, True)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)
TEXTS = st.sampled_from(["3x3", "1 2/0 3", BOARD, "corner", "LU", "K7QF2M", "\ud800", ""])
NUMBERS = st.sampled_from([0, 1, 2, 5, -1, 2**63])
SETTINGS = st.dictionaries(st.sampled_from(NAMES), TEXTS | NUMBERS | ANYTHING, max_size=2)
LIKELY = {"settings": SETTINGS, "race": NUMBERS, "seat": NUMBERS, "to": NUMBERS, "token": st.none()}
LIKELY |= dict.fromkeys(("ready", "watch", "bot", "sit_out"), st.booleans())


def fields_of(kind):
    """Mostly of the right types, or few messages would reach the rules."""
    fields = {name: LIKELY.get(name, TEXTS) for name in kind.__struct_fields__}
    tag = {"type": st.just(kind.__struct_config__.tag)}
    return st.fixed_dictionaries(tag | fields) | st.fixed_dictionaries(
        tag, optional=dict.fromkeys(fields, ANYTHING)
    )


MESSAGES = st.sampled_from((m.Entry | m.Command).__args__).flatmap(fields_of).map(json.dumps)
ROOMS = st.sampled_from([a_room(a_seat(0), a_seat(1)), racing()])


@settings(max_examples=1000)
@given(MESSAGES | st.text(), ROOMS, st.sampled_from([0, 1]))
def test_any_text_gives_a_documented_refusal_or_a_room_that_can_be_stored(text, room, seat):
    message, facts = read_message(text), at(STARTS_AT, *[moved()] * 2 * bool(room.race))
    if isinstance(message, Malformed):
        refusal = Refusal("bad_message", message.problem)
    else:
        rule = sent_by(seat, message)
        if isinstance(message, m.Entry):
            rule = EntryCommand(message, Connection("new", "here", 0), "new hash", 1)
            room = RoomState(room.code) if isinstance(message, m.Create) else room
        room, (refusal,) = decide(room, [rule], facts)
    if refusal:
        assert refusal.code in DOCUMENTED_CODES
        assert str(refusal).endswith(".")
    else:
        assert read_room(msgspec.json.encode(room)) == room
        assert len(view(room, facts).racers) == len(room.seats)
        assert room.seat(room.host)
