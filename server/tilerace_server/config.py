"""Everything that a host or a test can set."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

Networks = tuple[IPv4Network | IPv6Network, ...]

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
FOR_EVER = 36_500 * DAY  # the longest that anything is kept
MEGABYTE = 1024 * 1024


@dataclass(frozen=True)
class Timings:
    """The durations that a test may need to shorten, in milliseconds."""

    second: int = SECOND  # the unit of a room's `countdown_s` and `time_limit_s`
    tick: int = 100  # between commits of moves, and between standings
    host_away: int = 15 * SECOND  # before a host hands over
    host_awaited: int = 2 * MINUTE  # by a guest who arrives while the host is away
    bots_awaited: int = 10 * SECOND  # by a race that does not wait for bots
    racers_away: int = MINUTE  # before a race with a finisher stops waiting for the rest
    seat_yields: int = MINUTE  # of absence, before a full room gives the seat to a newcomer
    seat_away: int = 15 * MINUTE  # outside races, before a seat is freed
    owner_away: int = 30 * DAY  # before the next host becomes the owner
    room_kept: int = DAY  # after its last use
    room_lasts: int = 365 * DAY  # the same, for a room that friends share
    calendar_shift: int = 0  # added to the date that a league goes by
    record_kept: int = 365 * DAY
    bot_record_kept: int = HOUR

    heartbeat: int = 250  # between a node's renewals of its lease
    check: int = SECOND  # between comparisons of each live room with the store
    storage: int = 2 * SECOND  # between looks at how full the store is
    records: int = 5 * SECOND  # between looks at whether a room's records still exist
    lease: int = 15 * SECOND
    outage: int = SECOND  # with no heartbeat from any node for this long, there was an outage
    places_held: int = 2 * SECOND  # after an outage, for those who solved during it to come back
    stranded: int = 12 * SECOND  # without the store, before a socket is sent to try another node
    store_timeout: int = 2 * SECOND
    replica_behind: int = 2 * SECOND  # before writes no longer wait for it
    move_late: int = 150  # of waiting for a move to be shown, beyond which a node is behind
    behind: int = 2 * SECOND  # before it refuses new rooms, and caught up before it takes them

    sweep: int = SECOND  # between looks at every connection's deadlines
    request: int = 10 * SECOND  # to send an HTTP request
    response: int = MINUTE  # to read its response
    half_closed: int = 500  # for an answer to begin, once its client has stopped sending
    entry: int = MINUTE  # for a socket to enter a room
    ping: int = 15 * SECOND  # of silence before a ping
    lag_probe: int = 100  # between the pings that measure a socket's round trip
    silence: int = 40 * SECOND  # before a socket is dropped
    closing: int = 5 * SECOND  # to answer a close frame
    stopping: int = SECOND  # to store what is pending when the node stops
    allowance: int = 10 * MINUTE  # for an address's new rooms and wrong codes to refill

    @property
    def race_kept(self) -> int:
        """A race that no node was there to end must outlast any stop that its record would."""
        return max(self.room_kept, self.room_lasts, self.record_kept)


@dataclass(frozen=True)
class Limits:
    """The bounds that a host can change. Each is a `serve` flag of the same name."""

    max_sockets: int = 20_000
    max_sockets_per_address: int = 500
    max_rooms_per_address: int = 300
    max_races_per_address: int = 3_000
    max_wrong_codes_per_address: int = 300
    max_watchers: int = 200
    max_pending_moves: int = 5_000
    max_record_mb_per_address: int = 50


@dataclass(frozen=True)
class Config:
    host: str = "127.0.0.1"
    port: int = 8765
    redis: str | None = None
    replicas_to_wait_for: int | None = None  # None waits for those that keep up
    memory: bool = False
    data_dir: Path | None = None
    public_url: str | None = None
    container: bool = False  # then its own addresses are of no use to anyone outside
    password: str | None = field(default=None, repr=False)
    trusted_proxies: Networks = (IPv4Network("127.0.0.0/8"), IPv6Network("::1/128"))
    trusts_nearest_proxy: bool = False  # for a node that nothing but its proxy can reach
    exempt_networks: Networks = ()
    allowed_origins: tuple[str, ...] = ()
    record_bytes: int | None = None  # the budget for records and rooms
    most_files: int | None = None  # that the process may open, if that is fewer than it wants
    limits: Limits = Limits()
    timings: Timings = Timings()


def flag_for(setting: str) -> str:
    """How a refusal points the host at the setting behind it."""
    return f"--{setting.replace('_', '-')}"
