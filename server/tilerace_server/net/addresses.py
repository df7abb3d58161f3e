"""Whose request it is, whether their page may use this server, and where others find the server."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

import ifaddr
from starlette.datastructures import Headers

from tilerace_server.config import Config, Networks, flag_for
from tilerace_server.logs import warn_once, warn_sparingly

_FORWARDING = ("X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Forwarded")
_LONGEST_LOGGED = 200
_PORTS = {"http": 80, "https": 443}
# Some proxies add the client's port: 198.51.100.7:50123, or [2001:db8::7]:50123.
_WITH_PORT = re.compile(r"(?P<v4>[0-9.]+):[0-9]+|\[(?P<v6>.+)\](?::[0-9]+)?")
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet")
_ANY_FAR_ADDRESS = ("192.0.2.1", 9)  # kept for examples, so only a default route leads to it

_Address = IPv4Address | IPv6Address


def limited_address(peer: str, headers: Headers | None, config: Config) -> str | None:
    """The address that per-address limits count against, or None for an exempt client.

    Before a request's headers are in, a trusted proxy is exempt: it speaks for many.
    """
    address = _parse(peer)
    if not address:
        return peer
    trusted = config.trusts_nearest_proxy or _within(address, config.trusted_proxies)
    if headers is None:
        if trusted or address.is_loopback:
            return None
    elif is_forwarded(headers):
        address = _forwarded_for(address, trusted, headers, config)
    elif address.is_loopback:
        if is_local(headers.get("Host", "")):
            return None
        _warn_of_a_silent_proxy(address)
    if _within(address, config.exempt_networks):
        return None
    # One subscriber usually holds a whole IPv6 /64.
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


def _forwarded_for(address: _Address, trusted: bool, headers: Headers, config: Config) -> _Address:
    """Each trusted proxy vouches for the hop before it. Anything earlier may be a client's lie."""
    for text in reversed(",".join(headers.getlist("X-Forwarded-For")).split(",")):
        if not trusted:
            event = "forwarded headers come from an untrusted address"
            cure = f"If that is your proxy, add it to {flag_for('trusted_proxies')}."
            warn_once(event, address=str(address), cure=cure)
            break
        if not (hop := _parse(text)):
            _warn_of_a_silent_proxy(address)
            break
        address, trusted = hop, _within(hop, config.trusted_proxies)
    return address


def _warn_of_a_silent_proxy(address: _Address) -> None:
    cure = "Have it send X-Forwarded-For, so that each visitor has limits of their own."
    warn_once("a proxy does not say whose request it is", address=str(address), cure=cure)


def is_from_outside(peer: str, headers: Headers) -> bool:
    """Whether a request came through a proxy or a tunnel, or from a public address."""
    address = _parse(peer)
    if not address or is_forwarded(headers):
        return True
    return not is_local(headers.get("Host", "")) if address.is_loopback else address.is_global


def is_forwarded(headers: Headers) -> bool:
    return any(name in headers for name in _FORWARDING)


def is_local(host: str) -> bool:
    """Whether a host's name or address, with or without a port, means this very machine."""
    try:
        name = host if host.count(":") > 1 and "[" not in host else urlsplit(f"//{host}").hostname
        if f".{name}".endswith(".localhost"):
            return True
        address = ip_address(name or "")
    except ValueError:
        return False
    return address.is_loopback or address.is_unspecified


def may_open_socket(origins: list[str], headers: Headers, config: Config) -> bool:
    """Scripts send no Origin. A browser's must be this server's own, or one that the host named."""
    if not origins or "*" in config.allowed_origins:
        return True
    site, hosts = _site(origins[0]), headers.getlist("Host")
    if site and len(origins) == 1:
        # Behind a TLS proxy the scheme is unknown, so the Host header is read with the Origin's.
        own = [f"{site[0]}://{host}" for host in hosts]
        if site in map(_site, [*own, config.public_url or "", *config.allowed_origins]):
            return True
    warn_sparingly(
        "a page's Origin is not this server's",
        origin=origins[0][:_LONGEST_LOGGED],
        host=",".join(hosts)[:_LONGEST_LOGGED],
        cure="Have the proxy pass the Host header, or set --public-url or --allowed-origins.",
    )
    return False


def _site(url: str) -> tuple[str, str, int | None] | None:
    try:
        parts = urlsplit(url)
        port = parts.port or _PORTS.get(parts.scheme)
    except ValueError:
        return None
    return (parts.scheme, parts.hostname, port) if parts.hostname else None


def _parse(text: str) -> _Address | None:
    found = _WITH_PORT.fullmatch(text.strip())
    try:
        address = ip_address(found["v4"] or found["v6"] if found else text.strip())
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def _within(address: _Address, networks: Networks) -> bool:
    return any(address in network for network in networks)


def own_url(host: str, port: int) -> str:
    """Where a browser on this machine finds the server."""
    host = "127.0.0.1" if host == "0.0.0.0" else "::1" if host == "::" else host
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def lan_url(config: Config, port: int) -> str | None:
    """Where other devices find the server, if it listens for them and can know that."""
    host: str | None = config.host
    if host in ("0.0.0.0", "::"):
        host = None if config.container else _default_route_address() or _adapter_address()
    return own_url(host, port) if host and not is_local(host) else None


def page_url(headers: Headers, config: Config) -> str:
    """Where the sender of a request finds the page."""
    # A node has no TLS of its own, so only a proxy can say that there is some.
    scheme = "https" if headers.get("X-Forwarded-Proto", "").startswith("https") else "http"
    host = headers.get("Host", "localhost")
    prefix = headers.get("X-Forwarded-Prefix", "").strip("/")
    return config.public_url or f"{scheme}://{host}/{prefix}".rstrip("/") + "/"


def _default_route_address() -> str | None:
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_ANY_FAR_ADDRESS)  # which picks a route, and sends nothing
        return str(probe.getsockname()[0])
    return None


def _adapter_address() -> str | None:
    """For a network with no way out, such as a laptop's own hotspot."""
    found = [
        ip_address(entry.ip)
        for adapter in ifaddr.get_adapters()
        if not adapter.nice_name.startswith(_VIRTUAL_ADAPTERS)
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    ]
    usable = [each for each in found if not each.is_loopback and not each.is_link_local]
    # Homes use 192.168; the other private ranges are as often a VPN's.
    usable.sort(key=lambda each: (not str(each).startswith("192.168."), not each.is_private))
    return str(usable[0]) if usable else None
