"""Reads what Codex says of context, limits and failures."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo

from core.kinds.codex.rpc import Json
from core.kinds.gauges import LARGEST, Context, Gauges, Limit
from core.kinds.reports import TurnFailed

# Codex leaves its own instructions out of the percentage that it shows.
_BASELINE_TOKENS = 12_000
_RESETS = re.compile(r"try again at (?:(\w{3}) (\d+)\w\w, (\d{4}) )?(\d+:\d\d [AP]M)", re.IGNORECASE)
_WINDOWS = {5 * 60: "five_hour", 7 * 24 * 60: "seven_day"}
_BY_NAME = {
    "usage_limit_exceeded": "rate_limit",
    "rate_limit_exceeded": "rate_limit",
    "unauthorized": "authentication_failed",
    "server_overloaded": "overloaded",
    "internal_server_error": "server_error",
    "context_window_exceeded": "invalid_request",
    "bad_request": "invalid_request",
}
_BY_STATUS = {400: "invalid_request", 401: "authentication_failed", 429: "rate_limit"}


def read_gauges(count: Json, at: float) -> Gauges:
    return Gauges(at, _context(count["info"]), limits=tuple(_limits(count.get("rate_limits") or {})))


def read_failure(at: float, error: Json) -> TurnFailed:
    said, info = str(error.get("message", "")), error.get("codex_error_info")
    name, details = next(iter(info.items())) if isinstance(info, dict) and info else (str(info), None)
    status = details.get("http_status_code") if isinstance(details, dict) else None
    kind = _BY_NAME.get(name) or _BY_STATUS.get(status or 0) or ("server_error" if details is not None else "unknown")
    if said.startswith("Quota exceeded"):
        kind = "billing_error"
    try:
        # Of a request that the API refused, Codex passes on the whole body.
        return TurnFailed(at, "invalid_request", str(json.loads(said)["error"]["message"]))
    except (ValueError, LookupError, TypeError):
        return TurnFailed(at, kind, said)


def reset_named_in(message: str, after: float, zone: tzinfo | None = None) -> float | None:
    """Codex words it as "try again at 4:10 AM" or "at Jan 3rd, 2027 4:10 AM", in local time and without the seconds."""
    if (found := _RESETS.search(message)) is None:
        return None
    month, day, year, clock = found.groups()
    date = f"{month} {day} {year}" if month else f"{datetime.fromtimestamp(after, zone):%b %d %Y}"
    try:
        return (
            datetime.strptime(f"{date} {clock}", "%b %d %Y %I:%M %p").replace(tzinfo=zone) + timedelta(minutes=1)
        ).timestamp()
    except (ValueError, OverflowError):
        return None


def _context(info: Json) -> Context | None:
    used, window = info["last_token_usage"]["total_tokens"], info.get("model_context_window") or 0
    if not (0 <= used < LARGEST and _BASELINE_TOKENS < window < LARGEST):
        return None
    percent = round(100 * max(used - _BASELINE_TOKENS, 0) / (window - _BASELINE_TOKENS))
    return Context(min(percent, 100), max(window - used, 0))


def _limits(limits: Json) -> Iterator[Limit]:
    for limit in filter(None, (limits.get("primary"), limits.get("secondary"))):
        if window := _WINDOWS.get(limit.get("window_minutes")):
            resets_at = limit.get("resets_at") or 0
            yield Limit(window, float(limit["used_percent"]), resets_at if 0 < resets_at < LARGEST else None)
