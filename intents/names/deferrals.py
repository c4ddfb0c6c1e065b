"""Where a message puts a command off: until a time, or until an agent, a plan or the usage limit is ready."""

import re
from collections.abc import Iterator

from intents.commands import Trigger
from intents.times.meanings import MONTH_NAMES
from intents.times.moments import ZONE
from intents.words.grammar import in_class, word_class
from intents.words.message import CLEARLY_HEARD, Message, Span

_LONGEST_EVENT = 12
_SUBJECT_REACH = 3
_UNJUDGED = 0.2

_NUMBER = (
    r"(?:\d+|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|twenty|thirty|forty|fifty|sixty|ninety|hundred)"
)
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
_DAY_PART = r"(?:morning|afternoon|evening|night|lunchtime)s?"
_UNIT = r"(?:sec|second|min|minute|hr|hour|day|week|month)s?"
_MERIDIEM = r"(?:[ap] ?m|o ?clock)"
_WITH_MERIDIEM = rf"(?:(?:\d+ )?\d+[ap]m|{_NUMBER}(?: {_NUMBER})? {_MERIDIEM})"
_CLOCK = (
    rf"(?:{_WITH_MERIDIEM}|(?:half|(?:a )?quarter|{_NUMBER}) (?:past|to) {_NUMBER}"
    rf"|(?:half )?{_NUMBER}(?: {_NUMBER}){{,2}}"
    r"|\d+h\d*|noon|midday|midnight|dawn|(?:lunch|dinner|tea|bed)(?: ?time)?|breakfast|eod"
    r"|(?:the )?end of (?:the )?(?:day|week))(?: sharp| ish)?"
)
DURATION = (
    rf"(?:(?:(?:{_NUMBER} ){{1,2}}(?:and a half |more )?|an? |another |half (?:an? )?|(?:a )?(?:couple|few) (?:of )?"
    rf"|(?:a )?quarter of an ){_UNIT}(?: and a half)?|\d+(?:m|h|mins?|hrs?)(?:\d+m?)?)"
)
_MONTH = "(?:" + "|".join(MONTH_NAMES).lower() + "|jan|feb|aug|sept|oct|nov|dec)"
_NTH = (
    r"(?:\d\d?(?:st|nd|rd|th)|(?:twenty |thirty )?"
    r"(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th))"
)
_DATE = (
    rf"(?:(?:on )?(?:{_WEEKDAY} )?"
    rf"(?:(?:the )?(?:{_NTH}|\d\d?) (?:of )?{_MONTH}|{_MONTH} (?:the )?(?:{_NTH}|\d\d?))(?: 20\d\d)?"
    rf"|on (?:(?:{_WEEKDAY} )?the {_NTH}|\d+ \d+(?: \d+)?)(?= at )|(?:the )?day after tomorrow"
    rf"|(?:on )?the (?:{_NTH}|last)(?: day| {_WEEKDAY})? of (?:every|each|the) month)"
)
_SOME_DAYS = rf"(?:on |at )?(?:the )?(?:{_WEEKDAY}|weekends?)(?: (?:and |or )?{_WEEKDAY})*"
# They stay with the time, so that it is read with them or refused.
_QUALIFIER = (
    rf"(?:{ZONE}|(?:except|but not|apart from|other than) {_SOME_DAYS}|between {_CLOCK} and {_CLOCK}"
    rf"|from {_CLOCK} (?:to|until|till) {_CLOCK}|and (?:at )?{_CLOCK}(?! {_UNIT})|(?<=day )(?:to|through) {_WEEKDAY}"
    rf"|(?:until|till|starting|starting from|from) (?:{_DATE}|(?:on |next )?{_WEEKDAY}|tomorrow|(?:at )?{_CLOCK})"
    rf"|for (?:the next )?(?:{DURATION}|{_UNIT})|{_NUMBER} times|my time)"
)
_TIME = (
    rf"(?:{_DATE}"
    rf"|(?:at|around|at around|at about|by|before|after) {_CLOCK}(?! (?:{_UNIT}|dollars?|bucks|euros?|percent)\b)"
    rf"|(?:in|after|wait) (?:about |like |around |exactly )?{DURATION}(?: (?:and )?{DURATION})?(?: time)?"
    rf"|{DURATION} (?:from now|later)|{_WITH_MERIDIEM}"
    rf"|(?:every|each) (?:single |other |half (?:an )?|{_NUMBER} )?"
    rf"(?:{_UNIT}|{_DAY_PART}|(?:week|work|working) ?(?:day|end|night)s?|{_WEEKDAY}(?: (?:and )?{_WEEKDAY})*)"
    rf"(?: {_DAY_PART})?|(?:once|twice) (?:an?|per) {_UNIT}|daily|nightly|hourly|weekly|everyday|overnight"
    rf"|(?:(?:on|next|this|come) {_WEEKDAY}|tomorrow)(?: {_DAY_PART})?|{_WEEKDAY}(?: {_DAY_PART}|(?= at ))"
    rf"|(?:on )?(?:weekdays|weekends)|tonight|today(?= at )|next (?:week|month)|(?:this|over the|at the|on the) weekend"
    rf"|(?:this|in the) (?:afternoon|evening)|in the morning|at night|first thing(?= tomorrow| in | on )"
    rf"|in {_NUMBER}(?= (?:to|re|about|that|remind|ping|nudge)\b|$)(?<!in one)"
    r"|later(?: today| on)?|in a (?:little )?(?:bit|while))"
)
_TIMES = re.compile(
    rf"(?<!\S)(?<!until )(?<!till )(?:(?<!for )|(?<=reminder for ))(?<!since ){_TIME}"
    rf"(?: (?:{_TIME}|{_QUALIFIER}))*(?!\S)"
)
CARRY_ON_AT_RESET = re.compile(
    r"\W*(?:\w+ ){0,2}?(?:carry on|continue|keep going|go on|resume|pick (?:it )?up|try again)"
    r"(?: by itself| automatically)? (?:when|once|after|as soon as)"
    r" (?:(?:the|my|its) (?:[\w-]+ ){0,2}limit|it) (?:resets?|has reset|is back|lifts)\W*",
    re.IGNORECASE,
)
_MORE_CONDITIONS = re.compile(r"\b(?:(?:and|but|or) (?!then\b)\w+ \w|if\b|unless\b|provided\b|successfully|without\b)")
_VAGUE = re.compile(r"later(?: today| on)?|in a \w* ?(?:bit|while)|(?:by|before) .*")


def deferrals(message: Message) -> Iterator[Span]:
    for start, end, words in matches(_TIMES, message):
        if not message.tokens[start].glued:
            # "EST" is put right as a typo.
            end += bool(re.fullmatch(ZONE, "".join(message.words[end : end + 1])))
            is_vague = bool(_VAGUE.fullmatch(words))
            yield Span(start, end, _UNJUDGED * is_vague, trigger=Trigger.OTHER if is_vague else Trigger.TIME)
    courtesies = message.exact("filler")
    for opener in message.within(word_class("as_soon_as")):
        is_a_courtesy = any(each.start == opener.start and each.end > opener.end for each in courtesies)
        if opener.cost < CLEARLY_HEARD and opener.end < message.size and not is_a_courtesy:
            yield from _events(message, opener)


def matches(pattern: re.Pattern[str], message: Message) -> Iterator[tuple[int, int, str]]:
    """The stretches of words that a pattern finds, with typos put right."""
    words = " ".join(message.corrected)
    for found in pattern.finditer(words):
        start = words.count(" ", 0, found.start())
        yield start, start + found[0].count(" ") + 1, found[0]


def _events(message: Message, opener: Span) -> Iterator[Span]:
    """With no comma to show where the event ends, each possible end is offered, and the best clause picks one."""
    first = opener.end
    if in_class("auxiliary", message.words[first]) or message.tokens[first].after_pause:
        return  # "When is Alex done" is a question.
    if in_class("launch", message.words[first]) or in_class("plain_verb", message.words[first]):
        return  # "And after, start another" means "then".
    pauses = (i for i in range(first + 1, message.size) if message.tokens[i].after_pause)
    last = next((i for i in pauses if not message.tokens[i].hesitant or i > first + 1), message.size)
    trigger, names, ready = _awaited(message, opener, last)
    if trigger is Trigger.OTHER and (opener.cost or message.opens_with("not_an_event", opener.start)):
        return
    for end in range(ready, min(last, first + _LONGEST_EVENT) + 1):
        ends_well = end in (ready, last) or not in_class("unfinished", message.words[end - 1])
        if ends_well and (end in (ready, last) or message.opens_with("opens_an_order", end)):
            # "When Alex is done and the tests pass" waits for more than Alex.
            kind = Trigger.OTHER if _MORE_CONDITIONS.search(" ".join(message.words[ready:end])) else trigger
            yield Span(opener.start, end, _UNJUDGED * (kind is Trigger.OTHER), names, trigger=kind)


def _awaited(message: Message, opener: Span, last: int) -> tuple[Trigger, tuple[str, ...], int]:
    """What is waited for, its names, and where the words that say so end."""
    first = opener.end

    def subject(spans: list[Span], reach: int = 1) -> Span | None:
        early = (span for span in spans if span.start <= first + reach and span.cost <= 0.5)
        return min(early, key=lambda span: (span.cost >= CLEARLY_HEARD, -span.end, span.cost), default=None)

    def ending(name: str, noun: Span) -> int | None:
        verbs = [span for span in message.of_class(name, noun.end, last) if span.start <= noun.end + _SUBJECT_REACH]
        if verbs and not message.of_class("negation", first, verbs[0].start):
            return max(span.end for span in verbs if span.start <= verbs[0].end)
        return noun.end if message.words[opener.start] in ("after", "wait") and not noun.pronoun else None

    if message.words[opener.start] in ("every", "each"):
        return Trigger.OTHER, (), min(first + 2, last)
    if (limit := subject(message.of_class("limit", first, last), _SUBJECT_REACH)) and (end := ending("lifts", limit)):
        return Trigger.LIMIT, (), end
    if (plan := subject(message.of_class("plan", first, last), _SUBJECT_REACH + 1)) and (end := ending("ends", plan)):
        projects = (span for span in message.within("project", first, last) if span.start < end)
        project = min(projects, key=lambda span: span.cost, default=None)
        if project is None or len(project.names) == 1:
            return Trigger.PLAN, project.names if project else (), end
    agent = subject([*message.within("agent", first, last), *message.within("all", first, last)])
    if agent and (end := ending("ends", agent)):
        is_a_group = agent in message.within("all") and len(agent.names) > 1
        alone = not (is_a_group or "or" in message.words[agent.end : end] or message.of_class("and", agent.end, end))
        return (Trigger.AGENT, agent.names, end) if alone else (Trigger.OTHER, (), end)
    return Trigger.OTHER, (), min(first + 2, last)
