"""What is typed into Claude Code's input box, and how to know it again on the screen.

The box rewraps a text, scrolls a long one, and may draw an emoji short.
"""

import re
from dataclasses import replace
from itertools import accumulate

from core.kinds.claude.screen import Screen
from core.kinds.kind import essence
from core.kinds.prompts import as_plain_text, skeleton

# A longer paste is wrapped as "pasted content", which the model is told not to take as the person's own words.
_PASTE = re.compile(r"(?:[^\n]{0,190}\n){0,2}[^\n]{0,200}")
# A pasted line that is the path of an image is replaced by the image, so no paste holds the whole of such a suffix.
_INSIDE_IMAGE_SUFFIX = re.compile(r"(?<=\.[pjgw])(?=ng\b|pe?g\b|if\b|ebp\b)", re.IGNORECASE)
_ORDER_TO_CLI = re.compile(r"!|/[^\s/]*(\s|$)|(exit|quit|:w?q!?)$", re.IGNORECASE)
_TAIL = 40


def as_prompt(words: str) -> str:
    return as_plain_text(words, _ORDER_TO_CLI)


def pastes(text: str) -> list[str]:
    """The closing space keeps Enter from completing a final `\\`, `:emoji` or `@file` instead of submitting."""
    *first, last = (piece for part in _INSIDE_IMAGE_SUFFIX.split(text) for piece in _PASTE.findall(part) if piece)
    return [*first, last + " "]


def shows_exactly(screen: Screen, text: str) -> bool:
    """As a prompt, with nothing before or after it. A scrolled box is judged by the part that it shows."""
    draft, ours = screen.draft or "", skeleton(text)
    if not draft or screen.is_shell or not set(essence(draft)) <= set(essence(text)):
        return False
    if screen.is_scrolled:
        return ours.endswith(skeleton(draft))
    return skeleton(draft) == ours and draft[0].isspace() == text[0].isspace()


def shows_end_of(screen: Screen, text: str) -> bool:
    return bool(screen.draft) and skeleton(screen.draft or "").endswith(skeleton(text[-10 * _TAIL :])[-_TAIL:])


def text_above(screen: Screen, text: str) -> str | None:
    """What the box shows above this text, if its last lines are just this text."""
    lines = (screen.draft or "").split("\n")
    for start in range(1 if screen.is_scrolled else len(lines)):
        if shows_exactly(replace(screen, draft="\n".join(lines[start:])), text):
            return "\n".join(lines[:start]).rstrip()
    return None


def others_text(screen: Screen, text: str) -> str | None:
    """What the box holds besides this text, or the pastes that it begins with. None if it does not hold those."""
    draft = screen.draft or ""
    places = [at for at, character in enumerate(draft) if skeleton(character)]
    shown = "".join(skeleton(draft[at])[:1] for at in places)
    if shows_exactly(screen, text) or (screen.is_scrolled and shown and shown in skeleton(text)):
        return ""
    beginnings = accumulate(map(skeleton, pastes(text)[:40]))
    if not (ours := max((one for one in beginnings if one in shown), key=len, default="")):
        return None
    start = shown.rindex(ours)
    # Symbols at either end of ours have no place in the skeleton.
    symbols = "".join(character for character in set(text) if not skeleton(character) and not character.isspace())
    before, after = draft[: places[start]].rstrip(symbols), draft[places[start + len(ours) - 1] + 1 :]
    return before + after.lstrip(symbols + " \n")
