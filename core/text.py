"""The text of a file that a person saved, and of its name."""

import math
from dataclasses import dataclass

from charset_normalizer import from_bytes

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_UNMARKED = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    had_mark: bool
    """A byte order mark, which `text` does not have."""


def decode_text(content: bytes) -> Decoded | None:
    """None if it is not text."""
    # The library takes whichever reading looks most like prose, which code and settings do not. So it is never offered
    # Windows-1252 beside UTF-8, nor UTF-16 for bytes that have neither its mark nor its many zeros.
    is_wide = content.count(0) > len(content) // 8
    for encodings in (_UNICODE + _UNMARKED if is_wide else _UNICODE, ["cp1252"]):
        best = from_bytes(content, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False).best()
        if best is not None:
            return Decoded(str(best), best.encoding, best.bom)
    return None


def printable(path: str) -> str:
    """A file's name can hold line breaks, and bytes that are not text."""
    return "".join(character if character.isprintable() else "?" for character in path[-300:])
