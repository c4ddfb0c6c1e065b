"""Keeps each chat within Telegram's flood limits."""

import time
import warnings
from datetime import timedelta

from telegram.error import RetryAfter

BURST = 3
GROUP_SHARE = 1 / 3
_MARGIN = 0.95


class Allowance:
    """A token bucket."""

    def __init__(self, per_second: float, *, is_group: bool) -> None:
        self._rate = per_second * _MARGIN * (GROUP_SHARE if is_group else 1)
        self._full_at = 0.0

    def wait_needed(self, *, spare: int = 0) -> float:
        """`spare` calls are left for whatever matters more."""
        return max(self._full_at - time.monotonic() - (BURST - 1 - spare) / self._rate, 0)

    def spend(self) -> None:
        self._full_at = max(self._full_at, time.monotonic()) + 1 / self._rate

    def landed(self) -> None:
        """Telegram counts a call from when it arrives, which on a new or slow connection is well after it left."""
        self._full_at = max(self._full_at, time.monotonic() + 1 / self._rate)

    def pause(self, seconds: float) -> None:
        self._full_at = time.monotonic() + seconds + (BURST - 1) / self._rate


def seconds_to_wait(error: RetryAfter) -> float:
    with warnings.catch_warnings(action="ignore"):
        wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait
