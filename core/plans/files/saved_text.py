"""A file's text in whatever encoding it was saved, and edits that leave every other byte alone."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from core.plans.files.plan_file import MAX_BYTES, PlanUnreadable
from core.plans.files.remarks import Remarks

LINE_BREAK = re.compile("\r{0,2}\n|[\r\x85\u2028\u2029]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class SavedText:
    text: str
    codec: str
    # As long as `text`, with the bytes that are not UTF-8 escaped, so that it encodes back to the file.
    exact: str

    def edited(self, edits: Iterable[Edit]) -> bytes:
        pieces, position = [], 0
        for edit in sorted(edits):
            pieces += [self.exact[position : edit.start], edit.text]
            position = edit.end
        return "".join([*pieces, self.exact[position:]]).encode(self.codec, "surrogateescape")


def require_size(size: int) -> None:
    if size > MAX_BYTES:
        raise PlanUnreadable(f"The plan is over the limit of {MAX_BYTES // 10**6} megabytes.", "Split it up.")


def decode(content: bytes, remarks: Remarks) -> SavedText:
    require_size(len(content))
    if content.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        raise PlanUnreadable("The plan is a document or an archive, not plain text.", "Save it as UTF-8 text.")
    codec = _codec(content)
    try:
        exact = content.decode(codec, "surrogateescape" if codec == "utf-8" else "strict")
    except UnicodeDecodeError as error:
        before = content[: error.start].decode(codec, "replace")
        raise PlanUnreadable(
            f"Line {line_at(before, len(before))} is not valid {codec.upper()} text.", "Save the plan as UTF-8."
        ) from None
    if stray := _STRAY_BYTE.search(exact):
        remarks.add(line_at(exact, stray.start()), "is not UTF-8, so its letters were read as Windows-1252.")
    return SavedText(_STRAY_BYTE.sub(_as_windows_1252, exact), codec, exact)


def line_at(text: str, offset: int) -> int:
    return 1 + len(LINE_BREAK.findall(text, 0, offset))


def _codec(content: bytes) -> str:
    for mark, codec in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return codec
    head = content[:2000].rstrip(b"\0")
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) <= len(head) // 8:
        return "utf-8"
    if min(even, odd) > len(head) // 8:
        return "utf-32-le" if odd > even else "utf-32-be"
    return "utf-16-le" if odd > even else "utf-16-be"


def _as_windows_1252(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace")
