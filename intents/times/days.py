"""Which days a sentence names."""

import re

from intents.times.meanings import EVERY_WEEKDAY, LAST, MONDAY, MONTH_NAMES, WEEKDAY_NAMES, Days
from intents.times.sentence import NotUnderstood, Sentence

WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu|thurs?|fri|sat|sun)"
MONTH = "(?:" + "|".join(f"{name}|{name[:3]}".lower() for name in MONTH_NAMES) + "|sept)"
ORDINAL = r"\d{1,2}th"
SOME_WEEKDAYS = rf"(?:{WEEKDAY}(?: (?:to|through|until) {WEEKDAY})?|weekdays?|weekends?)"
_LEAD = r"(?:(?:on|at|the|from|for) )*"
_MONTHLY = r"(?:of|in) (?:the|every) month"


def weekday_number(word: str) -> int:
    return [name[:3].lower() for name in WEEKDAY_NAMES].index(word[:3])


def month_number(word: str) -> int:
    return [name[:3].lower() for name in MONTH_NAMES].index(word[:3]) + 1


def take_weekdays(sentence: Sentence) -> tuple[int, ...]:
    """Empty when no day is named or ruled out."""
    listed = rf"{_LEAD}{SOME_WEEKDAYS}(?: (?:(?:,|and|or|nor) )*{_LEAD}{SOME_WEEKDAYS})*"
    excepted = _weekdays_in(sentence.take_all(rf"(?:except|not|never|skip|skipping|no) {listed}"))
    named = _weekdays_in(sentence.take_all(rf"(?:from )?{SOME_WEEKDAYS}"))
    if not excepted:
        return tuple(sorted(named))
    if left := (named or set(EVERY_WEEKDAY)) - excepted:
        return tuple(sorted(left))
    raise NotUnderstood("That leaves no day at all.")


def take_days(sentence: Sentence) -> Days | None:
    if found := sentence.take(rf"([1-4]th|last) ({WEEKDAY}) {_MONTHLY}"):
        sentence.take("monthly|every month")
        return Days((weekday_number(found[2]),), week_of_month=LAST if found[1] == "last" else int(found[1][0]))
    apart = _take_days_apart(sentence)
    month_days = _take_month_days(sentence)
    months = tuple(sorted({month_number(found[0]) for found in sentence.take_all(MONTH)}))
    weekly = sentence.take(r"weekly|(?:every|once (?:a|per|every)) week") is not None or (apart or 1) % 7 == 0
    weekdays = take_weekdays(sentence)
    daily = sentence.take_all(r"daily|(?:every(?: single)?|once (?:a|per|every)) day(?: of the week)?|7 days a week")
    clashes_with_spacing = month_days or months or len(weekdays) > 1 or (weekdays and not weekly)
    if (month_days and (weekdays or weekly or daily)) or (apart and clashes_with_spacing):
        raise NotUnderstood("I can't combine those days.")
    if weekly and not weekdays:
        weekdays = (MONDAY,)
    if weekdays or month_days or months or apart or daily:
        return Days(() if weekdays == EVERY_WEEKDAY else weekdays, month_days, months, apart=apart or 1)
    return None


def _take_days_apart(sentence: Sentence) -> int | None:
    if sentence.take(rf"fortnightly|(?:every|once a) fortnight|(?:every (?:other|2th)|alternate)(?= {WEEKDAY}\b)"):
        return 14
    found = sentence.take(r"(?:once )?every (other|\d{1,3})(?:th)? (day|week)s?(?! of)")
    if not found:
        return None
    days = (2 if found[1] == "other" else int(found[1])) * (7 if found[2] == "week" else 1)
    if not 0 < days <= 366:
        raise NotUnderstood("I can't count days that way.")
    return days


def _take_month_days(sentence: Sentence) -> tuple[int, ...]:
    days = {LAST for _ in sentence.take_all(rf"(?:last day|last|end) {_MONTHLY}|month end")}
    days |= {1 for _ in sentence.take_all(rf"(?:start|beginning) {_MONTHLY}")}
    if sentence.has(rf"{ORDINAL} to (?:the )?{ORDINAL}"):
        raise NotUnderstood("Name each day of the month.")
    days |= {int(found[1]) for found in sentence.take_all(rf"(\d\d?)th(?: day)?(?: {_MONTHLY})?")}
    if days & {0, *range(32, 100)}:
        raise NotUnderstood("No month has that day.")
    if sentence.take(r"monthly|(?:every|once (?:a|per|every)) month") and not days:
        return (1,)
    return tuple(sorted(days, key=lambda day: day % 33))


def _weekdays_in(phrases: list[re.Match[str]]) -> set[int]:
    days: set[int] = set()
    for phrase in re.findall(rf"\b{SOME_WEEKDAYS}\b", " , ".join(found[0] for found in phrases)):
        if phrase.startswith("week"):
            days |= {5, 6} if phrase.startswith("weekend") else {0, 1, 2, 3, 4}
        else:
            first, last = weekday_number(phrase), weekday_number(phrase.split()[-1])
            days |= {(first + step) % 7 for step in range((last - first) % 7 + 1)}
    return days
