import asyncio
import re
import sys
import time

import pytest

from harness.processes import ROOT, free_port
from harness.relay import Relay
from harness.waiting import eventually
from tests.support.wire import BOARD, SOLUTION
from tilerace import IllegalMove, InputError, Size, messages, read_board, solve
from tilerace_client import Closed, Refused, create, join, resume, watch
from tilerace_client.address import read_invitation

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/clients.md").read_text(), re.DOTALL)
QUICK = {"board": BOARD, "countdown_s": 0}


def finished(room):
    return room.phase == "finished"


async def run_example(number, *args):
    return await asyncio.create_subprocess_exec(
        sys.executable, "-c", EXAMPLES[number], *args, stdout=asyncio.subprocess.PIPE
    )


async def test_the_bot_in_the_docs_races_and_stays(node):
    host = await node.create(board=BOARD)
    bot = await run_example(0, f"{node.url}?room={host.code}")
    try:
        for race in (1, 2):
            await host.sees_racer(1, bot=True, ready=True)
            await host.do("settings", settings={"board": BOARD})
            await host.do("start")
            await host.sees_racer(1, place=1)
            await host.do("end", race=race)
    finally:
        bot.terminate()
        await bot.wait()


async def test_the_plain_client_in_the_docs_races(node):
    client = await run_example(2, f"ws{node.url[4:]}ws")
    output, _ = await client.communicate()
    assert client.returncode == 0
    assert re.fullmatch(rb"place 1 in \d+ ms\n", output)


async def test_a_race_with_events_and_a_watcher(site):
    async with (
        create(site.url, "Ana", QUICK) as ana,
        join(ana.invitation, "Bo", bot=False) as bo,
        watch(ana.invitation) as watcher,
    ):
        with pytest.raises(Refused) as refusal:
            await bo.start()
        assert refusal.value.code == "not_host"
        await ana.start()
        assert str(await bo.next_board()) == BOARD
        with pytest.raises(IllegalMove):
            bo.move("LRR")
        events = watcher.events()
        assert isinstance(await anext(events), messages.Room)
        bo.move("LL")
        async for event in events:
            if isinstance(event, messages.Standings):
                break
        assert (event.rows[0].moves, str(watcher.board_of(1))) == ("LL", "1 2 3/4 5 0/7 8 6")
        assert (bo.move("U"), bo.move("D")) == (True, False)
        await ana.give_up()
        room = await watcher.until(finished)
        assert [(r.name, r.bot, r.place) for r in room.racers] == [
            ("Bo", False, 1),
            ("Ana", True, None),
        ]


async def test_it_reconnects_resends_and_repeats_a_command_without_doubling_it(node):
    async with Relay(node.port) as relay, create(relay.url, "Ana", QUICK) as ana:
        relay.down = lambda data: relay.cut() or b"" if b"countdown" in data else data
        starting = asyncio.create_task(ana.start())
        await eventually(lambda: not ana.online)
        relay.down = lambda data: data
        await starting
        await ana.next_board()
        relay.mute()
        ana.move("UDL")
        await asyncio.sleep(0)
        relay.cut()
        ana.move("LU")
        room = await ana.until(finished)
        assert (room.race, room.racers[0].steps) == (1, 5)


async def test_a_long_solution_at_once_is_paced_within_the_limit(node):
    async with create(node.url, "Ana", QUICK) as ana:
        errors = []
        ana.listen(lambda message: isinstance(message, messages.Error) and errors.append(message))
        await ana.start()
        await ana.next_board()
        ana.move("UD" * 120 + SOLUTION)
        assert ((await ana.until(finished)).racers[0].steps, errors) == (243, [])


async def test_moves_made_just_before_the_block_ends_are_stored(node):
    host = await node.create(board=BOARD)
    async with join(f"{node.url}?room={host.code}", "Bo") as bo:
        await host.do("start")
        await bo.next_board()
        bo.move("UD" * 110 + SOLUTION)
    await host.sees_racer(1, left=True, place=1, steps=223)


async def test_moves_in_a_tight_loop_share_messages(node):
    async with Relay(node.port) as relay, create(relay.url, "Ana", QUICK) as ana:
        await ana.start()
        await ana.next_board()
        sent, began = [], time.monotonic()
        relay.up = lambda data: sent.append(len(data)) or data
        for letter in "UD" * 100:
            ana.move(letter)
            await asyncio.sleep(0)
        await ana.stored()
        assert (sum(sent) - 200) / 50 <= 2 + 200 * (
            time.monotonic() - began
        )  # 50 bytes around each


async def test_a_listener_s_fault_reaches_the_script(node):
    async with create(node.url, "Ana") as ana:
        ana.listen(lambda message: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await ana.ready()


async def test_boards_sizes_and_letters_are_taken_as_a_bot_holds_them(node):
    async with create(node.url, "Ana", QUICK | {"board": read_board(BOARD)}) as ana:
        await ana.start()
        await ana.next_board()
        ana.move(list(SOLUTION))
        assert (await ana.until(finished)).racers[0].place == 1
        assert (await ana.score(Size(3, 3))).size == "3x3"
        await ana.settings(league={"size": Size(5, 4)})
        assert ana.room.settings.league.size == "5x4"


async def test_a_setting_that_cannot_be_sent_is_not_blamed_on_the_connection(node):
    with pytest.raises(TypeError, match="object"):
        async with create(node.url, "Ana", {"seed": object()}):
            pytest.fail("it got in")


async def test_letters_for_an_ended_race_do_not_reach_the_next(node):
    async with create(node.url, "Ana", QUICK) as ana:
        await ana.start()
        await ana.next_board()
        await ana.end()
        await ana.start()
        await ana.until(lambda room: room.phase == "racing")
        assert not ana.move("L")
        ana.move(solve(await ana.next_board()))
        assert (await ana.until(finished)).racers[0].place == 1


async def test_the_commands_of_an_evening(node):
    async with create(node.url, "Ana", {**QUICK, "rounds": 2}) as ana:
        async with join(ana.invitation, "Bo", keep_seat=True):
            await ana.sit_out()
            await ana.rename("Bob", seat=1)
        await ana.until(lambda room: not room.racers[1].connected)
        async with join(ana.invitation, "Laptop") as laptop:
            await ana.hand_over(1, to=laptop.seat)
            await laptop.until(lambda _: laptop.seat == 1)
            await ana.start()
            await laptop.next_board()
            await ana.lock()
            laptop.move(SOLUTION[0], helped=True)
            laptop.move(SOLUTION[1:])
            room = await ana.until(finished)
            assert (room.settings.locked, room.racers[0].helped) == (True, True)
            assert [(racer.name, racer.points) for racer in room.match.racers] == [("Bob", 1)]
            assert [racer.name for racer in (await ana.score("3x3")).racers] == ["Bob"]
            with pytest.raises(Refused, match="bad_message"):
                await ana.score("1")
        await ana.kick(1)
        assert ana.room.match.racers == []


async def test_a_kept_seat_can_be_resumed_and_any_other_is_freed(node):
    host = await node.create()
    link = f"{node.url}?room={host.code}"
    async with join(link, "Bo", keep_seat=True) as first:
        await host.sees_racer(1)
    async with resume(link, first.token) as second:
        assert second.seat == 1
    await host.until(lambda: not host.racer(1))


@pytest.mark.parametrize("stray", [messages.Start(), messages.Rename("Ana", 0)], ids=repr)
async def test_the_refusal_of_a_message_that_was_only_sent_fails_no_later_request(node, stray):
    async with create(node.url, "Ana") as ana, join(ana.invitation, "Bo") as bo:
        heard = []
        bo.listen(heard.append)
        bo.send(messages.Ping(1))
        bo.send(stray)
        await bo.rename("Bob")
        assert bo.me.name == "Bob"
        assert [each.code for each in heard if isinstance(each, messages.Error)] == ["not_host"]
        bo.send(messages.Ready(True))
        with pytest.raises(Refused, match="not_host"):
            await bo.start()


async def test_scores_that_are_asked_for_together_each_get_their_own(node):
    async with create(node.url, "Ana") as ana:
        sizes = ["3x3", "4x4", "5x5"] * 3
        assert [score.size for score in await asyncio.gather(*map(ana.score, sizes))] == sizes


async def test_what_cannot_be_mended_is_raised(node):
    host = await node.create()
    async with join(f"{node.url}?room={host.code}", "Bo") as bo:
        await host.do("kick", seat=1)
        with pytest.raises(Closed) as closed:
            await bo.next_board()
        assert closed.value.code == 4002
    for link, error, cause in (
        (f"{node.url}?room=ZZZZZZ", Refused, "no_such_room"),
        (f"{node.url}elsewhere/?room=ZZZZZZ", Closed, "404"),
        (f"http://127.0.0.1:{free_port()}/?room=ZZZZZZ", Closed, "Cannot reach"),
    ):
        with pytest.raises(error, match=cause):
            async with join(link, "Bo"):
                pytest.fail("it got in")


async def test_a_first_socket_waits_its_turn_at_a_crowded_server(node):
    async with Relay(node.port) as relay:
        relay.handshake = 2.2  # longer than a socket that is in a room may be silent
        async with create(relay.url, "Ana", patience_s=6) as ana:
            assert ana.online


async def test_a_silent_server_is_noticed_and_given_up_on(node):
    async with Relay(node.port) as relay, create(relay.url, "Ana", patience_s=2) as ana:
        relay.refusing = True
        relay.mute()
        with pytest.raises(Closed):
            await ana.wait_closed()


@pytest.mark.parametrize(
    ("link", "server"),
    [
        (" https://example.org/puzzle/?room=k7q-f2m&x=1#top\n", "https://example.org/puzzle/"),
        ("localhost:8765?room=K7QF2M", "http://localhost:8765/"),
        ("wss://example.org/ws?room=K7QF2M", "https://example.org/"),
    ],
)
def test_invitations_as_people_paste_them(link, server):
    assert read_invitation(link) == (server, "K7QF2M")


@pytest.mark.parametrize("link", ["https://example.org/", "ftp://a/?room=K7QF2M", "http://[/", ""])
def test_a_wrong_invitation_is_refused(link):
    with pytest.raises(InputError):
        read_invitation(link)
