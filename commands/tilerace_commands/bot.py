"""The command that seats bots."""

import asyncio
from contextlib import suppress
from typing import Annotated

import typer

from tilerace.links import read_code, read_link
from tilerace.messages import STEPS_PER_S
from tilerace_client import Closed, Refused, process
from tilerace_client.address import find_server, invitation_to, read_server, redacted
from tilerace_client.bot import play
from tilerace_commands.flags import amount
from tilerace_commands.output import complain
from tilerace_server.config import Config


def bot(
    invitation: Annotated[str, typer.Argument(help="A room's link, or its code.")],
    count: Annotated[int, typer.Option(min=1, max=100, help="How many bots.")] = 1,
    tps: Annotated[float, amount(min=0.1, max=STEPS_PER_S, help="Tiles a second, about.")] = 3,
    server: Annotated[
        str, typer.Option(help="Where a code's room is.")
    ] = f"http://{Config.host}:{Config.port}/",
) -> None:
    """Seat bots in a room. They stay for rematches until Ctrl-C."""
    if "://" not in invitation and not find_server(invitation):
        invitation = invitation_to(read_server(server), read_room_code(invitation))
    with suppress(asyncio.CancelledError):
        raise typer.Exit(0 if process.run(_seat_bots(invitation, count, tps)) else 1)


def read_room_code(text: str) -> str:
    """A refusal quotes the text, which may be a mistyped link with a password in it."""
    return read_link(text).room or read_code(redacted(text))


async def _seat_bots(invitation: str, count: int, tps: float) -> bool:
    """One that cannot get in leaves the others playing."""
    problems: set[str] = set()

    async def seat(number: int) -> None:
        try:
            await play(invitation, number, tps, print)
        except (Closed, Refused) as error:
            if str(error) not in problems:
                complain(str(error))
            problems.add(str(error))

    bots = asyncio.gather(*map(seat, range(count)))
    process.on_stop(bots.cancel)
    await bots
    return not problems
