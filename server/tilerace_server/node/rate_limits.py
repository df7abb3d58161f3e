"""Limits on how often a socket or an address may do something."""

from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from tilerace_server.config import Limits, Timings, flag_for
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
        held = min(self._tokens + (now - self._counted_at) * self._per_second, self._burst)
        self._counted_at = now
        self._tokens = held - tokens if held >= 1 else held
        return held >= 1

    def give_back(self) -> None:
        self._tokens += 1


class RateLimit:
    """How often each address may do one thing. An exempt client's address is None."""

    def __init__(self, what: str, setting: str, limits: Limits, timings: Timings) -> None:
        self._what = what
        self._setting = setting
        self._most: int = getattr(limits, setting)
        self._per_second = self._most * 1000 / timings.allowance
        self._buckets: OrderedDict[str, TokenBucket] = OrderedDict()

    # Both of these charge before the block and refund after it, so a burst cannot overdraw.

    @contextmanager
    def charging_success(self, address: str | None) -> Iterator[None]:
        self.spend(address)
        try:
            yield
        except Refusal:
            self._refund(address)
            raise

    @contextmanager
    def charging_refusal(self, address: str | None, code: str) -> Iterator[None]:
        self.spend(address)
        try:
            yield
        except Exception as error:
            if not (isinstance(error, Refusal) and error.code == code):
                self._refund(address)
            raise
        self._refund(address)

    def _refund(self, address: str | None) -> None:
        if bucket := self._buckets.get(address or ""):
            bucket.give_back()

    def require(self, address: str | None) -> None:
        bucket = self._buckets.get(address) if address else None
        if bucket and not bucket.take(monotonic(), 0):
            setting = flag_for(self._setting)
            message = f"Too many {self._what} from this address ({setting}). Wait a minute."
            raise Refusal("rate_limited", message)

    def spend(self, address: str | None) -> None:
        """Raises, as `require` does, if nothing is left."""
        if not address:
            return
        self.require(address)
        bucket = self._buckets.pop(address, None) or TokenBucket(self._most, self._per_second)
        bucket.take(monotonic())
        self._buckets[address] = bucket
        if len(self._buckets) > _MOST_ADDRESSES:
            self._buckets.popitem(last=False)
