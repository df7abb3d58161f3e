"""Bots that race as people do: row by row, in bursts, with a slip now and then."""

import asyncio
import random
from collections.abc import Callable, Iterator

from tilerace import Board, solve
from tilerace.board import OPPOSITE
from tilerace_client.client import join
from tilerace_client.errors import Closed

_NAMES = ["Comet", "Pebble", "Mochi", "Rocket", "Noodle", "Ziggy", "Maple", "Turbo", "Pixel", "Fig"]
_SLIPS = 0.04  # of steps
_PAUSES = 0.1  # of steps, after which the bot thinks
_PAUSE_STEPS = 5  # how long it thinks, in the time of one step
_KICKED = 4002


def performance(board: Board, tps: float, chance: random.Random) -> Iterator[tuple[float, str]]:
    """Gives each letter with the seconds to wait before it. On average they come at `tps`."""
    board = board.copy()
    # A few steps at random first, so that no two bots play the same solution.
    opening = ""
    for _ in range(chance.randrange(2, 9)):
        onward = board.legal_moves.replace(OPPOSITE[opening[-1]] if opening else "-", "")
        if not board.solved:
            opening += chance.choice(onward)
            board.move(opening[-1])
    rest = solve(board, quick=True)
    board.undo(opening)
    beat = 1 / tps / (1 + _PAUSES * _PAUSE_STEPS)
    for letter in opening + rest:
        if chance.random() < _SLIPS:
            slip = chance.choice(board.legal_moves)
            yield from ((beat, slip), (2 * beat, OPPOSITE[slip]))
        thinking = _PAUSE_STEPS if chance.random() < _PAUSES else 0
        yield beat * (chance.uniform(0.6, 1.4) + thinking), letter
        board.move(letter)


async def play(invitation: str, number: int, tps: float, say: Callable[[str], None]) -> None:
    """Races in every rematch, until it is cancelled or kicked."""
    chance = random.Random()
    lap, turn = divmod(number, len(_NAMES))
    name = f"{_NAMES[turn]} {lap + 1}" if lap else _NAMES[turn]
    try:
        async with join(invitation, name) as client:
            say(f"{name} took seat {client.seat} in room {client.room.room}.")
            while True:
                await client.ready()
                board = await client.next_board()
                race = client.room.race
                for wait, letter in performance(board, tps * chance.uniform(0.8, 1.2), chance):
                    await asyncio.sleep(wait)
                    if not client.move(letter):
                        break
                else:
                    say(f"{name} solved the board of race {race}.")
    except Closed as closed:
        if closed.code != _KICKED:
            raise
        say(f"{name} was removed by the host.")
