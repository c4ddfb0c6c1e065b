"""A sentence that asks for quiet: for a while, until some moment, or in standing quiet hours."""

import re

from intents.times.clock import (
    MORNING,
    RANGE,
    USUAL_TIMES,
    Clock,
    length_pattern,
    minutes_in,
    read_clocks,
    stretch_between,
)
from intents.times.days import MONTH, SOME_WEEKDAYS, WEEKDAY, month_number, take_weekdays, weekday_number
from intents.times.meanings import DAY, EVERY_WEEKDAY, HOUR, MONDAY, NOON, Lasting, NoQuietHours, Stretch, Until
from intents.times.normalising import CLOCK, PART_OF_DAY, plain, with_lengths_and_clock_times
from intents.times.sentence import QUIET_HOURS_QUESTION, QUIET_QUESTION, NotUnderstood, Sentence

_EXPECTED = (
    "about alerts all alone another any anything around away bed bother bothering break bug bugging busy disturb dnd "
    "dont down everything give hold hush interrupt interruptions keep leave meeting message messages messaging mode "
    "more mute muted no not notifications notify off pause peace ping pinging pings pipe quiet roughly send shh shhh "
    "shush shut silence silent sleep sleeping snooze some stay stop talking turn updates yourself "
    "driving focus focusing concentrate holiday vacation call meetings work working out nap rest flight have"
)
_HOURS = r"(?:quiet|silent|night) (?:hours|times?)"
_STANDING = rf"{RANGE}|quiet hours|every|daily|nights|at night|weekends|\w+days"
_OFF = r"no|off|cancel|disable|remove|delete|clear|stop|end|dont|drop|forget|rid|none|never"
_OPEN_ENDED = (
    r"until (?:i (?:say|tell you|unmute|ask)(?: so| otherwise| you| to)?|further notice|im back|i (?:get|come|am) back)"
    r"|indefinitely|for ?ever|for good|for the time being"
)
_REST_OF = r"(?:(?:rest|remainder|end) of (?:the |this )?|(?:for|over|through) the |all |this )"
_NIGHT = (22 * HOUR, DAY + 7 * HOUR)


def quiet_in(words: str) -> Lasting | Until | Stretch | NoQuietHours | None:
    """None when no time is given."""
    question = QUIET_QUESTION
    try:
        sentence = _sentence(words)
        if _ends_quiet_hours(sentence.text):
            return NoQuietHours()
        if sentence.has(_STANDING):
            question = QUIET_HOURS_QUESTION
            return _stretch(sentence)
        return _quiet_once(sentence)
    except NotUnderstood as doubt:
        raise doubt.asking(question) from None


def quiet_hours_in(words: str) -> Stretch:
    try:
        return _stretch(_sentence(words))
    except NotUnderstood as doubt:
        raise doubt.asking(QUIET_HOURS_QUESTION) from None


def _sentence(words: str) -> Sentence:
    text = re.sub(r"\b(?:from|starting) now\b|\bor so\b", "now", plain(words))
    text = with_lengths_and_clock_times(text)
    text = re.sub(rf"\bafter ({CLOCK}) (?:or|and) before ", r"from \1 to ", text)
    return Sentence(re.sub(rf"\bbefore ({CLOCK}) (?:or|and) after ({CLOCK})", r"from \2 to \1", text))


def _ends_quiet_hours(text: str) -> bool:
    sentence = Sentence(text)
    about_hours = sentence.take(_HOURS) and len(sentence.take_all(_OFF)) == 1
    return bool(about_hours) and not sentence.unknown_words("turn more any anymore all about")


def _stretch(sentence: Sentence) -> Stretch:
    sentence.take(_HOURS)
    if sentence.has("cancel|stop|off|no") and not sentence.has("pings?|pinging|notifications|messages|alerts|updates"):
        raise NotUnderstood
    stretch = _take_stretch(sentence)
    sentence.finish(f"{_EXPECTED} every always only during never")
    return stretch


def _take_stretch(sentence: Sentence) -> Stretch:
    if sentence.has(rf"(?:{CLOCK}|nights?) (?:, )?and (?:all day |on |at |the )*{SOME_WEEKDAYS}"):
        raise NotUnderstood("I can keep only one stretch of quiet hours.")
    found = sentence.take(RANGE) or sentence.take(
        rf"(?:start|starting|begin) (?:at )?({CLOCK})() (?:, )?(?:and )?(?:end|ending|finish) (?:at )?({CLOCK})"
    )
    weekdays = take_weekdays(sentence) or EVERY_WEEKDAY
    sentence.take("every day|daily")
    named = sentence.take(rf"(?:over)?({PART_OF_DAY})s?" if found else "(?:over)?(night)s?")
    part = named[1] if named else None
    if found:
        first, last = read_clocks([found[1] or found[2], found[3]])
        start = first.during(part).minutes if part and first.bare else _likely_start(first, last)
        return Stretch(*stretch_between(first, last, start), weekdays)
    if part:
        return Stretch(*_NIGHT, weekdays)
    if weekdays == EVERY_WEEKDAY:
        raise NotUnderstood
    sentence.take("all day")
    return Stretch(0, DAY, weekdays)


def _likely_start(first: Clock, last: Clock) -> int:
    """Bare hours are the night's, unless they plainly belong to the day: "one to three", "nine to five"."""
    if first.minutes < 2 * HOUR and last.minutes >= 5 * HOUR:
        return first.minutes
    working_day = 7 * HOUR <= first.minutes < 10 * HOUR and last.minutes < 6 * HOUR
    if last.minutes <= first.minutes and not working_day:
        return first.minutes + NOON
    return first.everyday()


def _quiet_once(sentence: Sentence) -> Lasting | Until | None:
    meaning = None
    if not sentence.take(_OPEN_ENDED):
        meaning = _take_length(sentence) or _take_period(sentence) or _take_moment(sentence)
    sentence.finish(_EXPECTED)
    return meaning


def _take_moment(sentence: Sentence) -> Until | None:
    promised = sentence.has("until")
    if not promised and sentence.has(r"\d+") and not sentence.has(r"before|[ap]m"):
        raise NotUnderstood("I couldn't tell what that number counts.")
    until = take_until(sentence)
    if promised and until is None:
        raise NotUnderstood("I don't know when that is.")
    return until


def _take_length(sentence: Sentence) -> Lasting | None:
    if sentence.has(r"(?:in|after) [\d.]+ \w+"):
        raise NotUnderstood("Quiet can only start now.")
    if found := sentence.take(rf"(?:next )?({length_pattern('minute|hour|day|week|month|year')})"):
        return Lasting(minutes_in(found[1]))
    if sentence.take(r"a (?:little |short )?(?:bit|moment)|a (?:little|short) while"):
        return Lasting(30)
    return Lasting(HOUR) if sentence.take(r"a ?while") else None


def _take_period(sentence: Sentence) -> Until | None:
    """A period named whole, such as "the rest of the day"."""
    if sentence.has("until") and not sentence.has("until (?:the )?end of|until after the weekend"):
        return None
    for pattern, until in (
        (rf"{_REST_OF}(?:night|evening)|tonight|overnight", Until((MORNING,))),
        (rf"{_REST_OF}(?:day|today)|today", Until((DAY,), days_ahead=0)),
        (rf"{_REST_OF}morning", Until((NOON,), days_ahead=0)),
        (rf"{_REST_OF}afternoon", Until((18 * HOUR,), days_ahead=0)),
        (rf"{_REST_OF}(?:week|weekend)|after the weekend", Until((MORNING,), weekday=MONDAY)),
    ):
        if sentence.take(pattern):
            sentence.take("until")
            return until
    return None


def take_until(sentence: Sentence) -> Until | None:
    if not sentence.take("until|before") and sentence.has(rf"for|at|tomorrow|{WEEKDAY}|{PART_OF_DAY}"):
        return None
    date = sentence.take(rf"(\d\d?)(?:th)? (?:of )?({MONTH})|({MONTH}) (?:the )?(\d\d?)(?:th)?|(\d\d?)th")
    weekday = None if date else sentence.take(rf"(?:next )?({WEEKDAY})|next week")
    ahead = None if date or weekday else _take_days_ahead(sentence)
    named = sentence.take(rf"(?:this |to)?({PART_OF_DAY})")
    part = named[1] if named else None
    found = sentence.take(CLOCK)
    on_a_day = bool(date or weekday or ahead)
    if found:
        clock = read_clocks([found[0]])[0].during(part)
        if ahead is not None and clock.minutes == 0 and not clock.bare:
            return Until((DAY,), days_ahead=ahead)
        times = (clock.minutes, clock.minutes + NOON) if clock.bare and not on_a_day else (clock.everyday(6 * HOUR),)
    elif part or on_a_day:
        times = (USUAL_TIMES[part or "morning"],)
    elif ahead is not None:
        raise NotUnderstood
    else:
        return None
    if date:
        month = date[2] or date[3]
        day = int(date[1] or date[4] or date[5])
        return Until(times, month_day=day, month=month_number(month) if month else None)
    if weekday:
        return Until(times, weekday=weekday_number(weekday[1]) if weekday[1] else MONDAY)
    if named and named[0] != part and ahead is None and times[0] >= NOON:
        ahead = 0
    return Until(times, days_ahead=ahead)


def _take_days_ahead(sentence: Sentence) -> int | None:
    for days, pattern in ((2, "day after tomorrow"), (1, "tomorrow"), (0, "today")):
        if sentence.take(pattern):
            return days
    return None
