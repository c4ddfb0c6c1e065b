"""What words about time can mean, before any clock or zone is known. A time of day is minutes after midnight."""

from dataclasses import dataclass

HOUR = 60
NOON = 12 * HOUR
DAY = 24 * HOUR
LAST = -1
MONDAY = 0
EVERY_WEEKDAY = tuple(range(7))
WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTH_NAMES = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip


@dataclass(frozen=True)
class Days:
    """Days of the calendar. An empty field rules out nothing."""

    weekdays: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    months: tuple[int, ...] = ()
    week_of_month: int | None = None
    # Cron's rule: the weekday or the day of the month is enough.
    either: bool = False
    apart: int = 1


@dataclass(frozen=True)
class OnTheClock:
    """Times of day on certain days. A time past DAY belongs to a stretch that began the evening before."""

    times: tuple[int, ...]
    days: Days


@dataclass(frozen=True)
class Interval:
    minutes: int


@dataclass(frozen=True)
class Lasting:
    minutes: float


@dataclass(frozen=True)
class Until:
    """The first of these times of day that is still to come, on the day named if one is."""

    times: tuple[int, ...]
    days_ahead: int | None = None
    weekday: int | None = None
    month_day: int | None = None
    month: int | None = None
    may_be_today: bool = False
    """Said on a Friday, "Friday at five" is today."""


@dataclass(frozen=True)
class Stretch:
    """A part of each of these weekdays. An end past DAY falls on the day after."""

    start: int
    end: int
    weekdays: tuple[int, ...]


@dataclass(frozen=True)
class NoQuietHours:
    """The person wants their standing quiet hours gone."""
