"""Which address a request's limits count against."""

from ipaddress import ip_network

import pytest
from websockets.datastructures import Headers

from tilerace_server.config import Config
from tilerace_server.net.clients import limited_address

PROXY = "10.0.0.1"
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


def test_only_a_trusted_proxy_is_believed():
    headers = Headers({"X-Forwarded-For": "198.51.100.7:50123"})
    assert limited_address("203.0.113.9", headers, CONFIG) == "203.0.113.9"
