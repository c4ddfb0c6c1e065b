"""Small pieces of English, worded to be heard."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from intents.times import HOUR, MONTH_NAMES, WEEKDAY_NAMES, spoken_clock

HEADLINE_WORDS = 25
MOST_WORDS = 70
"""Of a voice note."""
_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60), ("second", 1))


@dataclass(frozen=True)
class Section:
    """A part of the status, or of a digest."""

    summary: str
    """A few words for the headline: "2 teammates done"."""
    title: str
    lines: list[str]


def aloud(project: str) -> str:
    return re.sub(r"[-_\s]+", " ", project).strip()


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def some_of(names: Sequence[str], noun: str, most: int = 4) -> str:
    return listed(names) if len(names) <= most else count(len(names), noun)


def at_most(most: int, lines: Sequence[str]) -> list[str]:
    return [*lines[:most], f"…and {len(lines) - most} more"] if len(lines) > most else list(lines)


def numbered(lines: Iterable[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def duration(seconds: float) -> str:
    whole = max(int(seconds), 1)
    position, (unit, size) = next((n, unit) for n, unit in enumerate(_UNITS) if whole >= unit[1])
    said = count(whole // size, unit)
    if size >= 3600 and (rest := whole % size // _UNITS[position + 1][1]):
        said += f" {count(rest, _UNITS[position + 1][0])}"
    return said


def tokens(number: int) -> str:
    if number >= 999_500:
        return f"{round(number / 1_000_000, 1):g} million tokens"
    if number >= 9950:
        return f"{round(number / 1000)} thousand tokens"
    return count(round(number, -2) if number >= 1000 else number, "token")


def dollars(amount: float) -> str:
    return f"${amount:,.2f}"


def time_of_day(moment: datetime) -> str:
    return f"{moment.hour % 12 or 12}:{moment:%M} {'am' if moment.hour < 12 else 'pm'}"


def clock_time(at: float, zone: ZoneInfo) -> str:
    then, now = datetime.fromtimestamp(at, zone), datetime.now(zone)
    return f"at {time_of_day(then)}" if then.date() == now.date() else f"on {then:%A} at {time_of_day(then)}"


def spoken_time(at: float, now: float, zone: ZoneInfo) -> str:
    moment = datetime.fromtimestamp(at, zone)
    minutes = moment.hour * HOUR + moment.minute
    clock = f"at {spoken_clock(minutes)}"
    ahead = (moment.date() - datetime.fromtimestamp(now, zone).date()).days
    # The coming midnight has tomorrow's date, but "tomorrow at midnight" is heard as the one after.
    if ahead == 0 or (ahead == 1 and minutes == 0):
        return clock
    if abs(ahead) == 1:
        return f"{'tomorrow' if ahead > 0 else 'yesterday'} {clock}"
    if 0 < ahead < 7:
        return f"on {WEEKDAY_NAMES[moment.weekday()]} {clock}"
    year = f" {moment.year}" if abs(ahead) >= 365 else ""
    return f"on {moment.day} {MONTH_NAMES[moment.month - 1]}{year} {clock}"


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def clipped(text: str, words: int, characters: int = 200) -> str:
    found = text.split(maxsplit=words)
    short = " ".join(found[:words])
    return short if len(found) <= words and len(short) <= characters else short[:characters].rstrip(" ,;:.") + "…"


def first_that_fits(*headlines: str) -> str:
    """Given from the fullest to the shortest."""
    fitting = (headline for headline in headlines if len(headline.split()) <= HEADLINE_WORDS)
    return next(fitting, clipped(headlines[-1], HEADLINE_WORDS))
