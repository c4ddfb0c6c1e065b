"""Schedules and quiet times as instants: epoch seconds, in a zone, from a `now` that the caller supplies."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from intents.times import (
    HOUR,
    LAST,
    MOMENT_QUESTION,
    NOON,
    QUIET_QUESTION,
    SCHEDULE_QUESTION,
    WEEKDAY_NAMES,
    Days,
    Interval,
    Lasting,
    NoQuietHours,
    OnTheClock,
    Recurrence,
    Stretch,
    UnreadableTime,
    Until,
    describe_schedule,
    describe_stretch,
    moment_in,
    quiet_hours_in,
    quiet_in,
    schedule_in,
)

# The longest wait for a date that exists is for 29 February to fall on a given weekday.
_HORIZON = timedelta(days=41 * 366)
_LONGEST_DAYS = 30
# Someone still up before this hour means the coming morning by "tomorrow".
_DAWN_HOUR = 5


@dataclass(frozen=True)
class Schedule:
    recurrence: Recurrence
    # What "every 90 minutes" and "every other day" count from; 0 for a schedule that needs no such instant.
    counted_from: float = 0

    @property
    def description(self) -> str:
        return describe_schedule(self.recurrence)

    def next_after(self, at: float, zone: ZoneInfo) -> float:
        """The first firing strictly after `at`."""
        if isinstance(self.recurrence, Interval):
            first = datetime.fromtimestamp(self.counted_from, UTC) + timedelta(minutes=self.recurrence.minutes)
            trigger = IntervalTrigger(minutes=self.recurrence.minutes, start_date=first, timezone=UTC)
            return float(trigger.get_next_fire_time(None, datetime.fromtimestamp(at // 1 + 1, UTC)).timestamp())
        return min(_next_firing(rule, at, zone, _date_at(self.counted_from, zone)) for rule in self.recurrence)

    def to_json(self) -> dict[str, Any]:
        if isinstance(self.recurrence, Interval):
            return {"every_minutes": self.recurrence.minutes, "counted_from": self.counted_from}
        rules = [{"times": list(rule.times), **_retyped(asdict(rule.days), tuple, list)} for rule in self.recurrence]
        return {"rules": rules, "counted_from": self.counted_from}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Schedule":
        if "every_minutes" in stored:
            return cls(Interval(stored["every_minutes"]), stored["counted_from"])
        rules = [_retyped(rule, list, tuple) for rule in stored["rules"]]
        return cls(tuple(OnTheClock(rule.pop("times"), Days(**rule)) for rule in rules), stored["counted_from"])


def read_schedule(words: str, now: float, zone: ZoneInfo) -> Schedule | None:
    """None when the words turn the schedule off."""
    recurrence = schedule_in(words)
    return None if recurrence is None else _schedule(recurrence, now, zone)


def read_moment(words: str, now: float, zone: ZoneInfo) -> float | Schedule:
    """When a command that is put off is to happen."""
    meaning = moment_in(words)
    if not isinstance(meaning, Lasting | Until):
        return _schedule(meaning, now, zone)
    at = now + meaning.minutes * 60 if isinstance(meaning, Lasting) else _moment(meaning, now, zone)
    if at is None or at > now + timedelta(days=_LONGEST_DAYS).total_seconds():
        raise UnreadableTime(f"I can put something off for {_LONGEST_DAYS} days at most.")
    if at <= now:
        raise UnreadableTime(f"That time has passed. {MOMENT_QUESTION}")
    return at


def _schedule(recurrence: Recurrence, now: float, zone: ZoneInfo) -> Schedule:
    if isinstance(recurrence, Interval):
        return Schedule(recurrence, now // 60 * 60)
    spaced = [rule for rule in recurrence if rule.days.apart > 1]
    if len(spaced) > 1:
        raise UnreadableTime(f"I can't combine those days. {SCHEDULE_QUESTION}")
    unspaced = [replace(rule, days=replace(rule.days, apart=1)) for rule in spaced]
    schedule = Schedule(recurrence, Schedule(tuple(unspaced)).next_after(now, zone) if spaced else 0)
    schedule.next_after(now, zone)
    return schedule


def _next_firing(rule: OnTheClock, at: float, zone: ZoneInfo, began: date) -> float:
    # As in cron, what comes every hour carries on through an hour that the clocks repeat.
    hourly = len({minutes // HOUR % 24 for minutes in rule.times}) == 24
    # Yesterday's times can run past midnight, and so can those of the first day that has any left.
    candidates: list[float] = []
    for day in _dates_from(_date_at(at, zone) - timedelta(days=1), rule.days, began):
        if candidates and min(candidates) < _instant(day, 0, zone):
            break
        for minutes in rule.times:
            firings = _showings(day, minutes, zone) if hourly else {_instant(day, minutes, zone)}
            candidates += [firing for firing in firings if firing > at]
    if not candidates:
        raise UnreadableTime(f"That day never comes. {SCHEDULE_QUESTION}")
    return min(candidates)


def _retyped(fields: dict[str, Any], old: type, new: type) -> dict[str, Any]:
    return {name: new(value) if isinstance(value, old) else value for name, value in fields.items()}


def _dates_from(first: date, days: Days, began: date) -> Iterator[date]:
    """The triggers run in UTC and choose only dates: in a real zone they fire twice when the clocks go back."""
    moment = datetime.combine(first, time(), UTC)
    trigger = _trigger(days, moment + _HORIZON)
    while found := trigger.get_next_fire_time(None, moment):
        wait = (began - found.date()).days % days.apart
        if not wait:
            yield found.date()
        moment = found + timedelta(days=wait or 1)


def _trigger(days: Days, end: datetime) -> CronTrigger | OrTrigger:
    def trigger(day: str, weekday: str) -> CronTrigger:
        month = ",".join(map(str, days.months)) or "*"
        return CronTrigger(month=month, day=day or "*", day_of_week=weekday or "*", hour=0, end_date=end, timezone=UTC)

    weekdays = ",".join(WEEKDAY_NAMES[day][:3].lower() for day in days.weekdays)
    month_days = ",".join("last" if day == LAST else str(day) for day in days.month_days)
    if days.week_of_month:
        week = {1: "1st", 2: "2nd", 3: "3rd", 4: "4th", LAST: "last"}[days.week_of_month]
        return trigger(f"{week} {weekdays}", "")
    if days.either:
        return OrTrigger([trigger(month_days, ""), trigger("", weekdays)])
    return trigger(month_days, weekdays)


@dataclass(frozen=True)
class QuietHours:
    stretch: Stretch

    @property
    def description(self) -> str:
        return describe_stretch(self.stretch)

    def ends_after(self, at: float, zone: ZoneInfo) -> float | None:
        """None outside quiet hours. Stretches that touch, such as a weekend's two days, are one."""
        end = at
        for offset in range(-1, 8):
            day = _date_at(at, zone) + timedelta(days=offset)
            if day.weekday() in self.stretch.weekdays and _instant(day, self.stretch.start, zone) <= end:
                end = max(end, _instant(day, self.stretch.end, zone))
        return end if end > at else None

    def to_json(self) -> dict[str, Any]:
        return {"start": self.stretch.start, "end": self.stretch.end, "weekdays": list(self.stretch.weekdays)}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "QuietHours":
        return cls(Stretch(stored["start"], stored["end"], tuple(stored["weekdays"])))


def read_quiet_hours(words: str) -> QuietHours:
    return QuietHours(quiet_hours_in(words))


def read_quiet(words: str, now: float, zone: ZoneInfo) -> float | QuietHours | NoQuietHours | None:
    """The instant at which quiet ends, or a change to the standing hours; None when no time is given."""
    meaning = quiet_in(words)
    if meaning is None or isinstance(meaning, NoQuietHours):
        return meaning
    if isinstance(meaning, Stretch):
        return QuietHours(meaning)
    end = now + meaning.minutes * 60 if isinstance(meaning, Lasting) else _moment(meaning, now, zone)
    if end is None or end > now + timedelta(days=_LONGEST_DAYS).total_seconds():
        raise UnreadableTime(f"I can stay quiet for {_LONGEST_DAYS} days at most. {QUIET_QUESTION}")
    if end <= now:
        raise UnreadableTime(f"That is already over. {QUIET_QUESTION}")
    return float(end)


def _moment(until: Until, now: float, zone: ZoneInfo) -> float | None:
    ends = [end for day in _days(until, now, zone) for minutes in until.times for end in _showings(day, minutes, zone)]
    return min((end for end in ends if end > now), default=now if ends else None)


def _days(until: Until, now: float, zone: ZoneInfo) -> list[date]:
    today = _date_at(now, zone)
    still_up = datetime.fromtimestamp(now, zone).hour < _DAWN_HOUR
    if until.days_ahead is not None:
        coming_morning = still_up and until.days_ahead == 1 and _DAWN_HOUR * 60 <= until.times[0] <= NOON
        return [today + timedelta(days=0 if coming_morning else until.days_ahead)]
    first = 1 if until.weekday is not None and not (still_up or until.may_be_today) else 0
    days = (today + timedelta(days=ahead) for ahead in range(first, _LONGEST_DAYS + 2))
    return [
        day
        for day in days
        if until.weekday in (None, day.weekday())
        and until.month_day in (None, day.day)
        and until.month in (None, day.month)
    ]


def _date_at(at: float, zone: ZoneInfo) -> date:
    return datetime.fromtimestamp(at, zone).date()


def _instant(day: date, minutes: int, zone: ZoneInfo) -> float:
    """A time that a clock change repeats is its first showing; one that it skips comes that much later."""
    return _shown(day, minutes, zone).timestamp()


def _showings(day: date, minutes: int, zone: ZoneInfo) -> set[float]:
    """As `_instant`, with the second showing of a repeated time."""
    shown = _shown(day, minutes, zone)
    return {shown.timestamp(), max(shown.timestamp(), shown.replace(fold=1).timestamp())}


def _shown(day: date, minutes: int, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone) + timedelta(minutes=minutes)
