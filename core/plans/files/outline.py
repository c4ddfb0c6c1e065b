"""Sorts a checklist's lines into tasks, their notes, the boxes that only head them, and prose.

Every line that looks like a task and is not taken as one gets a warning.
"""

import re
from dataclasses import dataclass, field

from core.plans.files.boxes import BULLETS, Box, is_numbered, read_box, split_id, starts_with_box
from core.plans.files.markdown_lines import Line
from core.plans.files.plan_file import Warnings, quoted

_DEEPEST = 20
_CRITERIA = re.compile(r"criteria|checklist|definition of done", re.IGNORECASE)
_RULE = re.compile(r"[-*_= ]{3,}")
_BULLET = re.compile(rf"[{BULLETS}] ")
_CODE_SPAN = re.compile(r"`[^`]*`")
_BOX_WITHIN = re.compile(r"(?<![\w\])])\[[ xX]\](?!\()|[-*+] \[\]|☐|<input[^<>]{0,80}checkbox")
_BROKEN_BOX = re.compile(
    rf"[ \t>]*+(?:[{BULLETS}]|\d+[.)])[ \t]*+"
    r"(?:\[(?!P\]|US\d)[^\[\]]{1,4}\](?![(\[:])|\[(?i:done|todo|wip|skip\w*|blocked)\]|[({][ xX]?[)}] "
    r"|\[[ xX]? [^\]]*$|[xX]?\]|~~ ?\[|[⬜□🔲]|TODO\b)"
)
_ITEM = re.compile(rf"[ \t>]*+(?P<lead>[{BULLETS}] |\d+[.)] |#{{1,6}} |\|)?[ \t]*+(?P<rest>.*)")
_ANNOTATION = re.compile(r"[*_]*(?:requirements?|depends|dependenc|deps|priority|engineer|validates)", re.IGNORECASE)


@dataclass
class Outline:
    boxes: list[Box] = field(default_factory=list)
    prose: list[Line] = field(default_factory=list)

    @property
    def tasks(self) -> list[Box]:
        return [box for box in self.boxes if not box.children]


def outline_of(lines: list[Line], warnings: Warnings) -> Outline:
    outline = _gather(lines)
    _set_aside_criteria(outline, warnings)
    _nest(outline, warnings)
    for box in outline.boxes:
        for note in box.notes:
            if not note.is_code:
                box.marks.take_note(note.text, note.number)
    return outline


def indent_of(line: Line) -> int:
    return len(line.text[: len(line.text) - len(line.text.lstrip(" \t>"))].expandtabs(4))


def _gather(lines: list[Line]) -> Outline:
    outline = Outline()
    headings: tuple[Line, ...] = ()
    owner: Box | None = None
    after_blank, numbered = False, is_numbered(lines)
    for line in lines:
        if box := read_box(line, numbered):
            box.headings, owner = headings, box
            outline.boxes.append(box)
        elif owner and _belongs_to(owner, line, after_blank):
            owner.notes.append(line)
        else:
            owner = None
            outline.prose.append(line)
            if line.heading_level:
                headings = (*(above for above in headings if above.heading_level < line.heading_level), line)
        after_blank = not line.text
    return outline


def _belongs_to(box: Box, line: Line, after_blank: bool) -> bool:
    if not line.text:
        return True
    if line.heading_level:
        return indent_of(line) > box.indent >= 0
    if indent_of(line) > box.indent or (line.is_code and bool(box.notes) and box.notes[-1].is_code):
        return True
    return not _RULE.fullmatch(line.text) and (not after_blank or bool(_BULLET.match(line.text)))


def _set_aside_criteria(outline: Outline, warnings: Warnings) -> None:
    """Where tasks have ids, a section of boxes without them under "Success Criteria" is not work to hand out."""
    numbered = {box.section for box in outline.boxes if box.id}
    criteria = {
        line.number
        for line in outline.prose
        if line.heading_level and _CRITERIA.search(line.heading) and "task" not in line.heading.lower()
    } - numbered
    if not numbered:
        return
    for box in outline.boxes:
        if box.section in criteria:
            warnings.add(box.line, f"has no id and is under {quoted(box.headings[-1].heading)}, so it is not a task.")
            outline.prose += [box.source, *box.notes]
    outline.boxes = [box for box in outline.boxes if box.section not in criteria]
    outline.prose.sort(key=lambda line: line.number)


def _nest(outline: Outline, warnings: Warnings) -> None:
    above: list[Box] = []
    kept = []
    for box in outline.boxes:
        if not (box.id or box.marks.title or any(note.text for note in box.notes)):
            warnings.add(box.line, "is a box with no text, so it is not a task.")
            continue
        while above and (len(above) > _DEEPEST or not _is_under(above[-1], box)):
            above.pop()
        if above and above[-1].id and not box.id and above[-1].indent >= 0:
            warnings.add(box.line, f"has no id, so it is a step of {above[-1].id} and not a task of its own.")
            above[-1].notes += [box.source, *box.notes]
            continue
        if above:
            box.parent = above[-1]
            box.parent.children.append(box)
            if box.parent.done and not box.done:
                warnings.add(
                    box.line, f"is not ticked, though its parent on line {box.parent.line} is. It will be run."
                )
        above.append(box)
        kept.append(box)
    outline.boxes = kept


def _is_under(parent: Box, box: Box) -> bool:
    if parent.id and box.id:
        return box.id.startswith(f"{parent.id}.")
    return parent.section == box.section and box.indent >= parent.indent + 2


def warn_of_missed_tasks(lines: list[Line], outline: Outline, warnings: Warnings) -> None:
    boxes = {box.line: box for box in outline.boxes}
    owners = {note.number: box for box in outline.boxes for note in box.notes}
    known = {box.id.casefold() for box in outline.boxes}
    shapes = {_shape(box.id) for box in outline.boxes}
    for line in lines:
        if line.is_code or line.comment:
            if line.doubt and starts_with_box(line.comment or line.text):
                warnings.add(line.number, f"looks like a task, but {line.doubt} if it is one.")
            if line.is_code:
                continue
        if box := boxes.get(line.number):
            if _BOX_WITHIN.search(_CODE_SPAN.sub("", box.marks.title)):
                warnings.add(line.number, "has a second box, read as part of the title. Put each task on its own line.")
            if "~~" in box.source.text and box.marks.title.endswith("~~") and not box.done:
                warnings.add(line.number, "is struck through but not ticked. It will be run.")
        elif not warnings.mentions(line.number):
            owner = owners.get(line.number)
            beside_a_task = owner is not None and indent_of(line) <= owner.indent
            if _looks_like_task(line, beside_a_task, known, shapes):
                warnings.add(
                    line.number,
                    f"looks like a task, but does not start with a box, so is not run: {quoted(line.text)}.",
                )


def _looks_like_task(line: Line, beside_a_task: bool, known: set[str], shapes: set[str]) -> bool:
    if _BROKEN_BOX.match(line.text) or _BOX_WITHIN.search(_CODE_SPAN.sub("", line.text)):
        return True
    item = _ITEM.match(line.text)
    if not item or not item["rest"]:
        return False
    if beside_a_task and item["lead"] and item["lead"] != "|" and not _ANNOTATION.match(item["rest"]):
        return True
    written_id = split_id(item["rest"])[0]
    if not written_id or written_id.casefold() in known or (written_id.isdigit() and not beside_a_task):
        return False
    if line.heading_level and not item["rest"].lower().startswith(("t", "p")):
        return False
    return not known or _shape(written_id) in shapes or item["rest"].lower().startswith("task ")


def _shape(written_id: str) -> str:
    return re.sub(r"\d+[a-z]?", "0", written_id.casefold())
