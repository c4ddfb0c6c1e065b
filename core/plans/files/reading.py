"""Reads a plan from a file's bytes, and ticks its tasks. Free of I/O."""

import codecs
import re
from pathlib import PurePosixPath

from core.plans.files.markdown_plan import read_markdown
from core.plans.files.plan_file import (
    NO_STATE,
    PlanFile,
    PlanUnreadable,
    Reading,
    ToolState,
    Warnings,
    line_at,
    quoted,
    require_size,
)
from core.plans.files.task_master import is_json, read_task_master
from core.text import Decoded, decode_text

_DOCUMENT_SIGNATURES = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")


def read_plan(content: bytes, name: str, state: ToolState = NO_STATE) -> PlanFile:
    """`name` is the file's path, a hint at its format."""
    return _read(_decode(content), name, state).plan


def ticked_keys(content: bytes, name: str, state: ToolState) -> set[str]:
    return {task.key for task in read_plan(content, name, state).tasks if task.done}


def tick(content: bytes, name: str, key: str, state: ToolState = NO_STATE) -> bytes:
    """The same file with that task marked as done, and every other byte as it was."""
    saved = _decode(content)
    reading = _read(saved, name, state)
    if not any(task.key == key for task in reading.plan.tasks):
        raise PlanUnreadable(f"The plan no longer has the task {quoted(key)}.", "Put it back, or run the plan anew.")
    pieces, position = [], 0
    for edit in sorted(reading.edits_to_tick(key)):
        pieces += [saved.text[position : edit.start], edit.text]
        position = edit.end
    encoding, mark = saved.encoding, "\ufeff" if saved.had_mark else ""
    if encoding in ("utf_16", "utf_32"):
        encoding += "_be" if content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "_le"
    return "".join([mark, *pieces, saved.text[position:]]).encode(encoding)


def _decode(content: bytes) -> Decoded:
    require_size(len(content))
    if content.startswith(_DOCUMENT_SIGNATURES):
        raise PlanUnreadable("The plan is a document or an archive, not plain text.", "Save it as UTF-8 text.")
    if (saved := decode_text(content)) is None:
        raise PlanUnreadable("The plan is not text in any encoding that I read.", "Save it as UTF-8.")
    return saved


def _read(saved: Decoded, name: str, state: ToolState) -> Reading:
    warnings, path = Warnings(), PurePosixPath(name.replace("\\", "/"))
    if saved.encoding == "cp1252" and (letter := re.search(r"[^\0-\x7f]", saved.text)):
        warnings.add(line_at(saved.text, letter.start()), "is not UTF-8, so its letters were read as Windows-1252.")
    reader = read_task_master if is_json(saved.text, path) else read_markdown
    return reader(saved.text, path, warnings, state)
