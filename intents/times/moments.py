"""The words that put a command off until a time: a delay, a moment or a recurrence."""

import re
from dataclasses import replace

from intents.times.clock import length_pattern, minutes_in
from intents.times.days import WEEKDAY
from intents.times.meanings import DAY, HOUR, Lasting, Until
from intents.times.normalising import plain, rewritten, with_lengths_and_clock_times
from intents.times.quiet import take_until
from intents.times.schedules import Recurrence, schedule_in
from intents.times.sentence import MOMENT_QUESTION, SCHEDULE_QUESTION, NotUnderstood, Sentence, UnreadableTime

_REPEATS = r"\b(?:every|of the month|daily|hourly|weekly|(?:once|twice) (?:an?|per)|weekdays|weekends|[a-z]{3,}days)\b"
ZONE = (
    r"(?:utc|gmt|[ecmp][sd]t|[ep]t|ces?t|[bij]st|aest|(?:eastern|central|mountain|pacific)(?: time)?"
    r"|(?:new york|(?:east|west) coast|(?!(?:my|local|our|this|the|in|on|lunch|dinner|tea|bed|\w+s) )[a-z]+) time)"
)
_HAS_AN_END = r"\bfor (?:the next|an?|\d+)\b|(?<!day )\buntil (?!\d)|\b\d+ times\b(?! (?:a|per) )"
_IDIOMS = (
    (r"(?<!in )1th thing(?: in the morning)?", "morning"),
    (r"(?:the )?end of (?:the )?day|eod", "5 pm"),
    (r"(?:the )?end of (?:the )?week", "friday 5 pm"),
    (r"(?:this |the )?weekend", "saturday"),
    (r"overnight", "2 am"),
    (r"a seconds", "1 seconds"),
    (r"half a minute", "30 seconds"),
    (r"^in (\d+)$", r"in \1 minutes"),
)
_EXPECTED = "after wait around about exactly from later time come over this"
_SMALL_HOURS = 6 * HOUR


def moment_in(words: str) -> Lasting | Until | Recurrence:
    try:
        return _read(words)
    except NotUnderstood as doubt:
        raise doubt.asking(MOMENT_QUESTION) from None
    except UnreadableTime as error:
        raise UnreadableTime(str(error).replace(SCHEDULE_QUESTION, MOMENT_QUESTION)) from None


def _read(words: str) -> Lasting | Until | Recurrence:
    # "Second" would be taken for an ordinal.
    text = plain(re.sub(r"(?i)(?<!every )\bsec(?:ond)?s?\b", "seconds", words))
    if re.search(rf"(?:\d|[ap]m|oclock|noon|midnight) {ZONE}\b", text):
        raise NotUnderstood("I keep only your own time zone.")
    if re.search(_REPEATS, text):
        if re.search(_HAS_AN_END, text):
            raise NotUnderstood("What repeats goes on until you cancel it.")
        if "seconds" in text or (recurrence := schedule_in(words)) is None:
            raise NotUnderstood("It can repeat once a minute at most.")
        return recurrence
    text = re.sub(r"([\d.]+) seconds", lambda found: f"{float(found[1]) / 60:.3f} minutes", rewritten(text, _IDIOMS))
    sentence = Sentence(f"until {with_lengths_and_clock_times(text)}")
    meaning: Lasting | Until | None
    if length := sentence.take(length_pattern("minute|hour|day|week|month|year")):
        meaning = Lasting(minutes_in(length[0]))
        if meaning.minutes % DAY == 0 and (until := take_until(sentence)):
            meaning = replace(until, days_ahead=int(meaning.minutes // DAY))
    elif meaning := take_until(sentence):
        meaning = replace(meaning, may_be_today="next" not in text)
        if re.search(r"(?:tomorrow|day) night", text):
            meaning = _past_midnight(meaning)
    if isinstance(meaning, Until) and meaning.month_day:
        sentence.take(WEEKDAY)
    sentence.finish(f"{_EXPECTED} until")
    if meaning is None:
        raise NotUnderstood("I don't know when that is.")
    return meaning


def _past_midnight(until: Until) -> Until:
    """Two o'clock on Friday night is on Saturday."""
    return replace(until, times=tuple(time + DAY * (time < _SMALL_HOURS) for time in until.times))
