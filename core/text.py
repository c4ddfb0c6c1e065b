"""The text of a file that a person saved."""

from dataclasses import dataclass

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    had_mark: bool
    """A byte order mark, which `text` does not have."""


def decode_text(content: bytes) -> Decoded | None:
    """None if it is not text."""
    # Code and settings look like noise to the library's test for prose, hence the threshold.
    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1, preemptive_behaviour=False).best()
    return None if best is None else Decoded(str(best), best.encoding, best.bom)
