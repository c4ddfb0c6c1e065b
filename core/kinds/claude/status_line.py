"""Reads what Claude Code says of context, cost and limits."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from core.kinds.gauges import LARGEST, Context, Gauges, Limit

_RESETS = re.compile(r"resets (?:at )?(\d{1,2})(?::(\d\d))? ?([ap]m) \(([\w/+-]+)\)", re.IGNORECASE)


def read_gauges(status: Mapping[str, Any], at: float) -> Gauges:
    limits = (
        Limit(window, percent, _number(status, "rate_limits", window, "resets_at"))
        for window in ("five_hour", "seven_day")
        if (percent := _number(status, "rate_limits", window, "used_percentage")) is not None
    )
    return Gauges(at, _context(status), _number(status, "cost", "total_cost_usd") or 0, tuple(limits))


def reset_named_in(message: str, after: float) -> float | None:
    """Claude Code words it as "resets 5pm (Europe/Berlin)"."""
    if (found := _RESETS.search(message)) is None:
        return None
    try:
        now = datetime.fromtimestamp(after, ZoneInfo(found[4]))
        hour = int(found[1]) % 12 + 12 * (found[3].lower() == "pm")
        reset = now.replace(hour=hour, minute=int(found[2] or 0), second=0, microsecond=0)
    except (LookupError, ValueError, OSError):
        return None
    return (reset if reset > now else reset + timedelta(days=1)).timestamp()


def _context(status: Mapping[str, Any]) -> Context | None:
    kinds = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    used = round(sum(_number(status, "context_window", "current_usage", kind) or 0 for kind in kinds))
    percent = _number(status, "context_window", "used_percentage")
    if percent is None or not used:
        return None
    # The percentage follows the auto-compact window, whose size is not given.
    size = used * 100 / percent if percent else _number(status, "context_window", "context_window_size") or used
    return Context(round(percent), max(round(min(size, LARGEST) - used), 0), used)


def _number(value: object, *keys: str) -> float | None:
    """A field of another shape counts as missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value if isinstance(value, int | float) and 0 <= value < LARGEST else None
