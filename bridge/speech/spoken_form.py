"""Rewrites a reply as the words that a person would say when reading it aloud."""

import calendar
import re
import unicodedata
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.token import Token
from num2words import num2words

# Any other angle brackets, as in list<str>, are part of the text.
_TAG = re.compile(r"</?(?:a|b|i|u|s|p|br|em|strong|code|pre|span|blockquote|tg-spoiler)(?:\s[^<>]*)?/?>")
_CHECKBOX = re.compile(r"^\[[ xX]\] ")
_MOST_DIGITS = 12
_NUMBER = r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)*"
_UNITS = {
    "ms": "millisecond",
    "s": "second",
    "sec": "second",
    "m": "minute",
    "min": "minute",
    "h": "hour",
    "hr": "hour",
    "d": "day",
    "kB": "kilobyte",
    "KB": "kilobyte",
    "MB": "megabyte",
    "GB": "gigabyte",
}
_MULTIPLIERS = {"k": "thousand", "K": "thousand", "M": "million", "x": "times", "×": "times"}
_SIGNS = {"%": "percent", "&": "and", "+": "plus", "=": "equals", "@": "at", "→": "to"}


def spoken_form(text: str) -> str:
    """Only words and the punctuation that shapes a sentence are left."""
    words = _unaccented(_prose(text).replace("’", "'"))
    for pattern, replacement in _REWRITES:
        words = re.sub(pattern, replacement, words)
    return words.lstrip(" .,!?;:").rstrip()


def _prose(text: str) -> str:
    """Headings, list items and table cells each end as a sentence, so that they get a pause."""
    parser = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])
    blocks = [_inline_text(token) for token in parser.parse(_TAG.sub("", text)) if token.type == "inline"]
    return " ".join(block if block[-1] in ".!?:;," else f"{block}." for block in blocks if block)


def _inline_text(block: Token) -> str:
    pieces = []
    for token in block.children or ():
        if token.type in ("text", "code_inline", "image"):
            pieces.append(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            pieces.append(", " if pieces and pieces[-1][-1:].isalnum() else " ")
    return _CHECKBOX.sub("", "".join(pieces).strip())


def _unaccented(text: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def _in_words(number: str | int, to: str = "cardinal") -> str:
    """Without the commas, hyphens and "and" that would slow a voice down."""
    return re.sub(r",? and |, |-", " ", num2words(int(number), to=to))


def _numeral(written: str) -> str:
    """ "1,200", "3.25" and the version "2.1.40"."""
    whole, *parts = written.replace(",", "").split(".")
    if len(parts) == 1:
        return f"{_whole(whole)} point {_digit_by_digit(parts[0])}"
    return " point ".join(_whole(part) for part in (whole, *parts))


def _whole(digits: str) -> str:
    is_code = digits.startswith("0") or len(digits) > _MOST_DIGITS
    return _digit_by_digit(digits) if is_code else _in_words(digits)


def _digit_by_digit(digits: str) -> str:
    return " ".join(map(_in_words, digits))


def _counted(amount: str, unit: str) -> str:
    return f" {amount} {unit}{'' if amount == '1' else 's'} "


def _money(match: re.Match[str]) -> str:
    dollars, _, cents = match[1].partition(".")
    if len(cents) != 2 or not cents.isdigit():
        return _counted(match[1], "dollar")
    if cents == "00":
        return _counted(dollars, "dollar")
    return ("" if dollars == "0" else _counted(dollars, "dollar")) + _counted(cents.lstrip("0"), "cent")


def _date(match: re.Match[str]) -> str:
    return f"{calendar.month_name[int(match[2])]} {_in_words(match[3], 'ordinal')}, {_in_words(match[1])}"


def _time(match: re.Match[str]) -> str:
    hour, minute, half_of_day = int(match["hour"]), int(match["minute"] or 0), match["half"]
    if not half_of_day and not 1 <= hour <= 12:
        half_of_day = "a" if hour % 24 < 12 else "p"
    words = [_in_words(hour % 12 or 12)]
    if minute:
        words.append(_in_words(minute) if minute >= 10 else f"oh {_in_words(minute)}")
    if half_of_day:
        words.append(f"{half_of_day.upper()}M")
    elif not minute:
        words.append("o'clock")
    return " ".join(words)


_REWRITES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\bhttps?://\S*[^\s.,;:!?)]", "a link"),
    (r"(?<!\S)(?:~|\.{1,2})?/(?:[\w.-]+/)+(?=[\w.])", ""),
    (r"\be\.g\.", "for example"),
    (r"\bi\.e\.", "that is"),
    (r"\b(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)\b", _date),
    (r"(?i)\b(?P<hour>1[0-2]|0?[1-9])(?::(?P<minute>[0-5]\d))? ?(?P<half>[ap])\.?m\b", _time),
    (r"(?<![\w:])(?P<hour>2[0-4]|[01]?\d):(?P<minute>[0-5]\d)(?::[0-5]\d)?\b(?P<half>)", _time),
    (rf"\$({_NUMBER})", _money),
    (r"\b(\d{1,6})(?:st|nd|rd|th)\b", lambda match: _in_words(match[1], "ordinal")),
    (r"\b(?:\d+[dhms]){2,4}\b", lambda match: re.sub(r"(?<=[dhms])(?=\d)", " ", match[0])),
    (rf"\b({_NUMBER}) ?({'|'.join(_UNITS)})(?![\w'-])", lambda match: _counted(match[1], _UNITS[match[2]])),
    (rf"\b({_NUMBER})([{''.join(_MULTIPLIERS)}])(?!\w)", lambda match: f"{match[1]} {_MULTIPLIERS[match[2]]}"),
    (r"(?<![\w/])(\d+)/(\d+)(?![\w/])", r"\1 of \2"),
    (r"(?<![\w-])(\d+)[-–](\d+)(?![\w-])", r"\1 to \2"),
    (r"(?<!\S)[-−](?=\d)", "minus "),
    (r"#(?=\d)", "number "),
    (r"~(?=\d)", "about "),
    (r"(?<!\d)\.(?=[A-Za-z])|\.(?=[a-z])", " dot "),
    (_NUMBER, lambda match: f" {_numeral(match[0])} "),
    (f"[{''.join(_SIGNS)}]", lambda match: f" {_SIGNS[match[0]]} "),
    (r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " "),
    (r"\s-+\s|[—–·()]", ", "),
    (r"(?<![^\W_])'|'(?![^\W_])|[^\w'.,!?;:]|_", " "),
    (r" *[,;:][ ,;:]*(?=[.!?])", ""),
    (r" *([.,!?;:])[ .,!?;:]*", r"\1 "),
    (r" +", " "),
)
