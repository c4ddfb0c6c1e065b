"""Words that are typed into a program's input box."""

import re

from core.kinds.kind import essence, is_invisible

PREFIX = "> "
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff]")


def as_plain_text(words: str, order_to_program: re.Pattern[str]) -> str:
    """Without control characters, and quoted if it starts like one of the program's own commands."""
    text = _CONTROLS.sub("", words.replace("\r\n", "\n").replace("\r", "\n")).rstrip()
    text = re.sub(r"\A\s*\n", "", text)
    visible = "".join(character for character in text if not is_invisible(character)).strip()
    return PREFIX + text if order_to_program.match(visible) else text


def skeleton(text: str) -> str:
    """The characters that every terminal draws alike."""
    return "".join(one for one in essence(text) if one.isascii() or (one.isalnum() and one <= "\uffff"))
