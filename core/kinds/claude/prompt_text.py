"""Makes a person's words safe to paste, so that Claude Code takes them as a prompt and nothing else."""

import re

from core.kinds.kind import is_invisible

LONGEST_PROMPT = 100_000
PREFIX = "> "
# A longer paste is wrapped as "pasted content", which the model is told not to take as the person's own words.
_PASTE = re.compile(r"(?:[^\n]{0,190}\n){0,2}[^\n]{0,200}")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff]")
_ORDER_TO_CLI = re.compile(r"!|/[^\s/]*(\s|$)|(exit|quit|:w?q!?)$", re.IGNORECASE)


def as_prompt(words: str) -> str:
    text = _CONTROLS.sub("", words.replace("\r\n", "\n").replace("\r", "\n")).rstrip()
    visible = "".join(character for character in text if not is_invisible(character)).strip()
    return PREFIX + text if _ORDER_TO_CLI.match(visible) else text


def pastes(text: str) -> list[str]:
    """The closing space keeps Enter from completing a final `\\`, `:emoji` or `@file` instead of submitting."""
    *first, last = filter(None, _PASTE.findall(text))
    return [*first, last + " "]
