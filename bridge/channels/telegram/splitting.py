"""Cutting styled text into parts that each fit one Telegram message."""

from collections.abc import Iterator

from bridge.channels.telegram.printable import is_blank
from bridge.channels.telegram.styled_text import StyledText

MAX_UTF16_UNITS = 4096
MAX_ENTITIES = 100
MAX_HTML_BYTES = 32768

_BREAKS_BEST_FIRST = ("\n\n", "\n", " ")


def split(whole: StyledText) -> Iterator[StyledText]:
    start = 0
    while start < len(whole.text):
        part = _fitting_start(whole[start : start + MAX_UTF16_UNITS])
        if start + len(part.text) < len(whole.text):
            part = part[: _cleanest_end(part.text)]
        start += len(part.text)
        if not is_blank(part.text):
            yield _trimmed(part)


def _fitting_start(part: StyledText) -> StyledText:
    while not _fits(part):
        part = part[: len(part.text) * 7 // 8]
    return part


def _fits(part: StyledText) -> bool:
    return (
        len(part.text.encode("utf-16-le")) // 2 <= MAX_UTF16_UNITS
        and part.entity_count() <= MAX_ENTITIES
        and len(part.html().encode()) <= MAX_HTML_BYTES
    )


def _cleanest_end(text: str) -> int:
    # A break in the first half would turn one long text into many short messages.
    for gap in _BREAKS_BEST_FIRST:
        found = text.rfind(gap, len(text) // 2)
        if found >= 0:
            return found + len(gap)
    return len(text)


def _trimmed(part: StyledText) -> StyledText:
    """Without blank lines at either end; the first line keeps its indentation."""
    first_visible = len(part.text) - len(part.text.lstrip())
    return part[part.text.rfind("\n", 0, first_visible) + 1 : len(part.text.rstrip())]
