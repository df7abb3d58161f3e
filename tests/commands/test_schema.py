import json

import pytest
from jsonschema import Draft202012Validator

from tests.support.in_process import tilerace
from tests.support.wire import SOLUTION
from tilerace_server.node.session import Malformed, read_message


@pytest.fixture(scope="module")
def schema():
    printed = json.loads(tilerace("schema")[1])
    Draft202012Validator.check_schema(printed)
    return printed


def validator(schema, direction):
    return Draft202012Validator({"$ref": f"#/$defs/{direction}", "$defs": schema["$defs"]})


async def test_all_that_a_server_sends_in_a_match_fits_the_schema(schema, node):
    host, guest = await node.race(2, rounds=2)
    await guest.refused("move", race=1, at=0, moves="R")
    await host.move(SOLUTION[0])
    await host.sees_racer(steps=1)
    await host.move(SOLUTION[1:], at=1)
    await guest.do("leave")
    await host.sees(phase="finished")
    await host.do("score")
    heard = [*host.heard, *guest.heard]
    assert {"standings", "error", "score", "left"} <= {message["type"] for message in heard}
    for message in heard:
        validator(schema, "ServerMessage").validate(message)


@pytest.mark.parametrize(
    ("message", "valid"),
    [
        ({"type": "create", "name": "Ana", "settings": {"rounds": 3}, "token": "a" * 22}, True),
        ({"type": "create", "name": "Ana", "token": "a" * 22 + "\n"}, False),
        ({"type": "create"}, False),
        ({"type": "move", "race": 1, "at": 0, "moves": "LU", "later_field": 1}, True),
        ({"type": "move", "race": 1, "at": -1, "moves": "LU"}, False),
        ({"type": "move", "race": 1, "at": 0, "moves": "L2"}, False),
        ({"type": "pong", "id": 1}, False),
    ],
)
def test_the_schema_and_the_server_take_the_same_messages(schema, message, valid):
    assert validator(schema, "ClientMessage").is_valid(message) == valid
    assert isinstance(read_message(json.dumps(message)), Malformed) != valid
