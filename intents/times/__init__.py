"""English about time: schedules, quiet for a while, and quiet hours. Knows no clock and no zone."""

from intents.times.describing import describe_schedule, describe_stretch, spoken_clock
from intents.times.meanings import (
    DAY,
    HOUR,
    LAST,
    MONTH_NAMES,
    NOON,
    WEEKDAY_NAMES,
    Days,
    Interval,
    Lasting,
    NoQuietHours,
    OnTheClock,
    Stretch,
    Until,
)
from intents.times.moments import moment_in
from intents.times.quiet import quiet_hours_in, quiet_in
from intents.times.schedules import Recurrence, schedule_in
from intents.times.sentence import MOMENT_QUESTION, QUIET_QUESTION, SCHEDULE_QUESTION, UnreadableTime

__all__ = [
    "DAY",
    "HOUR",
    "LAST",
    "MOMENT_QUESTION",
    "MONTH_NAMES",
    "NOON",
    "QUIET_QUESTION",
    "SCHEDULE_QUESTION",
    "WEEKDAY_NAMES",
    "Days",
    "Interval",
    "Lasting",
    "NoQuietHours",
    "OnTheClock",
    "Recurrence",
    "Stretch",
    "UnreadableTime",
    "Until",
    "describe_schedule",
    "describe_stretch",
    "moment_in",
    "quiet_hours_in",
    "quiet_in",
    "schedule_in",
    "spoken_clock",
]
