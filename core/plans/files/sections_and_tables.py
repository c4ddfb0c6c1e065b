"""Plans whose tasks are not boxes: "### Task 1" sections, in which boxes are steps, and the rows of a table."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from core.plans.files.boxes import Box, read_box, split_id
from core.plans.files.markdown_lines import Line
from core.plans.files.marks import read_marks
from core.plans.files.outline import Outline
from core.plans.files.plan_file import Edit, Warnings

_TICK = " (done)"
_TASK = re.compile(
    r"[*_✅✓✔\ufe0f ]*+task +(?P<id>(?=[a-z.]{0,9}\d)[a-z0-9]{1,12}(?:\.[a-z0-9]{1,9}){0,5})(?![\w’']|[-–]\d)"
    r"[*_]*+[.:)]?[*_]*+(?: *[-–—] )?(?P<title>.*)",
    re.IGNORECASE,
)
_STEP = re.compile(r"\W*+step\b|.{0,12}?\] *+[*_]*+step\b", re.IGNORECASE)
_DONE_MARK = re.compile(
    r"^[#*_ ]*+[✅✓✔]\ufe0f?|(?:[✅✓✔]\ufe0f? ?(?:done|completed?)?|[(\[](?:done|completed?)[)\]])(?=[#*_ ]*+$)",
    re.IGNORECASE,
)
_DONE_STATUS = re.compile(r"[-*_ ]*+status[*_ ]*+:\W*+(?:completed?|done)\b", re.IGNORECASE)
_STATUS_COLUMN = re.compile(
    r".*\bstatus\b.*|(?:\w+ )?(?:state|progress|done|completed?)\W*|[✅✓✔]?\ufe0f?", re.IGNORECASE
)
_DONE_CELL = re.compile(
    r"[✅✓✔☑]\ufe0f?$|^(?:[✅✓✔☑]|\[x\]|(?:x|yes)$|\W*+(?:done|completed?)\W*+(?:\d|$))", re.IGNORECASE
)
_FOR_WORKERS = re.compile(r"> ?\*\*For (?:agentic workers|Claude):")
_WAVE = re.compile(r"\W*+wave (\d{1,4})\b", re.IGNORECASE)
_CELL = re.compile(r"(?<=\|)(?>(?:\\.|[^|\\])*)(?=\||$)")


@dataclass(eq=False)
class SectionOrRow(Box):
    """Where it has no steps to tick, it is ticked with "(done)" after its title."""

    steps: list[Box] = field(default_factory=list)
    title_ends: int = 0

    def edits_to_tick(self, text: str) -> list[Edit]:
        if self.steps:
            return [edit for step in self.steps if not step.done for edit in step.edits_to_tick(text)]
        end = self.source.offsets(text)[self.title_ends - 1] + 1
        return [Edit(end, end, _TICK)]


def is_task_heading(text: str) -> bool:
    return text.startswith("#") and bool(_TASK.match(text.lstrip("# ")))


def outline_of_sections(lines: list[Line], path: PurePosixPath, warnings: Warnings) -> Outline | None:
    """None where the headings only group the tasks, or only say more about them."""
    headings = {line.number: found for line in lines if line.heading_level and (found := _TASK.match(line.heading))}
    if not headings:
        return None
    outline, outside, above = Outline(), list[Box](), tuple[Line, ...]()
    tasks: list[SectionOrRow] = []
    task, last = None, max(headings)
    for line in lines:
        found = headings.get(line.number)
        if task and line.heading_level and _ends(task, line, found, is_last=line.number > last):
            task = None
        if task is None and line.heading_level:
            above = tuple(one for one in above if one.heading_level < line.heading_level) + (() if found else (line,))
        box = read_box(line, numbered=False)
        if task:
            task.notes.append(line)
            task.steps += [box] if box else []
        elif found:
            marks, ends = read_marks(_DONE_MARK.sub("", found["title"]).strip("*_ ")), len(line.text.rstrip("# "))
            tasks.append(task := SectionOrRow(line, 0, found["id"], False, False, marks, above, title_ends=ends))
        elif not _FOR_WORKERS.match(line.text):
            outline.prose.append(line)
            outside += [box] if box else []
    steps = [step for task in tasks for step in task.steps]
    is_superpowers = "superpowers" in path.parts or any(_FOR_WORKERS.match(line.text) for line in lines)
    if not is_superpowers and _are_the_tasks(steps, outside):
        return None
    for box in outside:
        warnings.add(box.line, "is a box outside every task's section, so it is not run.")
    for line in lines:
        if line.doubt and is_task_heading(line.comment or line.text):
            warnings.add(line.number, f"looks like a task, but {line.doubt} if it is one.")
    for task in tasks:
        notes = [note for note in task.notes if not note.is_code]
        is_marked = _DONE_MARK.search(task.source.text) or any(_DONE_STATUS.match(note.text) for note in notes)
        task.done = bool(is_marked or (task.steps and all(step.done for step in task.steps)))
        for note in notes:
            task.marks.take_note(note.text, note.number)
    outline.boxes += tasks
    return outline


def waves_by_heading(outline: Outline) -> dict[Box, int]:
    """Sections under one "Wave 2" heading run together."""
    sections = (box for box in outline.boxes if isinstance(box, SectionOrRow))
    return {box: int(wave[1]) for box in sections for line in box.headings if (wave := _WAVE.match(line.heading))}


def outline_of_table(lines: list[Line]) -> Outline:
    """A table that starts `| ID | Task | Dependencies | ... |`."""
    outline, columns = Outline(), list[str]()
    for line in lines:
        cells = list(_CELL.finditer(line.text)) if line.text.startswith("|") and not line.is_code else []
        texts = [cell[0].strip(" \t*_`") for cell in cells]
        if len(cells) < 3:
            columns = []
        elif [text.lower()[:4] for text in texts[:3]] in (["id", "task", "depe"], ["id", "task", "deps"]):
            columns = texts
        elif columns and (written_id := split_id(f"{texts[0]}:", numbered=True)[0]):
            marks = read_marks(_DONE_MARK.sub("", texts[1]))
            marks.take_field("deps", texts[2])
            marks.for_details += [
                f"{name}: {text}." for name, text in zip(columns[3:], texts[3:], strict=False) if text
            ]
            statuses = (text for name, text in zip(columns, texts, strict=False) if _STATUS_COLUMN.fullmatch(name))
            is_done = any(map(_DONE_MARK.search, texts[:2])) or any(map(_DONE_CELL.search, statuses))
            ends = cells[1].start() + len(cells[1][0].rstrip())
            outline.boxes.append(SectionOrRow(line, 0, written_id, is_done, False, marks, title_ends=ends))
            continue
        outline.prose.append(line)
    return outline


def _ends(task: SectionOrRow, heading: Line, found: re.Match[str] | None, *, is_last: bool) -> bool:
    deeper = heading.heading_level - task.source.heading_level
    if found:
        # "Task 7a" and "Task 7.1" beneath "Task 7" are its parts.
        return deeper <= 0 or not re.match(rf"{re.escape(task.id)}[a-zA-Z.]", found["id"])
    return deeper < 0 or (deeper == 0 and is_last and not _STEP.match(heading.heading))


def _are_the_tasks(inside: list[Box], outside: list[Box]) -> bool:
    def have_ids(boxes: list[Box]) -> bool:
        return 2 * sum(
            bool(box.id) and not box.id.isdigit() and not _STEP.match(box.source.text) for box in boxes
        ) > len(boxes)

    if any(_STEP.match(box.source.text) for box in inside):
        return False
    return have_ids(inside) or len(outside) > len(inside) or any(box.id for box in outside)
