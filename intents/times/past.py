"""Which days a question about the past means: "yesterday", "last week", "on Monday", "three days ago"."""

import re
from datetime import datetime, timedelta

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = ("a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_AMOUNTS = {word: number for number, word in enumerate(_NUMBERS, 1)} | {"one": 1, "couple of": 2, "few": 3}
_DAYS = {"day": 1, "week": 7, "month": 30}
_LENGTH = rf"(\d{{1,3}}|{'|'.join(_AMOUNTS)}) (day|week|month)s?"


def past_period(text: str, now: datetime) -> tuple[datetime, datetime, str] | None:
    """Its start, its end, and words for it. None if the text names no time."""
    said = " ".join(re.findall(r"\w+", text[:500].casefold()))
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)

    def days(back: int, length: int, words: str) -> tuple[datetime, datetime, str]:
        start = today - timedelta(days=back)
        if re.search(r"\bsince\b", said):
            return start, now, f"since {words.removeprefix('on ').removeprefix('over ')}"
        return start, start + timedelta(days=length), words

    if found := re.search(rf"\b{_LENGTH} ago", said) or re.search(rf"\b(?:last|past) {_LENGTH}", said):
        unit = _DAYS[found[2]]
        back = (_AMOUNTS.get(found[1]) or int(found[1])) * unit
        is_ago = found[0].endswith("ago")
        return days(back, unit, found[0]) if is_ago else days(back, back + 1, f"in the {found[0]}")
    weekday, last_month = today.weekday(), (today - timedelta(days=today.day)).day
    for words, back, length in (
        ("the day before yesterday", 2, 1),
        ("yesterday", 1, 1),
        ("last night", 1, 2),
        *((words, 0, 1) for words in ("today", "this morning", "this afternoon")),
        ("over the weekend", (weekday - 5) % 7, 2),
        ("last weekend", (weekday - 5) % 7 + 7 * (weekday >= 5), 2),
        ("this week", weekday, 7),
        ("last week", weekday + 7, 7),
        ("in the past week", 7, 8),
        ("this month", today.day - 1, 31),
        ("last month", today.day - 1 + last_month, last_month),
        ("in the past month", 30, 31),
        *((f"on {name.title()}", (weekday - number) % 7 or 7, 1) for number, name in enumerate(_WEEKDAYS)),
    ):
        if re.search(rf"\b{re.sub('^(on|over|in the|the) ', '', words.casefold())}\b", said):
            return days(back, length, words)
    return None
