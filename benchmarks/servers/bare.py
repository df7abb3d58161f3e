"""The floor: Tilerace's traffic on its event loop, with no checks, no limits and no store.

It reads each move, and sends each room's letters back to its sockets every 100 ms. It understands
only what the driver sends.
"""

import asyncio
import sys
from dataclasses import dataclass, field
from typing import Any, cast

import msgspec
import uvloop
from websockets.frames import Frame, Opcode
from websockets.http11 import Request
from websockets.server import ServerProtocol
from websockets.speedups import apply_mask

TICK_S = 0.1
LETTER_AT = -3  # in {"type":"move",…,"moves":"L"}


@dataclass
class Room:
    board: str
    racers: list["Racer"] = field(default_factory=list)

    def broadcast(self, **message: Any) -> None:
        framed = Frame(Opcode.TEXT, msgspec.json.encode(message)).serialize(mask=False)
        for racer in self.racers:
            racer.transport.write(framed)

    def send_room(self, phase: str) -> None:
        racers = [
            {"seat": seat, "steps": 0, "board": self.board} for seat in range(len(self.racers))
        ]
        self.broadcast(type="room", phase=phase, racers=racers)

    def send_standings(self) -> None:
        rows = []
        for seat, racer in enumerate(self.racers):
            if racer.letters:
                racer.steps += len(racer.letters)
                rows.append((seat, racer.steps, 30, racer.letters.decode()))
                racer.letters.clear()
        if rows:
            self.broadcast(type="standings", race=1, rows=rows)


rooms: list[Room] = []


class Racer(asyncio.Protocol):
    room: Room

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.handshake: ServerProtocol | None = ServerProtocol()
        self.letters, self.steps = bytearray(), 0

    def data_received(self, data: bytes) -> None:
        if self.handshake:
            self.handshake.receive_data(data)
            (request,) = self.handshake.events_received()
            self.transport.write(self.handshake.accept(cast(Request, request)).serialize())
            self.handshake = None
            return
        while data:  # whole frames of under 126 bytes
            end = 6 + (data[1] & 127)
            text, data = apply_mask(data[6:end], data[2:6]), data[end:]
            if text.startswith(b'{"type":"move"'):
                self.letters.append(text[LETTER_AT])
            else:
                self.obey(msgspec.json.decode(text))

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.handshake:
            self.room.racers.clear()  # the run is over

    def obey(self, message: dict[str, Any]) -> None:
        if message["type"] == "start":
            self.room.send_room("racing")
            return
        if message["type"] == "create":
            rooms.append(Room(message["settings"]["board"]))
        number = int(message.get("room", len(rooms) - 1))
        self.room = rooms[number]
        Room("", [self]).broadcast(type="welcome", room=str(number), seat=len(self.room.racers))
        self.room.racers.append(self)
        self.room.send_room("lobby")


async def serve(port: int) -> None:
    loop = asyncio.get_running_loop()
    await loop.create_server(Racer, "127.0.0.1", port)
    due = loop.time()
    while True:
        due += TICK_S
        await asyncio.sleep(due - loop.time())
        for room in rooms:
            room.send_standings()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1])))
