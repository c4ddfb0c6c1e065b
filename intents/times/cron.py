"""Cron lines, with the meaning that Vixie cron gives them."""

import re
from collections.abc import Sequence

from intents.times.meanings import HOUR, MONTH_NAMES, WEEKDAY_NAMES, Days, OnTheClock
from intents.times.normalising import rewritten
from intents.times.sentence import NotUnderstood

_ALIASES = (
    ("@hourly", "0 * * * *"),
    ("@daily|@midnight", "0 0 * * *"),
    ("@weekly", "0 0 * * 0"),
    ("@monthly", "0 0 1 * *"),
    ("@yearly|@annually", "0 0 1 1 *"),
)
_NUMERIC = r"[\d*](?:[\d*,/-]*[\d*])?"
_NAMED = r"[\w*][\w*,/-]*"
_LINE = re.compile(rf"(?<![^\s\"'`“:])({_NUMERIC}) ({_NUMERIC}) ({_NUMERIC}) ({_NAMED}) ({_NAMED})")


def find_cron(words: str) -> tuple[OnTheClock, str] | None:
    """The line's meaning, and the words around it."""
    text = rewritten(words.lower(), _ALIASES, r"(?<!\w)(?:{})\b")
    found = _LINE.search(text)
    if not found or found[4] == "and":
        return None
    minute, hour, month_day, month, weekday = found[1], found[2], found[3], found[4], found[5].rstrip(",")
    month_days = _values(month_day, 1, 31)
    months = _values(month, 1, 12, MONTH_NAMES)
    weekdays = sorted({(day - 1) % 7 for day in _values(weekday, 0, 7, ("Sunday", *WEEKDAY_NAMES))})
    either = not month_day.startswith("*") and not weekday.startswith("*")
    if either and (len(month_days) == 31 or len(weekdays) == 7):
        month_days, weekdays, either = [], [], False
    days = Days(_unless_all(weekdays, 7), _unless_all(month_days, 31), _unless_all(months, 12), either=either)
    times = tuple(h * HOUR + m for h in _values(hour, 0, 23) for m in _values(minute, 0, 59))
    return OnTheClock(times, days), f"{text[: found.start()]} {text[found.end() :]}"


def _unless_all(values: list[int], count: int) -> tuple[int, ...]:
    return () if len(values) == count else tuple(values)


def _values(field: str, low: int, high: int, names: Sequence[str] = ()) -> list[int]:
    wrong = NotUnderstood(f'"{field[:20]}" does not fit in that cron line.')
    numbered = field
    for name in names:
        numbered = re.sub(rf"\b(?:{name}|{name[:3]})\b", str(names.index(name) + low), numbered, flags=re.IGNORECASE)
    values: set[int] = set()
    for item in numbered.split(","):
        found = re.fullmatch(r"(?:\*|(\d\d?)(?:-(\d\d?))?)(?:/(\d\d?))?", item)
        if not found:
            raise wrong
        first, step = int(found[1] or low), int(found[3] or 1)
        last = int(found[2] or (high if found[3] or not found[1] else first))
        ends_on_sunday = high == 7 and last == 0 and first > 0
        last = high if ends_on_sunday else last
        if not low <= first <= last <= high or not 0 < step <= high + 1:
            raise wrong
        values.update(range(first, last + 1, step))
    return sorted(values)
