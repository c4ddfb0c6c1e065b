"""Schedules and quiet hours in words fit to be spoken."""

from collections.abc import Iterable
from itertools import pairwise

from intents.times.meanings import (
    DAY,
    HOUR,
    LAST,
    MONTH_NAMES,
    NOON,
    WEEKDAY_NAMES,
    Days,
    Interval,
    OnTheClock,
    Stretch,
)

_MOST_LISTED = 6


def spoken_clock(minutes: int) -> str:
    minutes %= DAY
    if minutes % NOON == 0:
        return "noon" if minutes else "midnight"
    hour, minute = divmod(minutes, HOUR)
    return f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} {'am' if minutes < NOON else 'pm'}"


def describe_schedule(recurrence: Interval | tuple[OnTheClock, ...]) -> str:
    if isinstance(recurrence, Interval):
        return _every(recurrence.minutes)
    return ", and ".join(_rule(rule) for rule in recurrence)


def describe_stretch(stretch: Stretch) -> str:
    days = _days(Days(weekdays=stretch.weekdays))
    if stretch.end - stretch.start == DAY:
        return f"all day {days}"
    return f"{days} from {spoken_clock(stretch.start)} to {spoken_clock(stretch.end)}"


def _rule(rule: OnTheClock) -> str:
    times, days = rule.times, _days(rule.days)
    steps = {later - earlier for earlier, later in pairwise(times)}
    span = f"from {spoken_clock(times[0])} to {spoken_clock(times[-1])}"
    if len(times) <= 4 or (len(steps) > 1 and len(times) <= _MOST_LISTED):
        return f"{days} at {_listed(map(spoken_clock, times))}"
    if len(steps) > 1:
        return f"{days}, {len(times)} times {span}"
    step = steps.pop()
    if step * len(times) == DAY and times[0] < HOUR and (times[0] or HOUR % step == 0):
        often = _every(step) + (f" at {times[0]} past" if times[0] else "")
    else:
        often = f"{_every(step)} {span}"
    return often if rule.days == Days() else f"{often}, {days}"


def _every(minutes: int) -> str:
    count, unit = (minutes, "minute") if minutes % HOUR else (minutes // HOUR, "hour")
    return f"every {unit}" if count == 1 else f"every {count} {unit}s"


def _days(days: Days) -> str:
    months = _listed(MONTH_NAMES[month - 1] for month in days.months)
    weekdays = _weekdays(days.weekdays)
    if days.week_of_month:
        return f"on the {_ordinal(days.week_of_month)} {weekdays} of the month"
    if days.apart > 1:
        return f"every {days.apart // 7} weeks on {weekdays}" if days.weekdays else f"every {days.apart} days"
    weekly = f"every {weekdays}" + (f" in {months}" if months else "")
    if not days.month_days:
        return weekly
    dates = _listed("last day" if day == LAST else _ordinal(day) for day in days.month_days)
    monthly = f"on the {dates} of {months or 'the month'}"
    if len(days.month_days) > _MOST_LISTED:
        monthly = f"on {len(days.month_days)} days of {months or 'the month'}"
    if not days.weekdays:
        return monthly
    return f"{monthly} and {weekly}" if days.either else f"{monthly} if it is a {weekdays.replace(' and ', ' or ')}"


def _weekdays(weekdays: tuple[int, ...]) -> str:
    if len(weekdays) in (0, 7):
        return "day"
    if weekdays == (0, 1, 2, 3, 4):
        return "weekday"
    if len(weekdays) == 6:
        return "day except " + next(name for day, name in enumerate(WEEKDAY_NAMES) if day not in weekdays)
    return _listed(WEEKDAY_NAMES[day] for day in weekdays)


def _ordinal(number: int) -> str:
    if number == LAST:
        return "last"
    return f"{number}{'th' if 11 <= number <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def _listed(items: Iterable[str]) -> str:
    words = list(items)
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
