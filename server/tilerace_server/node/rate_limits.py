"""Limits on how often, or how much, a socket, a room or an address may do something."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from tilerace_server.config import flag_for
from tilerace_server.rules.refusal import Refusal

_MOST_ADDRESSES = 50_000  # beyond this, the address that has been quiet longest is forgotten


class TokenBucket:
    __slots__ = ("_burst", "_counted_at", "_per_second", "_tokens")

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._tokens = float(burst)
        self._counted_at = monotonic()

    def take(self, now: float, tokens: int = 1) -> bool:
        """Takes the tokens if at least one is there. Taking none only looks."""
        held = self._tokens + (now - self._counted_at) * self._per_second
        self._counted_at = now
        if held < 1:
            self._tokens = held
            return False
        self._tokens = (held if held < self._burst else self._burst) - tokens
        return True

    def overdraw(self, now: float, tokens: int) -> None:
        """Takes the tokens even if they are not there. A negative number gives some back."""
        self.take(now, 0)
        self._tokens -= tokens

    def seconds_until_some(self, now: float) -> float:
        return 0 if self.take(now, 0) else (1 - self._tokens) / self._per_second


class RateLimit:
    """Each address's allowance for one thing. An exempt client's address is None.

    It has `most` at first, and that much comes back over `refill_ms`. A refusal names `setting`,
    if the host has one for it.
    """

    def __init__(self, what: str, setting: str | None, most: int, refill_ms: int) -> None:
        self._what = what
        self._setting = setting
        self._most = most
        self._per_second = most * 1000 / refill_ms
        self._buckets: OrderedDict[str, TokenBucket] = OrderedDict()

    def spent(self, address: str | None) -> bool:
        bucket = self._buckets.get(address) if address else None
        return bucket is not None and not bucket.take(monotonic(), 0)

    def require(self, address: str | None) -> None:
        if self.spent(address):
            flag = f" ({flag_for(self._setting)})" if self._setting else ""
            message = f"Too many {self._what} from this address{flag}. Wait a minute."
            raise Refusal("rate_limited", message)

    def charge(self, address: str | None, cost: int) -> None:
        if not address:
            return
        bucket = self._buckets.pop(address, None) or TokenBucket(self._most, self._per_second)
        bucket.overdraw(monotonic(), cost)
        self._buckets[address] = bucket
        if len(self._buckets) > _MOST_ADDRESSES:
            self._buckets.popitem(last=False)

    def spend(self, address: str | None, cost: int = 1) -> None:
        self.require(address)
        self.charge(address, cost)

    # Both of these charge before the block and refund after it, so that a burst cannot overdraw.

    @contextmanager
    def charging_success(self, address: str | None) -> Iterator[None]:
        self.spend(address)
        try:
            yield
        except Exception:
            self.charge(address, -1)
            raise

    @contextmanager
    def charging_refusal(self, address: str | None, code: str) -> Iterator[None]:
        self.spend(address)
        refund = 1
        try:
            yield
        except Refusal as refusal:
            refund = refusal.code != code
            raise
        finally:
            self.charge(address, -refund)
