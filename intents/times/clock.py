"""Times of day, which half of the day a bare hour is in, and lengths of time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from intents.times.meanings import DAY, HOUR, NOON
from intents.times.normalising import CLOCK, UNIT, half_of_day
from intents.times.sentence import NotUnderstood

RANGE = rf"(?:between ({CLOCK}) and|(?:from |between )?({CLOCK}) (?:to|until|through)) ({CLOCK})"
MORNING = 8 * HOUR
USUAL_TIMES = {"morning": MORNING, "afternoon": 14 * HOUR, "evening": 18 * HOUR, "night": 21 * HOUR}
_COUNT = r"\d{1,6}(?:\.\d{1,3})?"


@dataclass(frozen=True)
class Clock:
    """While `bare`, the time may be twelve hours later than `minutes`."""

    minutes: int
    bare: bool

    def everyday(self, earliest: int = 7 * HOUR) -> int:
        return self.minutes + NOON if self.bare and self.minutes < earliest else self.minutes

    def during(self, part: str | None) -> "Clock":
        if part is None:
            return self
        minutes = self.minutes % NOON + (NOON if half_of_day(self.minutes // HOUR, part) == "pm" else 0)
        if not self.bare and minutes != self.minutes:
            raise NotUnderstood(f"That time is not in the {part}.")
        return Clock(minutes, bare=False)


def read_clocks(texts: Sequence[str]) -> list[Clock]:
    """One time on the 24-hour clock puts its companions on it too."""
    military = any(int(text.split()[0].split(":")[0]) > 12 for text in texts)
    return [_read_clock(text, military) for text in texts]


def times_of_day(clocks: Sequence[Clock]) -> list[int]:
    """People list times in the order of the day, so the 7 of "9, 1 and 7" is in the evening."""
    times: list[int] = []
    for clock in clocks:
        time = clock.everyday()
        if clock.bare and times and (time <= times[-1] < time + NOON < DAY or time in times):
            time = (time + NOON) % DAY
        times.append(time)
    return times


def stretch_between(first: Clock, last: Clock, likely_start: int) -> tuple[int, int]:
    """A bare end of a stretch is the reading nearest to the other end."""
    start = likely_start if first.bare else first.minutes
    if first.bare and not last.bare:
        start = (last.minutes - ((last.minutes - first.minutes) % NOON or NOON)) % DAY
    length = (last.minutes - start) % NOON or NOON if last.bare else (last.minutes - start) % DAY
    if not length:
        raise NotUnderstood("That starts and ends at the same time.")
    return start, start + length


def _read_clock(text: str, military: bool) -> Clock:
    digits, _, half = text.partition(" ")
    hours, _, minutes = digits.partition(":")
    hour, minute = int(hours), int(minutes or 0)
    if hour > 23 or minute > 59 or (hour > 12 and half == "am") or (hour == 0 and half == "pm"):
        raise NotUnderstood(f"{text} is not a time of day.")
    if half:
        return Clock(hour % 12 * HOUR + minute + (NOON if half == "pm" else 0), bare=False)
    if military or hours.startswith("0"):
        return Clock(hour * HOUR + minute, bare=False)
    return Clock(hour % 12 * HOUR + minute, bare=True)


def length_pattern(units: str) -> str:
    one = rf"{_COUNT} (?:{units})s?"
    return rf"{one}(?: (?:and |, )?{one}(?! past))*"


def minutes_in(length: str) -> float:
    minutes = {"minute": 1, "hour": HOUR, "day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": 365 * DAY}
    return sum(float(count) * minutes[unit] for count, unit in re.findall(rf"({_COUNT}) {UNIT}", length))
