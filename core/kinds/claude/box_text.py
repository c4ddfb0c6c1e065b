"""Compares a text with what the input box shows, which is rewrapped, may be scrolled, and may draw an emoji short."""

from itertools import accumulate

from core.kinds.claude.prompt_text import pastes
from core.kinds.claude.screen import Screen
from core.kinds.kind import essence

_TAIL = 40


def shows_exactly(screen: Screen, text: str) -> bool:
    """As a prompt, with nothing before or after it. A scrolled box is judged by the part that it shows."""
    draft, ours = screen.draft or "", _skeleton(text)
    if not draft or screen.is_shell or not set(essence(draft)) <= set(essence(text)):
        return False
    if screen.is_scrolled:
        return ours.endswith(_skeleton(draft))
    return _skeleton(draft) == ours and draft[0].isspace() == text[0].isspace()


def shows_end_of(screen: Screen, text: str) -> bool:
    return bool(screen.draft) and _skeleton(screen.draft or "").endswith(_skeleton(text[-10 * _TAIL :])[-_TAIL:])


def others_text(screen: Screen, text: str) -> str | None:
    """What the box holds besides this text, or the pastes that it begins with. None if it does not hold those."""
    draft = screen.draft or ""
    places = [at for at, character in enumerate(draft) if _skeleton(character)]
    shown = "".join(_skeleton(draft[at])[:1] for at in places)
    if shows_exactly(screen, text) or (screen.is_scrolled and shown and shown in _skeleton(text)):
        return ""
    beginnings = accumulate(map(_skeleton, pastes(text)[:40]))
    if not (ours := max((one for one in beginnings if one in shown), key=len, default="")):
        return None
    start = shown.rindex(ours)
    # Symbols at either end of ours have no place in the skeleton.
    symbols = "".join(character for character in set(text) if not _skeleton(character) and not character.isspace())
    before, after = draft[: places[start]].rstrip(symbols), draft[places[start + len(ours) - 1] + 1 :]
    return before + after.lstrip(symbols + " \n")


def _skeleton(text: str) -> str:
    """The characters that every terminal draws alike."""
    return "".join(one for one in essence(text) if one.isascii() or (one.isalnum() and one <= "\uffff"))
