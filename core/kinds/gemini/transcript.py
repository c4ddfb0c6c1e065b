"""Reads the lines of Gemini CLI's transcript."""

import json
import re
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from core.kinds.gauges import LARGEST

CANCELLED = "Request cancelled."
_ERRORS = {
    "authentication_failed": r'"code": ?40[13]|API[ _]key|UNAUTHENTICATED|PERMISSION_DENIED|invalid_grant',
    "rate_limit": r'"code": ?429|quota|RESOURCE_EXHAUSTED|rate limit|exhausted your capacity',
    "billing_error": r"billing|spending cap",
    "server_error": r'"code": ?5\d\d|UNAVAILABLE|fetch failed',
    "invalid_request": r'"code": ?4\d\d|INVALID_ARGUMENT',
}


@dataclass(frozen=True)
class Line:
    at: float
    id: str
    type: str
    """`user`, `gemini`, `info`, `warning` or `error`."""
    text: str
    tokens: tuple[int, int] | None = None
    """In and out, for a reply."""


def read_line(raw: bytes) -> list[Line]:
    """Nothing for a line that amends another, or that repeats a reply as its tool calls progress."""
    try:
        entry = json.loads(raw)
        content, counts = entry["content"], entry.get("tokens") or {}
        if entry.get("toolCalls") or (entry["type"] == "gemini" and not isinstance(content, str)):
            return []
        text = content if isinstance(content, str) else content[0]["text"]
        tokens = (int(counts["input"]), int(counts["output"]) + int(counts.get("thoughts") or 0)) if counts else None
        at = datetime.fromisoformat(entry["timestamp"]).timestamp()
        is_sound = tokens is None or all(0 <= count < LARGEST for count in tokens)
        text = text.encode(errors="replace").decode()
        return [Line(at, str(entry["id"]), str(entry["type"]), text, tokens if is_sound else None)]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return []


def read_error(text: str) -> tuple[str, str]:
    """Its sort, and its message without the JSON around that."""
    sort = next((name for name, signs in _ERRORS.items() if re.search(signs, text, re.IGNORECASE)), "unknown")
    if found := re.search(r'"message": ?"((?:\\.|[^"\\])+)"', text):
        return sort, re.sub(r"\\(.)", r"\1", found[1])
    return sort, re.sub(r"^\[API Error: (.*)\]", r"\1", text)


def reset_named_in(said: str, after: float, zone: tzinfo | None = None) -> float | None:
    """Gemini words it in local time, to the minute."""
    if not (found := re.search(r"resets at (\d\d?):([0-5]\d)\s([AP])M", said)):
        return None
    now = datetime.fromtimestamp(after).astimezone(zone)
    reset = now.replace(hour=int(found[1]) % 12 + 12 * (found[3] == "P"), minute=int(found[2]), second=59)
    return (reset if reset > now else reset + timedelta(days=1)).timestamp()
