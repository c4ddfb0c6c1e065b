"""A sentence that sets or ends a schedule."""

import re

from intents.times.clock import (
    MORNING,
    RANGE,
    USUAL_TIMES,
    length_pattern,
    minutes_in,
    read_clocks,
    stretch_between,
    times_of_day,
)
from intents.times.cron import find_cron
from intents.times.days import MONTH, ORDINAL, SOME_WEEKDAYS, WEEKDAY, take_days
from intents.times.meanings import DAY, HOUR, Days, Interval, OnTheClock
from intents.times.normalising import CLOCK, PART_OF_DAY, plain, rewritten, short, with_lengths_and_clock_times
from intents.times.sentence import SCHEDULE_QUESTION, NotUnderstood, Sentence

Recurrence = Interval | tuple[OnTheClock, ...]

_SUBJECT = (
    r"digests?|summary|summaries|reports?|updates?|briefings?|recaps?|pings?|heartbeats?|check ins?|rundown|roundup"
)
_EXPECTED = (
    "about again all alls alive around brief catch check come cron crontab deliver every everything everythings fine "
    "give going happened has have health healthy hear how keep know line message move only posted regular reschedule "
    "roughly run schedule scheduled send sending sent start status still summarise summarize tell things time use "
    "using what whats youre good expression receive updated informed"
)
_OFF = (
    r"stop|off|never|no more|no longer|no|none|cancel|disable|dont|enough|end|remove|delete|clear|unschedule|quit"
    r"|pause|rid"
)
_IDIOMS = (
    (r"1th thing(?: in the morning)?", "morning"),
    (r"(?:the )?end of every (day|weekday)", r"5 pm every \1"),
    (r"(?:the )?end of (?:the )?(?:day|weekday)", "5 pm"),
    (r"the top of every hour", "every hour"),
    (rf"({_SUBJECT}) of (?:the|my) (?:day|week)", r"\1"),
    # Here "one" and "once" count digests, and are neither an hour nor a one-off.
    (r"(?:once|1) ((?:in the|at) [^,]+?) (?:, )?and (?:once|1|another)(?= in the | at )", r"\1 and"),
    (r"(send|me|get|want|like|just|only) 1(?= (?:in the|at|every|on) )", r"\1"),
)
_ONE_OFF = r"tomorrow|today|tonight|(?:next|this) \w+|in [\d.]+ (?:minute|hour|day|week)s?|once(?! (?:a|an|per|every) )"
_DAY = rf"{SOME_WEEKDAYS}|every day|daily|{ORDINAL}"
_TIME = rf"{CLOCK}(?! (?:day|week|hour|minute|time))"
_VAGUE_TIME = rf"{PART_OF_DAY}s?|hourly|hours?|minutes?"
_WORKING_DAY = (9 * HOUR, 17 * HOUR)


def schedule_in(words: str) -> Recurrence | None:
    """None when the words turn the schedule off."""
    try:
        return _read(words)
    except NotUnderstood as doubt:
        raise doubt.asking(SCHEDULE_QUESTION) from None


def _read(words: str) -> Recurrence | None:
    if cron := find_cron(short(words)):
        _finish(Sentence(plain(cron[1])))
        return (cron[0],)
    text = with_lengths_and_clock_times(rewritten(plain(words), _IDIOMS))
    if _turns_off(text):
        return None
    if _happens_once(text):
        raise NotUnderstood("That would happen only once, and a schedule repeats.")
    if re.search(r"\bevery \d+(?:th)?(?: ,| at| please|$)", text):
        raise NotUnderstood("I couldn't tell what that number counts.")
    rules = [_read_clause(clause) for clause in _clauses(text)]
    if len(rules) == 1 and isinstance(rules[0], Interval):
        return rules[0]
    on_the_clock = tuple(rule for rule in rules if isinstance(rule, OnTheClock))
    if len(on_the_clock) < len(rules):
        raise NotUnderstood("I can't combine those times.")
    return on_the_clock


def _turns_off(text: str) -> bool:
    sentence = Sentence(text)
    offs = [found[0] for found in sentence.take_all(_OFF)]
    sentence.take_all(rf"(?:(?:daily|hourly|weekly|morning|evening) )?(?:{_SUBJECT})")
    negated = len(offs) > 1 and offs[0] in ("dont", "never")
    return bool(offs) and not negated and not sentence.unknown_words(f"{_EXPECTED} any anymore more turn those these")


def _happens_once(text: str) -> bool:
    sentence = Sentence(text)
    days = re.findall(rf"\b{WEEKDAY}\b", text)
    one_day = len(days) == 1 and not days[0].endswith("days")
    repeats = sentence.has(r"every|\w+ly(?<!only)|once a \w+|month|alternate|except|not|skip|mornings|evenings|nights")
    return sentence.has(_ONE_OFF) or ((one_day or sentence.has(MONTH)) and not repeats)


def _clauses(text: str) -> list[str]:
    """Divides "weekdays at 8 and weekends at 10", so that no day is given another's time."""
    pieces = re.split(r" (?=(?:and|but|,) )", text)
    clauses = [pieces[0]]
    for index, piece in enumerate(pieces[1:], 1):
        so_far, coming, rest = (_shape(part) for part in (clauses[-1], piece, " ".join(pieces[index:])))
        whole = len(set(so_far)) == len(set(rest)) == 2
        if whole and so_far[0] in coming and not re.search(r"\b(?:except|not)\b", piece):
            clauses.append(piece.partition(" ")[2])
        else:
            clauses[-1] += f" {piece}"
    for clause in clauses:
        joined = re.search(rf"{PART_OF_DAY}s? and (?:on |every )?(?:{_DAY})\b", clause)
        if "TDT" in _shape(clause, _TIME) or (joined and "TDT" in _shape(clause)):
            raise NotUnderstood("I couldn't tell which time goes with which day.")
    return clauses


def _shape(text: str, time: str = f"{_TIME}|{_VAGUE_TIME}") -> str:
    """The order in which days (D) and times (T) are mentioned."""
    kinds = "".join("D" if found[1] else "T" for found in re.finditer(rf"(?<!\S)(?:({_DAY})|{time})(?!\S)", text))
    return re.sub(r"(.)\1+", r"\1", kinds)


def _read_clause(clause: str) -> Interval | OnTheClock:
    # "Twice daily" counts times, and must outlast the taking of "daily".
    sentence = Sentence(re.sub(r"\b(twice|times|x) (?:daily|every day)", r"\1 a day", clause))
    days = take_days(sentence)
    sentence.take("every year|yearly" if days and days.months else "starting now")
    times = _take_interval(sentence, on_some_days=days not in (None, Days()))
    if times is None:
        times = _take_times(sentence) or ((MORNING,) if days else ())
    _finish(sentence)
    if not times:
        raise NotUnderstood
    return times if isinstance(times, Interval) else OnTheClock(times, days or Days())


def _finish(sentence: Sentence) -> None:
    sentence.take_all(_SUBJECT)
    sentence.finish(_EXPECTED)


def _take_times(sentence: Sentence) -> tuple[int, ...]:
    count = _take_count(sentence)
    if count > 1 and (window := _take_window(sentence)):
        return _spread(count, *window)
    if sentence.has(RANGE):
        raise NotUnderstood("I need to know how often between those times.")
    times = tuple(sorted(set(_take_named_times(sentence))))
    if count and times and count != len(times):
        raise NotUnderstood("That is not as many times as you asked for.")
    return times or (_spread(count, *_WORKING_DAY) if count > 1 else ())


def _take_interval(sentence: Sentence, on_some_days: bool) -> Interval | tuple[int, ...] | None:
    """Elapsed time, unless the clock has a say: by a window, by days, or by dividing the hour."""
    minutes = _take_minutes_apart(sentence)
    if minutes is None:
        return None
    past = _take_minutes_past(sentence)
    if window := _take_window(sentence):
        start, end = window
        return tuple(range(start + (0 if past is None else (past - start) % HOUR), end + 1, minutes))
    if found := sentence.take(rf"(?:starting|beginning|from)(?: at| from)? ({CLOCK})"):
        start = read_clocks([found[1]])[0].everyday(6 * HOUR)
        return tuple(range(start, DAY, minutes))
    if past is None and not on_some_days and HOUR % minutes:
        return Interval(minutes)
    if minutes > DAY:
        raise NotUnderstood("I can't combine that with certain days or times.")
    return tuple(range((past or 0) % minutes, DAY, minutes))


def _take_minutes_apart(sentence: Sentence) -> int | None:
    for pattern, fixed in (
        (r"half hourly|twice (?:an|per|every 1) hour", 30),
        (r"every (?:other|2th) hour", 2 * HOUR),
        (r"hourly|once (?:an|per) hour", HOUR),
    ):
        if sentence.take(pattern):
            return fixed
    found = sentence.take(rf"(?:once )?every ({length_pattern('minute|hour')})")
    if not found:
        return HOUR if sentence.has("on the hour") else None
    minutes = minutes_in(found[1])
    if minutes < 1 or minutes > 366 * DAY or minutes % 1:
        raise NotUnderstood("It can come from once a minute to once a year, in whole minutes.")
    return int(minutes)


def _take_minutes_past(sentence: Sentence) -> int | None:
    if sentence.take(r"(?:on|at) the (?:top of the )?hour"):
        return 0
    found = sentence.take(r"(half|quarter|[1-5]?\d)(?: minutes)? past(?: the hour)?")
    return ({"half": 30, "quarter": 15}.get(found[1]) or int(found[1])) if found else None


def _take_window(sentence: Sentence) -> tuple[int, int] | None:
    if found := sentence.take(RANGE):
        first, last = read_clocks([found[1] or found[2], found[3]])
        return stretch_between(first, last, first.everyday(6 * HOUR))
    if found := sentence.take("(?:during|in|throughout) the (morning|afternoon|evening)s?"):
        hours = {"morning": (8, 12), "afternoon": (12, 18), "evening": (18, 22)}[found[1]]
        return hours[0] * HOUR, hours[1] * HOUR
    return _WORKING_DAY if sentence.take("(?:during|in|throughout) the day(?:time)?") else None


def _take_count(sentence: Sentence) -> int:
    found = sentence.take(r"(twice|[1-9] (?:times|x))(?: (?:a|per|every) day| daily)")
    if found:
        return 2 if found[1] == "twice" else int(found[1][0])
    return 0


def _spread(count: int, start: int, end: int) -> tuple[int, ...]:
    return tuple(sorted({start + (end - start) * step // (count - 1) for step in range(count)}))


def _take_named_times(sentence: Sentence) -> list[int]:
    # In "every morning and at five" the morning is a time of its own, and says nothing of the five.
    alone = sentence.take_all(
        rf"({PART_OF_DAY})s?(?= (?:, )?and (?:again |then )?(?:at )?\d)"
        rf"|and (?:again )?(?:every|in the|at) ({PART_OF_DAY})s?(?!.*\d)"
    )
    parts = [found[1] for found in sentence.take_all(rf"({PART_OF_DAY})s?")]
    clocks = read_clocks([found[0] for found in sentence.take_all(CLOCK)])
    usual = [USUAL_TIMES[found[1] or found[2]] for found in alone]
    if not clocks:
        return usual + [USUAL_TIMES[part] for part in parts]
    if len(parts) == 1:
        parts *= len(clocks)
    if parts and len(parts) != len(clocks):
        raise NotUnderstood("I couldn't tell which time goes with which part of the day.")
    return usual + times_of_day([clock.during(part) for clock, part in zip(clocks, parts, strict=False)] or clocks)
