"""Reads a plan in any of the Markdown formats."""

import hashlib
import re
import textwrap
from pathlib import PurePosixPath

from core.plans.files.boxes import Box, starts_with_box
from core.plans.files.boxless import outline_of_sections, outline_of_table, waves_by_heading
from core.plans.files.formats import Format, markdown_format
from core.plans.files.graph import Reading, check_task_count, remark_on_repeats, unique_keys
from core.plans.files.markdown_lines import Line, markdown_lines, require_line_count
from core.plans.files.ordering import all_dependencies
from core.plans.files.outline import Outline, outline_of
from core.plans.files.plan_file import MAX_TASKS, PlanFile, PlanTask, PlanUnreadable
from core.plans.files.prose_dependencies import take_prose_dependencies
from core.plans.files.references import References
from core.plans.files.remarks import Remarks, quoted
from core.plans.files.saved_text import Edit
from core.plans.files.strays import remark_on_strays
from core.plans.files.tool_state import ToolState
from core.plans.files.waves import read_waves

_CAPACITY = re.compile(
    r"[-*_ ]*+(?:(?:capacity|agents|engineers)[*_ ]*+:[*_ ]*+(\d{1,4})[*_ ]*+(?:agents?|engineers?|\.?$)"
    r"|recommended[*_ ]*+:[*_ ]*+(\d{1,4})[*_ ]*+(?:engineer|agent))",
    re.IGNORECASE,
)
_MAYBE_TASK = re.compile(r"^[^\w\n]{0,40}?(?:\d{1,9}\. )?(?:\[.?\]|☐|[Tt]ask \d|\|)", re.MULTILINE)
# What a parent says is repeated for each child, so it is cut short.
_LONGEST_INHERITED = 4000


def read_checklist(text: str, path: PurePosixPath, remarks: Remarks, state: ToolState) -> Reading:
    _refuse_early(text, path, state)
    lines, fences = markdown_lines(text)
    outline, format_ = _outline(lines, path, remarks, state)
    boxes = outline.tasks
    if not boxes:
        raise _no_tasks(lines, remarks)
    check_task_count(boxes)
    for box in boxes:
        box.done = box.done or box.id.casefold() in state.done
    keys = dict(zip(boxes, unique_keys([box.id or _key_from_title(box) for box in boxes]), strict=True))
    _give_missing_ids(outline)
    remark_on_repeats(outline.boxes, remarks)
    references = References(outline.boxes, remarks, format_ in (Format.PLAIN, Format.COORDINATOR))
    waves = read_waves(fences, lines, references, remarks) or waves_by_heading(outline)
    if format_ is Format.SPEC_KIT:
        take_prose_dependencies(outline.prose, references, remarks)
    stated = {box: named for box in outline.boxes if (named := references.stated_by(box)) is not None}
    dependencies = all_dependencies(boxes, stated, waves, format_, remarks)
    descriptions = {box: _description(box) for box in outline.boxes}
    tasks = tuple(
        _task(box, keys[box], tuple(keys[other] for other in dependencies[box]), descriptions, remarks) for box in boxes
    )
    title = next((line.heading for line in outline.prose if line.heading_level == 1), path.stem)
    context = re.sub(r"\n{3,}", "\n\n", "\n".join(line.text for line in outline.prose)).strip()

    def edits_to_tick(key: str) -> list[Edit]:
        task = next(box for box in boxes if keys[box] == key)
        finished = [box for box in task.lineage() if all(leaf.done or leaf is task for leaf in box.leaves())]
        return [] if task.done else [edit for box in finished if not box.done for edit in box.edits_to_tick(text)]

    capacity = _capacity(outline, remarks)
    return Reading(PlanFile(format_.value, title, context, tasks, capacity, remarks.in_order()), edits_to_tick)


def _outline(lines: list[Line], path: PurePosixPath, remarks: Remarks, state: ToolState) -> tuple[Outline, Format]:
    if state.reads_headings and (sections := outline_of_sections(lines, path, remarks)):
        return sections, Format.SUPERPOWERS
    table = outline_of_table(lines)
    if state.reads_headings and len(table.boxes) > sum(
        not line.is_code and starts_with_box(line.text) for line in lines
    ):
        for line in table.prose:
            if not line.is_code and starts_with_box(line.text):
                remarks.add(line.number, "is a box beside a longer table of tasks, so it is not run.")
        return table, Format.COORDINATOR
    outline = outline_of(lines, remarks)
    remark_on_strays(lines, outline, remarks)
    return outline, markdown_format(outline, path)


def _refuse_early(text: str, path: PurePosixPath, state: ToolState) -> None:
    """A file with many times too many tasks is known by its beginning."""
    require_line_count(text)
    starts = [found.start() for found in _MAYBE_TASK.finditer(text)]
    for most in (MAX_TASKS + 100, 2 * MAX_TASKS):
        if len(starts) > 2 * most:
            beginning = markdown_lines(text[: starts[most]])[0]
            check_task_count(_outline(beginning, path, Remarks(), state)[0].tasks)


def _no_tasks(lines: list[Line], remarks: Remarks) -> PlanUnreadable:
    cure = 'Start each task\'s line with a box, as in "- [ ] Add the login form".'
    if said := remarks.in_order():
        return PlanUnreadable(f"The plan has no tasks. {said[0]}", cure)
    for line in lines:
        if starts_with_box(line.comment or line.text):
            return PlanUnreadable(
                f"The plan has no tasks. The box on line {line.number} is inside a code block or a comment.",
                "Move the tasks out of it.",
            )
    last = max((line.number for line in lines if line.text), default=0)
    where = f"there is no box from line 1 to line {last}" if last > 1 else "line 1 has no box, and nothing follows"
    return PlanUnreadable(f"The plan has no tasks: {where}.", cure)


def _key_from_title(box: Box) -> str:
    """Unlike a position, this survives a task being added above."""
    return "t-" + hashlib.sha256(box.marks.title.encode()).hexdigest()[:8]


def _give_missing_ids(outline: Outline) -> None:
    has_ids = any(box.id for box in outline.boxes)
    for position, box in enumerate(outline.tasks, 1):
        box.id = box.id or (f"line-{box.line}" if has_ids else str(position))
    for box in outline.boxes:
        box.id = box.id or f"line-{box.line}"


def _description(box: Box) -> str:
    notes = textwrap.dedent("\n".join(note.text for note in box.notes)).strip("\n")
    asides = " ".join([*box.marks.asides, *(["(optional)"] if box.optional else [])])
    return "\n".join(filter(None, [asides and f"Marked: {asides}", notes]))


def _task(box: Box, key: str, depends_on: tuple[str, ...], descriptions: dict[Box, str], remarks: Remarks) -> PlanTask:
    *parents, _ = lineage = box.lineage()
    above = [line.heading[:200] for line in box.headings if line.heading_level > 1]
    above += [parent.marks.title[:200] for parent in parents]
    inherited = [descriptions[parent][:_LONGEST_INHERITED] for parent in parents]
    details = [f"Under: {' > '.join(above)}" if above else "", *inherited, descriptions[box]]
    if box.marks.unread_priority:
        remarks.add(box.line, f"has the priority {quoted(box.marks.unread_priority)}, which is not understood.")
    nearest_first = [one.marks for one in reversed(lineage)]
    return PlanTask(
        key=key,
        id=box.id,
        title=box.marks.title or next((note.text.strip() for note in box.notes if note.text), box.id),
        details="\n".join(filter(None, details)),
        depends_on=depends_on,
        done=box.done,
        priority=next((marks.priority for marks in nearest_first if marks.priority is not None), 0),
        role=next((marks.role for marks in nearest_first if marks.role), None),
        line=box.line,
    )


def _capacity(outline: Outline, remarks: Remarks) -> int | None:
    for line in outline.prose:
        if not line.is_code and (found := _CAPACITY.match(line.text)):
            if capacity := int(found[1] or found[2]):
                return capacity
            remarks.add(line.number, "asks for no agents, which is ignored.")
    return None
