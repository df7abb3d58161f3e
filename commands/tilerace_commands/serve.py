"""The `serve` command: flags and environment variables become a `Config`."""

import asyncio
import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from ipaddress import ip_network
from typing import Annotated
from urllib.parse import urlsplit

from tilerace import InputError
from tilerace.errors import quoted
from tilerace_client import process
from tilerace_commands.flags import DataDir, RedisUrl, flag, variable_for
from tilerace_server import logs
from tilerace_server.config import (
    DAY,
    FOR_EVER,
    HOUR,
    MEGABYTE,
    Config,
    Limits,
    Networks,
    Timings,
    flag_for,
)

_OWN_STORE_RECORD_MB = 512
_CENTURY_DAYS = FOR_EVER // DAY
_STORE_SETTINGS = ("redis", "memory", "data_dir")


_proxy = partial(flag, panel="Proxies and other sites")
_limit = partial(flag, panel="Limits", min=1)


def serve(
    host: Annotated[str, flag("host", "0.0.0.0 lets other devices in.")] = Config.host,
    port: Annotated[int, flag("port", "0 picks a free one.", min=0, max=65535)] = Config.port,
    redis: RedisUrl = None,
    memory: Annotated[bool, flag("memory", "Keep nothing past a restart.")] = False,
    data_dir: DataDir = None,
    public_url: Annotated[str | None, flag("public_url", "The address in invitations.")] = None,
    password: Annotated[
        str | None, flag("password", "One password for the whole site.", also="SITE_PASSWORD")
    ] = None,
    trusted_proxies: Annotated[
        str, _proxy("trusted_proxies", "Networks (loopback if not given), nearest, or none.")
    ] = "",
    exempt_networks: Annotated[
        str, _proxy("exempt_networks", "Networks with no per-address limits.")
    ] = "",
    allowed_origins: Annotated[
        str, _proxy("allowed_origins", "Other sites whose pages may open the socket.")
    ] = "",
    max_sockets: Annotated[int, _limit("max_sockets", "On this node.")] = Limits.max_sockets,
    max_sockets_per_address: Annotated[
        int, _limit("max_sockets_per_address", "On this node.")
    ] = Limits.max_sockets_per_address,
    max_rooms_per_address: Annotated[
        int, _limit("max_rooms_per_address", "New rooms in ten minutes.")
    ] = Limits.max_rooms_per_address,
    max_races_per_address: Annotated[
        int, _limit("max_races_per_address", "Races started in ten minutes.")
    ] = Limits.max_races_per_address,
    max_wrong_codes_per_address: Annotated[
        int, _limit("max_wrong_codes_per_address", "In ten minutes.")
    ] = Limits.max_wrong_codes_per_address,
    max_watchers: Annotated[int, _limit("max_watchers", "In a room.", min=0)] = Limits.max_watchers,
    max_pending_moves: Annotated[
        int, _limit("max_pending_moves", "A racer's steps that wait for the store.")
    ] = Limits.max_pending_moves,
    record_days: Annotated[
        int, _limit("record_days", "How long a race's record is kept.", max=_CENTURY_DAYS)
    ] = Timings.record_kept // DAY,
    room_days: Annotated[
        int, _limit("room_days", "How long a room that friends share is kept.", max=_CENTURY_DAYS)
    ] = Timings.room_lasts // DAY,
    bot_record_hours: Annotated[
        int, _limit("bot_record_hours", "The same, if only bots raced.", max=24 * _CENTURY_DAYS)
    ] = Timings.bot_record_kept // HOUR,
    record_mb: Annotated[
        int | None, _limit("record_mb", "For all records and rooms (512, or none with --redis).")
    ] = None,
    max_record_mb_per_address: Annotated[
        int, _limit("max_record_mb_per_address", "Of records and rooms, in a day.")
    ] = Limits.max_record_mb_per_address,
    wait_for_replicas: Annotated[
        int | None,
        flag(
            "wait_for_replicas", "Wait for this many, and not for all that keep up.", min=0, max=9
        ),
    ] = None,
) -> None:
    """Run the server. Lists are separated by commas."""
    # The server is slow to import, and no other command needs it.
    from tilerace_server.net.listener import files_wanted

    if redis and memory:
        raise InputError("Choose --redis or --memory, not both.")
    if data_dir and memory and _is_flag("data_dir"):
        raise InputError("Choose --data-dir or --memory, not both.")
    if wait_for_replicas and not redis:
        raise InputError("--wait-for-replicas needs a --redis that has replicas.")
    record_mb = record_mb or (None if redis else _OWN_STORE_RECORD_MB)
    proxies = set(_items(trusted_proxies) or map(str, Config.trusted_proxies))
    config = Config(
        host=host,
        port=port,
        redis=redis,
        replicas_to_wait_for=wait_for_replicas,
        memory=memory,
        data_dir=data_dir,
        public_url=_web_address(public_url, "public_url") if public_url else None,
        container=_in_container(),
        password=password,
        trusted_proxies=_networks(proxies - {"nearest", "none"}, "trusted_proxies"),
        trusts_nearest_proxy="nearest" in proxies,
        exempt_networks=_networks(_items(exempt_networks), "exempt_networks"),
        allowed_origins=tuple(
            origin if origin == "*" else _web_address(origin, "allowed_origins")
            for origin in _items(allowed_origins)
        ),
        record_bytes=record_mb and record_mb * MEGABYTE,
        limits=Limits(
            max_sockets,
            max_sockets_per_address,
            max_rooms_per_address,
            max_races_per_address,
            max_wrong_codes_per_address,
            max_watchers,
            max_pending_moves,
            max_record_mb_per_address,
        ),
        timings=Timings(
            room_lasts=room_days * DAY,
            record_kept=record_days * DAY,
            bot_record_kept=bot_record_hours * HOUR,
        ),
    )
    logs.start()
    wanted = files_wanted(config.limits)
    if (allowed := process.allow_files(wanted)) < wanted:
        config = replace(config, most_files=allowed)
    process.run(_serve_until_stopped(config))


async def _serve_until_stopped(config: Config) -> None:
    from tilerace_server.serve import serve

    stop = asyncio.Event()
    process.on_stop(stop.set)
    await serve(config, print, stop)


def adapt_environment() -> None:
    """Makes our own variables say what the platform that runs this process means by its own."""
    # Kubernetes gives every pod NAME_PORT=tcp://ADDRESS for each service, whatever its name.
    if os.environ.get("TILERACE_PORT", "").startswith(("tcp://", "udp://", "sctp://")):
        del os.environ["TILERACE_PORT"]
    # Each of these chooses the store, so a flag for one beats a variable for another.
    if any(map(_is_flag, _STORE_SETTINGS)):
        for setting in _STORE_SETTINGS:
            os.environ.pop(variable_for(setting), None)
    # Application hosts set these two. On a desktop they are some other program's.
    if _in_container():
        if os.environ.get("PORT") and not _is_given("port"):
            os.environ["TILERACE_PORT"] = os.environ["PORT"]
        if os.environ.get("REDIS_URL") and not any(map(_is_given, _STORE_SETTINGS)):
            os.environ["TILERACE_REDIS"] = os.environ["REDIS_URL"]


def _in_container() -> bool:
    """The image sets this."""
    return os.environ.get("TILERACE_CONTAINER") == "1"


def _is_given(setting: str) -> bool:
    return bool(os.environ.get(variable_for(setting))) or _is_flag(setting)


def _is_flag(setting: str) -> bool:
    return flag_for(setting) in (argument.partition("=")[0] for argument in sys.argv)


def _items(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _networks(items: Iterable[str], setting: str) -> Networks:
    try:
        return tuple(ip_network(item, strict=False) for item in items)
    except ValueError as error:
        raise InputError(f"{flag_for(setting)}: {error}. Write it like 10.0.0.0/8.") from None


def _web_address(text: str, setting: str) -> str:
    try:
        parts = urlsplit(text)
        plain = not (parts.query or parts.fragment or parts.username) and parts.port != 0
        if parts.scheme in ("http", "https") and parts.hostname and plain:
            return text.rstrip("/") + "/"
    except ValueError:
        pass
    raise InputError(f"{flag_for(setting)}: {quoted(text)} is not like https://example.org/.")
