"""What the status line's input says of context, cost and the subscription's limits."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

# Above every count of tokens, and below the times that a date cannot hold.
_LARGEST = 10**11


@dataclass(frozen=True)
class Context:
    percent_used: int
    tokens_used: int
    tokens_left: int


@dataclass(frozen=True)
class Limit:
    window: str
    """`five_hour` or `seven_day`."""
    percent_used: float
    resets_at: float | None


def context_of(status: Mapping[str, Any]) -> Context | None:
    """None before the first reply, and after a compaction until the next."""
    kinds = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    used = round(sum(_number(status, "context_window", "current_usage", kind) or 0 for kind in kinds))
    percent = _number(status, "context_window", "used_percentage")
    if percent is None or not used:
        return None
    # The percentage follows the auto-compact window, whose size is not given.
    size = used * 100 / percent if percent else _number(status, "context_window", "context_window_size") or used
    return Context(round(percent), used, max(round(min(size, _LARGEST) - used), 0))


def cost_of(status: Mapping[str, Any]) -> float:
    return float(_number(status, "cost", "total_cost_usd") or 0)


def limits_of(status: Mapping[str, Any]) -> list[Limit]:
    """Empty with an API key: only subscriptions have them."""
    return [
        Limit(window, percent, _number(status, "rate_limits", window, "resets_at"))
        for window in ("five_hour", "seven_day")
        if (percent := _number(status, "rate_limits", window, "used_percentage")) is not None
    ]


def _number(value: object, *keys: str) -> float | None:
    """The input is stored as it came, so a field of another shape must count as missing, not fail every reader."""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if isinstance(value, int | float) and 0 <= value < _LARGEST else None
