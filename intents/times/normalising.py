"""Brings words about time to one spelling: "half past six in the evening" becomes "6:30 pm"."""

import re
import unicodedata
from collections.abc import Iterable

from intents.times.sentence import NotUnderstood

CLOCK = r"\d{1,2}(?::\d\d)?(?: [ap]m)?"
PART_OF_DAY = r"(?:morning|afternoon|evening|night)"
UNIT = r"(minute|hour|day|week|month|year)s?"

_LONGEST = 400
_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_DAY_ENDING = r"(?:days?|mon|tues?|wed|thu|thurs?|fri|sat|sun)"
_MARKS = (
    (r"['’]", ""),
    (r"[‐-―−_]", "-"),
    (r"(?<![a-z])([ap])\. ?m\b\.?|(?<![a-z])([ap]) m\b", r"\1\2m"),
    (r"\b(at \d\d?)(?:h|-(?=[2-5][05]))([0-5]\d)\b", r"\1:\2"),
    (r"^/\w+(?:@\w+)?", " "),
    (r"(?<![\d.])(\d{1,2})\.(\d\d)(?!\d| ?(?:h|min|day))", r"\1:\2"),
    (r"(?<![\d.])\.(?=\d)(?<![a-z]\.)", "0."),
    (r"(?<![\dm] )(?<![\w])-(?=\d)(?<!noon -)", " minus "),
    (r"(\d|\d ?[ap]m|noon|midnight) ?- ?(?=\d|noon|midnight)", r"\1 to "),
    (rf"({_DAY_ENDING}) ?- ?(?=mon|tue|wed|thu|fri|sat|sun)", r"\1 to "),
    (r"[&+]|(?<=[a-z])/(?=[a-z])", " and "),
    (r"@", " at "),
    (r"[,;]", " , "),
    (r"(?<!\d)[.:]|[.:](?!\d)|[^\w\s.:,/*]", " "),
    (r"(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)", " "),
    (r"\s+", " "),
)
_SYNONYMS = (
    (r"^no(?= , \w+ \w)", "ok"),
    (r"each", "every"),
    (r"everyday", "every day"),
    (r"till?|up to|up until|untill", "until"),
    (r"thru", "through"),
    (r"hrs?|h", "hours"),
    (r"mins?|(?<=\d )m", "minutes"),
    (r"(?<=\d )d", "days"),
    (r"o clock", "oclock"),
    (r"week ?days|(?:work|working|business) ?days|(?:the )?work(?:ing)? ?week|during the week", "weekdays"),
    (r"week day|(?:work|working|business) ?day", "weekday"),
    (r"(?:week|work) ?nights?", "weekdays night"),
    (r"nightly", "every night"),
    (r"(?:a )?couple(?: of)?", "two"),
    (r"a few", "three"),
    (r"do not", "dont"),
    (r"any more", "anymore"),
    (r"from now on|going forward|thank you|if you can|for me|as well", "please"),
    (r"apart from|other than|excluding|except for|but not|but never|(?<=day )but", "except"),
)
_LENGTHS = (
    (r"(?:a |1 )?half(?: an| of an)? hour", "30 minutes"),
    (r"half a day", "12 hours"),
    (r"3 quarters of an hour", "45 minutes"),
    (r"(?:a )?quarter(?: of an)? hour", "15 minutes"),
    (r"(\d+) (?:more|whole) (?=[a-z])(\w+)", r"\1 \2"),
    (rf"(?<!times )(?<!twice )(?<!once )(?:an?|another) {UNIT}", r"1 \1"),
    (r"(?:(?<=every )|(?<=next ))(hour|minute)", r"1 \1"),
    (r"(\d+) and a half", r"\1.5"),
    (rf"(\d+) {UNIT} and a half", r"\1.5 \2"),
    (r"(\d+ hours?) ([1-5]\d)(?! minute| [ap]m)", r"\1 \2 minutes"),
)
_NOT_A_LENGTH = r"(?! (?:and a half )?(?:minutes?|hours?|days?|weeks?|times)\b)"
_CLOCK_TIMES = (
    (r"(?:12(?::00)? (?:oclock )?)?(?:noon|midday|mid day)", "12:00 pm"),
    (r"(?:12(?::00)? (?:oclock )?)?midnight|24:00", "12:00 am"),
    (r"after lunch(?: ?time)?", "at 1:00 pm"),
    (r"lunch ?time|lunch", "12:00 pm"),
    (r"(?:during |in )?(?:the )?(?:office|working|work|business) hours", "from 9 am to 5 pm"),
    (r"(?:oh|o|0) (\d) hundred(?: hours)?", r"0\1:00"),
    (r"(\d\d) hundred(?: hours)?", r"\1:00"),
    (r"(\d{1,2}) (?:oh|o|0) (\d)", r"\1:0\2"),
    (rf"(\d{{1,2}}) ?([0-5]\d){_NOT_A_LENGTH}", r"\1:\2"),
    (r"(\d{1,2}:\d\d):00", r"\1"),
    (r"([\d:]+) (?:oclock|sharp|ish)(?: sharp)?", r"\1"),
    (r"([ap]m) sharp", r"\1"),
)


def plain(words: str) -> str:
    """Lower case, digits for numbers, and single spaces; a comma is a word of its own."""
    text = rewritten(unicodedata.normalize("NFKC", short(words)).lower(), _MARKS, "{}")
    return with_digits(rewritten(text, _SYNONYMS)).strip()


def rewritten(text: str, rewrites: Iterable[tuple[str, str]], boundaries: str = r"\b(?:{})\b") -> str:
    for pattern, replacement in rewrites:
        text = re.sub(boundaries.format(pattern), replacement, text)
    return text


def short(words: str) -> str:
    if len(words) > _LONGEST:
        raise NotUnderstood("That is more than I can read as a time.")
    return " ".join(words.split())


def with_digits(text: str) -> str:
    """Every ordinal comes out ending in "th", so that one pattern finds them all."""
    for tens, word in enumerate(_TENS.split(), 2):
        text = re.sub(rf"\b{word} (?=(?:{'|'.join(_SMALL.split()[1:10] + _ORDINALS.split()[:9])})\b)", f"{tens}_", text)
    digits = {word: str(value) for value, word in enumerate(_SMALL.split())}
    digits |= {word: str(value * 10) for value, word in enumerate(_TENS.split(), 2)}
    digits |= {word: f"{value}th" for value, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": "30th"}
    text = re.sub(r"[a-z]+", lambda word: digits.get(word[0], word[0]), text).replace("_", "")
    return re.sub(r"(?<=\d) ?(?:st|nd|rd|th)\b", "th", text)


def with_lengths_and_clock_times(text: str) -> str:
    text = rewritten(text, (*_LENGTHS, *_CLOCK_TIMES), r"(?<!\S)(?:{})(?!\S)")
    text = re.sub(rf"(?<!\S)({CLOCK}) (?:in the|at) ({PART_OF_DAY})s?\b", _with_half_of_day, text)
    hour = r"(?P<hour>\d{1,2})(?::00)?(?P<half> [ap]m)?(?!\S)" + _NOT_A_LENGTH
    text = re.sub(rf"(?<!\S)(?:a )?(?P<by>half|quarter|\d\d?)(?: minutes)? (?P<way>past|after) {hour}", _shifted, text)
    text = re.sub(rf"\b(?P<by>half)(?P<way> ){hour}", _shifted, text)
    # "Ten to seven" is a stretch of hours, except where only one time can follow.
    before = r"(?:a )?quarter|(?:(?<=\bat )|(?<=\buntil ))(?:5|10|20|25)|\d\d? minutes"
    return re.sub(rf"(?<!\S)(?P<by>{before}) (?P<way>to|before) {hour}", _shifted, text)


def half_of_day(hour: int, part: str) -> str:
    small_hours = part == "night" and hour % 12 < 6
    return "am" if part == "morning" or small_hours else "pm"


def _with_half_of_day(found: re.Match[str]) -> str:
    hour = int(re.split(r"\D", found[1])[0])
    return found[1] if found[1].endswith("m") or hour > 12 else f"{found[1]} {half_of_day(hour, found[2])}"


def _shifted(found: re.Match[str]) -> str:
    by = found["by"].removeprefix("a ").removesuffix(" minutes")
    minutes = {"half": 30, "quarter": 15}.get(by) or int(by)
    hour, half = int(found["hour"]), found["half"] or ""
    if not 0 < minutes < 60:
        raise NotUnderstood("That is not a time of day.")
    if found["way"] in ("to", "before"):
        if hour == 12 and half:
            half = " am" if half == " pm" else " pm"
        hour, minutes = hour - 1 or 12, 60 - minutes
    return f"{hour}:{minutes:02}{half}"
