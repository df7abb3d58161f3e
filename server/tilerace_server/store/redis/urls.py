"""Reading `--redis`, and connecting to the servers that it leads to."""

import re
import ssl
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from redis.asyncio import BlockingConnectionPool, Redis, SSLConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from tilerace import InputError

_CONNECTIONS = 16
_PATHS = {"": r"/?([0-9]*)", "cluster": r"/?(0?)", "sentinel": r"/[^/]+/?([0-9]*)"}
_SENTINEL_OPTIONS = ("sentinel_username", "sentinel_password")
_USUAL_PORTS = {"": 6379, "cluster": 6379, "sentinel": 26379}


@dataclass(frozen=True)
class RedisUrl:
    kind: str  # "cluster", "sentinel", or "" for one server
    servers: tuple[str, ...]  # as HOST:PORT. For Sentinel they are the sentinels.
    master_name: str
    shown: str  # with no secrets
    _scheme: str
    _credentials: str
    _path: str
    _query: str
    _sentinel_credentials: str = ""

    def connect(self, server: str) -> Redis:
        return self._connect(self._credentials + server + self._path)

    def connect_sentinels(self) -> list[tuple[str, Redis]]:
        """Unless the URL has a password for them, each is tried with the master's and with none."""
        own = self._sentinel_credentials
        tried = [own] if own else dict.fromkeys([self._credentials, ""])
        return [(each, self._connect(secret + each)) for secret in tried for each in self.servers]

    def _connect(self, location: str) -> Redis:
        # No retries: a script that ran but whose reply was lost must not run again unseen.
        pool = BlockingConnectionPool.from_url(
            f"{self._scheme}://{location}?{self._query}",
            max_connections=_CONNECTIONS,
            retry=Retry(NoBackoff(), 0),
            socket_timeout=None,
            protocol=2,
            driver_info=None,  # saves round trips on each new connection
        )
        if self._scheme == "rediss" and self.kind:
            pool.connection_class = _MemberConnection
            pool.connection_kwargs["names"] = [urlsplit(f"//{s}").hostname for s in self.servers]
        pool.connection_class(**pool.connection_kwargs)  # refuses an unknown option now
        client = Redis.from_pool(pool)
        client.response_callbacks.clear()  # so that replies come as Redis wrote them
        return client


class _MemberConnection(SSLConnection):
    """TLS to a server that Sentinel or a cluster has named, which they do by its IP address.

    Its certificate is usually for host names, so it may also be for any in the host's own URL.
    """

    def __init__(self, *, names: list[str], **options: Any) -> None:
        super().__init__(**options)
        self._names = list(dict.fromkeys([self.host, *names]))
        self._name = self.host

    def _connection_arguments(self) -> Mapping[str, Any]:
        return {**super()._connection_arguments(), "server_hostname": self._name}

    async def _connect(self) -> None:
        connect: Any = super()._connect
        *others, last = self._names
        for self._name in others:
            with suppress(ssl.SSLCertVerificationError):
                await connect()
                return
        self._name = last
        await connect()


def read_url(text: str) -> RedisUrl:
    try:
        url = _read(text)
        url.connect(url.servers[0])  # opens nothing, but checks the scheme and the options
    except (ValueError, TypeError, KeyError, RedisError):
        raise InputError(
            "The Redis URL is not valid. Write redis://[USER:PASSWORD@]HOST:PORT[/DB], "
            "unix://PATH, redis+cluster://HOST:PORT,… or redis+sentinel://HOST:PORT,…/NAME[/DB], "
            "with rediss for TLS and special characters percent-encoded."
        ) from None
    return url


def _read(text: str) -> RedisUrl:
    full_scheme, _, rest = text.partition("://")
    scheme, _, kind = full_scheme.lower().partition("+")
    # By hand, since `urlsplit` takes only one host. An unescaped / ? or # in a password would push
    # the rest of it into what is shown, so an @ after any of those is refused.
    parts = re.fullmatch(r"([^/?#]*@)?([^/?#@]*)([^?#@]*)\??([^#@]*)(?:#[^@]*)?", rest)
    if not parts:
        raise ValueError
    credentials, hosts, path, query = (part or "" for part in parts.groups())
    shown = f"{full_scheme}://{hosts}{path}"
    if full_scheme == "unix":
        return RedisUrl("", (hosts,), "", shown, scheme, credentials, path, query)
    database = re.fullmatch(_PATHS[kind], path)
    if not database or scheme == "unix" or ("," in hosts and not kind):
        raise ValueError
    servers = tuple(_server(urlsplit(f"//{host}"), kind) for host in hosts.split(","))
    name = unquote(path.split("/")[1]) if kind == "sentinel" else ""
    query, own = _sentinel_credentials(query) if kind == "sentinel" else (query, "")
    return RedisUrl(kind, servers, name, shown, scheme, credentials, f"/{database[1]}", query, own)


def _sentinel_credentials(query: str) -> tuple[str, str]:
    """Gives the rest of the query, and the credentials as they stand before a host in a URL."""
    options = dict(parse_qsl(query.replace("+", "%2B")))  # in a password, + is not a space
    user, password = (options.get(name, "") for name in _SENTINEL_OPTIONS)
    rest = [part for part in query.split("&") if part.partition("=")[0] not in _SENTINEL_OPTIONS]
    return "&".join(rest), password and f"{quote(user, safe='')}:{quote(password, safe='')}@"


def _server(parts: SplitResult, kind: str) -> str:
    return server_at(parts.hostname or "localhost", parts.port or _USUAL_PORTS[kind])


def server_at(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
