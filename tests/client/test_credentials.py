import pytest

from harness.processes import free_port
from tests.support.in_process import tilerace
from tilerace_client.address import authorization, find_server, read_invitation, read_server


@pytest.mark.parametrize(
    ("url", "pair"),
    [
        ("http://ana:sesame@a.test/", "YW5hOnNlc2FtZQ=="),
        ("http://:a%2Fb%20%E8%8A%9D@a.test/", "OmEvYiDoip0="),
        ("http://:p@ss:100%@a.test/@team/", "OnBAc3M6MTAwJQ=="),
    ],
)
def test_credentials_are_percent_decoded(url, pair):
    assert authorization(read_server(url)) == {"Authorization": f"Basic {pair}"}


def test_an_at_sign_elsewhere_is_no_password_and_a_password_is_no_room_code():
    url = "http://a.test:8765/@team/"
    assert (read_server(url), authorization(url)) == (url, {})
    assert read_invitation("https://:SESAME@a.test/AYJF13")[1] == "AYJF13"


def test_the_port_of_a_broken_link_is_not_taken_for_a_host():
    assert find_server("http://:x#y@a.test:8765/?room=K7QF2M") is None


@pytest.mark.parametrize("command", ["bot", "load", "verify"])
@pytest.mark.parametrize(
    "start",
    [
        "http://ana:sesame@127.0.0.1:port",
        "http://ana:sesame/x@{host}",
        "http://:sesame#x@{host}",
        "http://:sesame?x@{host}",
        "http://:[sesame@{host}",
        "http://127.0.0.1:1/sesame@{host}",
        "ftp://ana:sesame@{host}",
        "ana:sesame/@{host}",
    ],
)
def test_a_mistyped_address_is_refused_without_showing_its_password(command, start):
    link = start.format(host=f"127.0.0.1:{free_port()}")
    # With no scheme and no host to be found, `bot` would take a room's code to its default server.
    link += "/?room=K7QF2M&replay=abc" if "://" in link else ""
    code, output, errors = tilerace(command, link)
    assert (code, "sesame" in output + errors) == (2, False)
