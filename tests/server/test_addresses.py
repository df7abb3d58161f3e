"""Which address a request's limits count against."""

from ipaddress import ip_network

import pytest
from starlette.datastructures import Headers

from tilerace_server import logs
from tilerace_server.config import Config
from tilerace_server.net.addresses import is_from_outside, limited_address

PROXY = "10.0.0.1"
NEAREST = Config(trusts_nearest_proxy=True)
CONFIG = Config(trusted_proxies=(ip_network("10.0.0.0/8"),))


@pytest.mark.parametrize(
    ("forwarded", "address"),
    [
        ("198.51.100.7", "198.51.100.7"),
        ("198.51.100.7:50123", "198.51.100.7"),
        ("2001:db8::7", "2001:db8::/64"),
        ("2001:db8::7:443", "2001:db8::/64"),
        ("[2001:db8::7]", "2001:db8::/64"),
        ("[2001:db8::7]:50123", "2001:db8::/64"),
        ("[::ffff:198.51.100.7]:50123", "198.51.100.7"),
        ("203.0.113.9, 198.51.100.7:50123, 10.0.0.2:80", "198.51.100.7"),
        ("198.51.100.7:port", PROXY),
        ("[2001:db8::7", PROXY),
        ("unknown:80", PROXY),
    ],
)
def test_a_forwarded_address_counts_without_its_port(forwarded, address):
    assert limited_address(PROXY, Headers({"X-Forwarded-For": forwarded}), CONFIG) == address


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted"),
    [
        ("127.0.0.1", None, None),
        ("::ffff:127.0.0.1", None, None),
        ("127.0.0.1", "203.0.113.1", "127.0.0.1"),
        ("203.0.113.1", "127.0.0.1", "203.0.113.1"),
        ("10.0.0.2", "203.0.113.1", "203.0.113.1"),
        ("10.0.0.2", "198.51.100.1, 203.0.113.1, 10.0.0.3", "203.0.113.1"),
        ("10.0.0.2", "127.0.0.1", "127.0.0.1"),
        ("10.0.0.2", "nonsense", "10.0.0.2"),
        ("10.0.0.2", "198.51.100.1", None),
        ("2001:db8::1:2", None, "2001:db8::/64"),
    ],
)
def test_forwarded_addresses_count_only_from_a_trusted_proxy(peer, forwarded, counted):
    config = Config(
        trusted_proxies=(ip_network("10.0.0.0/8"),),
        exempt_networks=(ip_network("198.51.100.0/24"),),
    )
    headers = Headers({"X-Forwarded-For": forwarded} if forwarded else {"Host": "localhost"})
    assert limited_address(peer, headers, config) == counted


@pytest.mark.parametrize(
    ("config", "peer", "headers", "counted", "told"),
    [
        (Config(), "127.0.0.1", {"X-Forwarded-For": "203.0.113.1"}, "203.0.113.1", None),
        (Config(), "::1", {"X-Forwarded-For": "203.0.113.1"}, "203.0.113.1", None),
        (Config(), "127.0.0.1", {"Host": "localhost:8765"}, None, None),
        (Config(), PROXY, {"X-Forwarded-For": "203.0.113.1"}, PROXY, "--trusted-proxies"),
        (Config(), "127.0.0.1", {"X-Real-IP": "203.0.113.1"}, "127.0.0.1", "X-Forwarded-For"),
        (Config(), "127.0.0.1", {"Host": "race.example"}, "127.0.0.1", "X-Forwarded-For"),
        (Config(), "127.0.0.1", {}, "127.0.0.1", "X-Forwarded-For"),
        (NEAREST, PROXY, {"X-Forwarded-For": "203.0.113.1"}, "203.0.113.1", None),
        (NEAREST, PROXY, {"X-Forwarded-For": "::1, 10.0.0.2"}, "10.0.0.2", "--trusted-proxies"),
    ],
)
def test_a_proxy_that_is_set_up_wrongly_is_logged_once_with_the_cure(
    caplog, monkeypatch, config, peer, headers, counted, told
):
    monkeypatch.setattr(logs, "_quiet_until", {})
    for hour in range(3):
        monkeypatch.setattr(logs, "monotonic", lambda hour=hour: hour * 3600)
        assert limited_address(peer, Headers(headers), config) == counted
    logged = [(record.address, told in record.cure) for record in caplog.records]
    assert logged == ([(counted or peer, True)] if told else [])


@pytest.mark.parametrize(
    ("peer", "headers", "outside"),
    [
        ("127.0.0.1", {"Host": "localhost:8765"}, False),
        ("172.18.0.5", {"Host": "node:8765"}, False),
        ("fd6b:1c52:a7e4::5", {"Host": "node:8765"}, False),
        ("127.0.0.1", {"Host": "tunnel.example"}, True),
        ("127.0.0.1", {}, True),
        ("127.0.0.1", {"Host": "localhost", "X-Forwarded-Proto": "https"}, True),
        ("172.18.0.2", {"Host": "node:8765", "X-Forwarded-For": "10.0.0.7"}, True),
        ("1.2.3.4", {"Host": "localhost"}, True),
        ("::ffff:1.2.3.4", {"Host": "localhost"}, True),
    ],
)
def test_only_this_machine_and_a_private_network_are_inside(peer, headers, outside):
    assert is_from_outside(peer, Headers(headers)) == outside
