import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tilerace import InputError
from tilerace.links import CODE_ALPHABET, Link, read_code, read_link
from tilerace_client.address import find_server, read_invitation

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/links.json").read_text("utf-8"))
HOST = "https://race.example.org/"


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: ascii(vector["text"]))
def test_links_and_codes_as_people_paste_them(vector):
    text = vector["text"]
    assert read_link(text) == Link(vector["room"], vector["replay"], vector["challenge"])
    if vector["room"]:
        assert read_code(text) == vector["room"]
    if vector["room"] and HOST in text:
        server, code = read_invitation(text)
        assert server in (HOST, f"{HOST}puzzle/", f"{HOST}TEAM42/")
        assert code == vector["room"]


@pytest.mark.parametrize(
    ("text", "server"),
    [
        ("https://host/puzzle/AYJF13。", "https://host/puzzle/"),
        ("https://host/TEAM42/?room=AYJF13", "https://host/TEAM42/"),
        ("https://host/a%20b/?room=AYJF13", "https://host/a%20b/"),
        ("https://other/，https://host/?room=AYJF13", "https://host/"),
        ("[http://[::1]:8765/?room=AYJF13]", "http://[::1]:8765/"),
        ("https://ana:sesame@例子.cn/?room=AYJF13", "https://ana:sesame@例子.cn/"),
        ("ana:sesame@[::1]:8765?room=AYJF13", "http://ana:sesame@[::1]:8765/"),
        ("链接：192.168.1.5:8765/AYJF13", "http://192.168.1.5:8765/"),
        ("(host/puzzle?replay=0)", "http://host/puzzle/"),
        ("https://host/puzzle/api/races/0", "https://host/puzzle/"),
        ("Room: AYJF13", None),
        ("/AYJF13", None),
        ("https://host/", None),
    ],
)
def test_the_server_is_that_of_the_link_to_the_room_or_race(text, server):
    assert find_server(text) == server


CHAT = st.text("快来玩。，！（）【】“”()<>.,!* \n\u200b😀", max_size=8)


@given(CHAT, st.text(CODE_ALPHABET, min_size=6, max_size=6), CHAT)
def test_no_chat_around_an_invitation_changes_it(before, code, after):
    assert read_code(before + code + after) == code
    for path in (f"?room={code}", code):
        assert read_invitation(before + HOST + path + after) == (HOST, code)


@given(
    st.text() | st.lists(st.sampled_from([*"?&=%/:#[@ ", "room", "http://", "A1B"])).map("".join)
)
def test_any_text_gives_an_invitation_or_a_one_line_refusal(text):
    try:
        assert len(read_invitation(text)[1]) == 6
    except InputError as error:
        assert str(error).isprintable()
