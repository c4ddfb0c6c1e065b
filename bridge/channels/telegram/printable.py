"""Removing from text what a terminal would obey and Telegram would mangle or refuse."""

import re

_ANSI = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-Z])")
# The last two ranges reorder the text around them, so that it reads as something it is not.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")
_VISIBLE = re.compile(r"[^\s\u180e\u200b-\u200f\u2060\u2800\u3164\ufeff\ufffc\U000e0000-\U000e007f]")
_TAB_WIDTH = 4


def printable(text: str) -> str:
    text = _ANSI.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _LONE_SURROGATE.sub("\ufffd", _CONTROL.sub("", text)).expandtabs(_TAB_WIDTH)


def is_blank(text: str) -> bool:
    """Whether Telegram would refuse this text as empty."""
    return _VISIBLE.search(text) is None
