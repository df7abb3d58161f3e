import pytest

from tests.support.evening import Evening
from tests.support.rooms import TIMINGS
from tilerace import messages as m
from tilerace_server.rules.refusal import Refusal


def refusal(action, *arguments):
    with pytest.raises(Refusal) as raised:
        action(*arguments)
    return raised.value.code, raised.value.fields.get("reason")


def with_a_stand_in():
    evening = Evening("A", "B")
    evening.hang_up("A")
    evening.wait(TIMINGS.host_away - 1)
    assert evening.room.host == 0
    evening.wait(1)
    return evening


def test_a_host_who_steps_out_to_send_the_link_is_waited_for_by_the_first_guest():
    evening = Evening("A")
    evening.hang_up("A")
    evening.wait(16_000)
    evening.join("B")
    evening.wait(TIMINGS.host_awaited - 1)
    assert evening.room.host == 0
    evening.wait(1)
    assert (evening.seen.host, evening.seen.creator) == (1, 0)


@pytest.mark.parametrize("absent_ms", [0, TIMINGS.seat_away, TIMINGS.owner_away - 16_000])
def test_a_stand_in_cannot_touch_what_is_the_owners_who_is_host_again_on_coming_back(absent_ms):
    evening = with_a_stand_in()
    evening.join("other tab")
    evening.wait(absent_ms)
    for message in (
        m.Kick(0),
        m.Rename("Sleepy", 0),
        m.HandOver(0, 1),
        m.HandOver(0, 2),
        m.ChangeSettings({"title": "Mine"}),
        m.ChangeSettings({"league": {}}),
    ):
        assert refusal(evening.send, "B", message) == ("not_host", "creator")
    evening.resume("A")
    assert (evening.seen.host, evening.seen.creator) == (0, 0)


def test_the_next_host_owns_the_room_once_its_owner_has_been_away_for_30_days():
    evening = with_a_stand_in()
    evening.wait(TIMINGS.owner_away)
    evening.resume("A")
    assert (evening.seen.host, evening.seen.creator) == (1, 1)


def test_one_who_takes_over_from_an_owner_who_left_keeps_the_room_through_an_absence():
    evening = Evening("A", "B", "C")
    evening.send("A", m.Leave())
    evening.hang_up("B")
    evening.wait(17_000)
    assert evening.seen.host == 2
    evening.resume("B")
    assert (evening.seen.host, evening.seen.creator) == (1, 1)


def test_the_owner_sees_what_a_stand_in_did_and_can_undo_a_removal():
    evening = Evening("A", "B", "C", rounds=2)
    evening.race("C", "A")
    table = evening.table
    evening.hang_up("A")
    evening.wait(TIMINGS.host_away)
    evening.send("B", m.Kick(2))
    evening.send("B", m.ChangeSettings({"locked": True}))
    evening.resume("A")
    removals = [(each.name, each.removed_by) for each in evening.seen.absent]
    assert (removals, evening.seen.locked_by) == ([("C", 1)], 1)
    evening.send("A", m.Readmit(2))
    evening.resume("C")
    assert (evening.seat("C"), evening.table) == (2, table)
    assert refusal(evening.send, "A", m.Readmit(2)) == ("bad_message", "no_such_seat")


def test_whoever_can_come_back_to_a_locked_room_is_listed_and_can_be_removed():
    evening = Evening("A", "B")
    evening.as_host(m.ChangeSettings({"locked": True}))
    evening.send("B", m.Leave())
    (listed,) = evening.seen.absent
    evening.as_host(m.Kick(listed.seat))
    assert refusal(evening.join, "B") == ("bad_token", "kicked")


def test_a_lock_with_no_owner_lapses():
    evening = Evening("A", locked=True)
    evening.send("A", m.Leave())
    evening.join("B")
    assert (evening.seen.settings.locked, evening.seen.host, evening.seen.creator) == (False, 1, 1)


def test_a_guest_who_came_after_the_host_went_silent_waits_as_for_one_who_stepped_out():
    evening = Evening("A")
    heard = {evening.sockets["A"].id: evening.now}
    evening.wait(5000)
    evening.join("B")
    evening.last_heard = heard
    evening.hang_up("A")
    evening.wait(TIMINGS.host_awaited - 1)
    assert evening.room.host == 0
    evening.wait(1)
    assert evening.room.host == 1


def test_a_room_remembers_200_members_with_their_scores_and_passers_by_push_none_out():
    evening = Evening("A")
    for group in range(3):
        members = [f"member {group} {number}" for number in range(67)]
        for device in members:
            evening.join(device)
        evening.race("A")
        for device in members:
            del evening.sockets[device]
        evening.wait(0)
        evening.wait(TIMINGS.seat_away)
    for visitor in map(str, range(150)):
        evening.join(visitor)
        evening.send(visitor, m.Leave())
    names = {racer.name for racer in evening.running_score.racers}
    assert (len(names), "member 0 1" in names, "member 0 2" in names) == (200, False, True)
    evening.resume("member 0 2")


def test_the_role_goes_back_to_an_absent_creator_when_a_lone_stand_in_leaves():
    evening = with_a_stand_in()
    evening.send("B", m.Leave())
    evening.join("C")
    assert evening.room.host == 0


@pytest.mark.parametrize("raced", [False, True])
def test_a_creator_who_left_comes_back_as_a_guest(raced):
    evening = Evening("A", "B")
    if raced:
        evening.race("A")
    evening.send("A", m.Leave())
    evening.join("A")
    assert (evening.seat("A"), evening.seen.host, evening.seen.creator) == (0, 1, 1)
    evening.send("B", m.Kick(0))


@pytest.mark.parametrize("has_left", [False, True])
def test_a_removal_sticks(has_left):
    evening = Evening("A", "B", rounds=2)
    evening.race("B")
    if has_left:
        evening.send("B", m.Leave())
    evening.as_host(m.Kick(1))
    assert evening.table == [(1, "A", 0)]
    for enter in (evening.join, evening.resume):
        assert refusal(enter, "B") == ("bad_token", "kicked")
    assert refusal(evening.as_host, m.Kick(1)) == ("bad_message", "no_such_seat")


def test_a_crowd_of_passers_by_does_not_make_the_room_forget_a_removal():
    evening = Evening("A", "B")
    evening.as_host(m.Kick(1))
    for visitor in map(str, range(150)):
        evening.join(visitor)
        evening.send(visitor, m.Leave())
    assert (len(evening.room.freed), refusal(evening.join, "B")[1]) == (100, "kicked")


@pytest.mark.parametrize("has_left", [False, True])
def test_a_name_that_the_host_gave_sticks(has_left):
    evening = Evening("A", "Rude")
    renaming, leaving = ("A", m.Rename("Polite", 1)), ("Rude", m.Leave())
    for step in (leaving, renaming) if has_left else (renaming, leaving):
        evening.send(*step)
    for _ in range(2):
        evening.join("Rude")
        assert (evening.seen.racers[1].name, evening.seen.racers[1].named_by_host) == (
            "Polite",
            True,
        )
    assert refusal(evening.send, "Rude", m.Rename("Rude")) == ("not_host", "named_by_host")


def test_a_locked_room_lets_in_only_those_who_hold_a_seat_s_token():
    evening = Evening("A", "B", "C", locked=False)
    evening.send("C", m.Leave())
    evening.as_host(m.ChangeSettings({"locked": True}))
    assert refusal(evening.join, "D") == ("room_full", "locked")
    evening.join("B")
    evening.join("C")
    evening.as_host(m.ChangeSettings({"locked": False}))
    evening.join("D")
    assert [racer.seat for racer in evening.seen.racers] == [0, 1, 2, 3]


@pytest.mark.parametrize("absent_ms", [None, 0, TIMINGS.seat_away], ids=["here", "away", "freed"])
def test_a_handed_over_seat_opens_with_the_newcomer_s_token_alone(absent_ms):
    evening = Evening("A", "B", "laptop")
    if absent_ms is not None:
        evening.hang_up("B")
        evening.wait(absent_ms)
    evening.as_host(m.HandOver(1, 2))
    evening.resume("laptop")
    assert [(seat.name, seat.token_hash) for seat in evening.room.seats[1:]] == [("B", "laptop")]
    for enter in (evening.join, evening.resume):
        assert refusal(enter, "B") == ("bad_token", "handed_over")


def test_a_bot_s_seat_that_is_handed_to_a_person_is_a_person_s():
    evening = Evening("A", rounds=2)
    evening.join("Bot", bot=True)
    evening.race("Bot")
    evening.join("B")
    evening.hand_over("Bot", "B")
    lines = evening.seen.racers[0], evening.seen.match.racers[0], evening.running_score.racers[0]
    assert [(line.seat, line.bot) for line in lines] == [(1, False)] * 3


def test_a_creator_who_takes_another_seat_takes_the_role_along():
    evening = Evening("A", "B")
    evening.hand_over("B", "A")
    assert (evening.seen.host, evening.seen.creator) == (1, 1)


@pytest.mark.parametrize(("seat", "to"), [(1, 1), (9, 1), (1, 9), (2, 1)])
def test_a_seat_is_handed_only_to_someone_else_and_not_once_its_racer_has_left(seat, to):
    evening = Evening("A", "B", "C")
    evening.send("C", m.Leave())
    assert refusal(evening.as_host, m.HandOver(seat, to))[0] == "bad_message"
