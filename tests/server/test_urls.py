import pytest
from redis.asyncio import SSLConnection

from tilerace import InputError
from tilerace_server.store.redis.urls import read_url


@pytest.mark.parametrize(
    ("text", "servers", "name", "options"),
    [
        ("redis://host", ["host:6379"], "", {}),
        ("rediss://ana:p%40ss@[::1]:7/2", ["[::1]:7"], "", {"password": "p@ss", "db": 2}),
        ("redis://:p@ss@host/", ["host:6379"], "", {"password": "p@ss"}),
        ("redis+cluster://:pass@a:1,b:2,c", ["a:1", "b:2", "c:6379"], "", {"password": "pass"}),
        ("rediss+cluster://a:1?ssl_cert_reqs=none", ["a:1"], "", {"ssl_cert_reqs": "none"}),
        ("redis+sentinel://a,b:2/my%20races/3", ["a:26379", "b:2"], "my races", {"db": 3}),
        ("unix://:pass@/run/redis.sock?db=1", [""], "", {"path": "/run/redis.sock", "db": 1}),
    ],
)
def test_a_url_gives_its_servers_and_options_and_is_shown_without_secrets(
    text, servers, name, options
):
    url = read_url(text)
    assert (list(url.servers), url.master_name) == (servers, name)
    pool = url.connect(url.servers[0]).connection_pool
    assert options.items() <= pool.connection_kwargs.items()
    assert issubclass(pool.connection_class, SSLConnection) == text.startswith("rediss")
    assert "@" not in url.shown


@pytest.mark.parametrize(
    "text",
    [
        "host:6379",
        "redis://a:1,b:2",
        "redis+cluster://a:1/2",
        "redis+sentinel://a:1",
        "redis+ring://a:1",
        "unix+cluster:///run/redis.sock",
        "redis+cluster://:hunter/2@a:1",
    ],
)
def test_a_wrong_url_names_the_forms(text):
    with pytest.raises(InputError, match=r"redis\+sentinel://HOST:PORT"):
        read_url(text)
