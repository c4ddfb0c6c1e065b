"""From a message to what it means."""

import re
from dataclasses import replace

from intents.commands import Outcome, Reading, World
from intents.fallback.garbled import garbled_reading
from intents.fallback.proposals import proposed_reading
from intents.fallback.suggestions import nearest_example
from intents.names.annotation import read_message
from intents.parse.readings import reading_of
from intents.parse.sentences import parse_message
from intents.parse.slash import read_slash
from intents.parse.time_text import bare_schedule, cron_schedule

_LEADING_BLANKS = re.compile(r"[\s\ufeff\u200b]*")


def understand(text: str, world: World, *, spoken: bool = False) -> Reading:
    """What the message asks for, given the names that exist now. With `spoken`, a risky command always asks first."""
    text = _LEADING_BLANKS.sub("", text, count=1)
    if text.startswith("/"):
        return read_slash(text, world, spoken)
    message = read_message(text, world, spoken=spoken)
    if schedule := cron_schedule(message):
        return schedule
    parse = parse_message(message)
    reading = reading_of(message, parse)
    if reading.outcome is Outcome.NONE and (schedule := bare_schedule(message)):
        return schedule
    if spoken and (guess := garbled_reading(message, parse, reading)):
        return guess
    reading = proposed_reading(message, parse, reading) or reading
    return replace(reading, nearest=nearest_example(message)) if reading.outcome is Outcome.NONE else reading
