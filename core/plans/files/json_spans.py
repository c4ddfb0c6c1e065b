"""JSON values with their places in the text, for naming lines and for editing one value."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from core.plans.files.plan_file import PlanUnreadable
from core.plans.files.saved_text import line_at

_STRING = r'"(?:[^"\\]|\\.)*+(?:"|\\?\Z)'
_NOISE = re.compile(rf"({_STRING})|```\w*+|//[^\r\n]*+|/\*.*?(?:\*/|\Z)|[\x00\x1a\xa0\u200b\ufeff]", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
_BETWEEN = re.compile(r"[\s,:]*")


class Span(NamedTuple):
    name: str
    value: object
    start: int
    end: int


class JsonText:
    """Allows comments and trailing commas. Numbers stay as they were written, in strings."""

    def __init__(self, text: str) -> None:
        self._decoder = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
        try:
            self._text, value = text, self._decoder.decode(text)
        except (ValueError, RecursionError):
            self._text = _TRAILING_COMMA.sub(_blanked, _NOISE.sub(_blanked, text))
            value = self._decoded(text)
        self.root = Span("", value, self._skip(0), len(self._text))

    def inside(self, container: Span) -> Iterator[Span]:
        """An object's members, repeated names included, or an array's items."""
        if not isinstance(container.value, dict | list):
            return
        position = self._skip(container.start + 1)
        while self._text[position] not in "]}":
            name = ""
            if isinstance(container.value, dict):
                name, position = self._decoder.raw_decode(self._text, position)
                position = self._skip(position)
            value, end = self._decoder.raw_decode(self._text, position)
            yield Span(name, value, position, end)
            position = self._skip(end)

    def _decoded(self, written: str) -> object:
        if not self._text.strip():
            raise PlanUnreadable("The plan has no tasks: it is empty from line 1.", "Add a task.")
        try:
            return self._decoder.decode(self._text)
        except json.JSONDecodeError as error:
            reason = error.msg.removesuffix(" at").removesuffix(" starting")
            raise PlanUnreadable(
                f"Line {line_at(written, error.pos)} is not valid JSON: {reason[0].lower()}{reason[1:]}.", "Correct it."
            ) from None
        except RecursionError:
            raise PlanUnreadable("The JSON from line 1 is nested too deeply to be a plan.", "Check the file.") from None

    def _skip(self, position: int) -> int:
        between = _BETWEEN.match(self._text, position)
        return between.end() if between else position


def _blanked(found: re.Match[str]) -> str:
    return found[1] or " " * len(found[0])
