"""Reads a plan in any of the Markdown formats."""

import hashlib
import re
import textwrap
from pathlib import PurePosixPath

from core.plans.files.boxes import Box, starts_with_box
from core.plans.files.dependencies import References, all_dependencies, read_waves, take_prose_dependencies
from core.plans.files.graph import check_task_count, unique_keys, warn_of_repeated_ids
from core.plans.files.markdown_lines import Line, markdown_lines, require_line_count
from core.plans.files.marks import kind_of
from core.plans.files.outline import Outline, outline_of, warn_of_missed_tasks
from core.plans.files.plan_file import (
    MAX_TASKS,
    Edit,
    Format,
    PlanFile,
    PlanTask,
    PlanUnreadable,
    Reading,
    ToolState,
    Warnings,
    quoted,
)
from core.plans.files.sections_and_tables import outline_of_sections, outline_of_table, waves_by_heading

_CAPACITY = re.compile(
    r"[-*_ ]*+(?:(?:capacity|agents|engineers)[*_ ]*+:[*_ ]*+(\d{1,4})[*_ ]*+(?:agents?|engineers?|\.?$)"
    r"|recommended[*_ ]*+:[*_ ]*+(\d{1,4})[*_ ]*+(?:engineer|agent))",
    re.IGNORECASE,
)
_KIND = re.compile(r"[-*_ ]*+(?:agents?|kind)[*_ ]*+:(.{1,40})$", re.IGNORECASE)
_MAYBE_TASK = re.compile(r"^[^\w\n]{0,40}?(?:\d{1,9}\. )?(?:\[.?\]|☐|[Tt]ask \d|\|)", re.MULTILINE)
# What a parent says is repeated for each child, so it is cut short.
_LONGEST_INHERITED = 4000
_DEPS_FIELD = re.compile(r"\|[ *]*+deps[ *]*+:", re.IGNORECASE)


def read_markdown(text: str, path: PurePosixPath, warnings: Warnings, state: ToolState) -> Reading:
    _refuse_early(text, path, state)
    lines, fences = markdown_lines(text)
    outline, format_ = _outline(lines, path, warnings, state)
    boxes = outline.tasks
    if not boxes:
        raise _no_tasks(lines, warnings)
    check_task_count(boxes)
    for box in boxes:
        box.done = box.done or box.id.casefold() in state.done
    keys = dict(zip(boxes, unique_keys([box.id or _key_from_title(box) for box in boxes]), strict=True))
    _give_missing_ids(outline)
    warn_of_repeated_ids(outline.boxes, warnings)
    references = References(outline.boxes, warnings, format_ in (Format.PLAIN, Format.COORDINATOR))
    waves = read_waves(fences, lines, references, warnings) or waves_by_heading(outline)
    if format_ is Format.SPEC_KIT:
        take_prose_dependencies(outline.prose, references, warnings)
    stated = {box: named for box in outline.boxes if (named := references.stated_by(box)) is not None}
    dependencies = all_dependencies(boxes, stated, waves, format_, warnings)
    descriptions = {box: _description(box) for box in outline.boxes}
    tasks = tuple(
        _task(box, keys[box], tuple(keys[other] for other in dependencies[box]), descriptions, warnings)
        for box in boxes
    )
    title = next((line.heading for line in outline.prose if line.heading_level == 1), path.stem)
    context = re.sub(r"\n{3,}", "\n\n", "\n".join(line.text for line in outline.prose)).strip()

    def edits_to_tick(key: str) -> list[Edit]:
        task = next(box for box in boxes if keys[box] == key)
        finished = [box for box in task.with_parents() if all(leaf.done or leaf is task for leaf in box.leaves())]
        return [] if task.done else [edit for box in finished if not box.done for edit in box.edits_to_tick(text)]

    capacity = _capacity(outline, warnings)
    return Reading(
        PlanFile(format_, title, context, tasks, capacity, warnings.in_order(), _kind(outline)), edits_to_tick
    )


def _outline(lines: list[Line], path: PurePosixPath, warnings: Warnings, state: ToolState) -> tuple[Outline, Format]:
    if state.reads_headings and (sections := outline_of_sections(lines, path, warnings)):
        return sections, Format.SUPERPOWERS
    table = outline_of_table(lines)
    if state.reads_headings and len(table.boxes) > sum(
        not line.is_code and starts_with_box(line.text) for line in lines
    ):
        for line in table.prose:
            if not line.is_code and starts_with_box(line.text):
                warnings.add(line.number, "is a box beside a longer table of tasks, so it is not run.")
        return table, Format.COORDINATOR
    outline = outline_of(lines, warnings)
    warn_of_missed_tasks(lines, outline, warnings)
    return outline, _format_of(outline, path)


def _refuse_early(text: str, path: PurePosixPath, state: ToolState) -> None:
    """A file with many times too many tasks is known by its beginning."""
    require_line_count(text)
    starts = [found.start() for found in _MAYBE_TASK.finditer(text)]
    for most in (MAX_TASKS + 100, 2 * MAX_TASKS):
        if len(starts) > 2 * most:
            beginning = markdown_lines(text[: starts[most]])[0]
            check_task_count(_outline(beginning, path, Warnings(), state)[0].tasks)


def _no_tasks(lines: list[Line], warnings: Warnings) -> PlanUnreadable:
    cure = 'Start each task\'s line with a box, as in "- [ ] Add the login form".'
    if said := warnings.in_order():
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
    for_details = " ".join([*box.marks.for_details, *(["(optional)"] if box.optional else [])])
    return "\n".join(filter(None, [for_details and f"Marked: {for_details}", notes]))


def _task(
    box: Box, key: str, depends_on: tuple[str, ...], descriptions: dict[Box, str], warnings: Warnings
) -> PlanTask:
    *parents, _ = box.with_parents()
    above = [line.heading[:200] for line in box.headings if line.heading_level > 1]
    above += [parent.marks.title[:200] for parent in parents]
    inherited = [descriptions[parent][:_LONGEST_INHERITED] for parent in parents]
    details = [f"Under: {' > '.join(above)}" if above else "", *inherited, descriptions[box]]
    if box.marks.unread_priority:
        warnings.add(box.line, f"has the priority {quoted(box.marks.unread_priority)}, which is not understood.")
    nearest_first = [one.marks for one in reversed([*parents, box])]
    worker = next((marks for marks in nearest_first if marks.role or marks.kind), box.marks)
    return PlanTask(
        key=key,
        id=box.id,
        title=box.marks.title or next((note.text.strip() for note in box.notes if note.text), box.id),
        details="\n".join(filter(None, details)),
        depends_on=depends_on,
        done=box.done,
        priority=next((marks.priority for marks in nearest_first if marks.priority is not None), 0),
        role=worker.role,
        kind=None if worker.role else worker.kind,
        line=box.line,
    )


def _kind(outline: Outline) -> str | None:
    named = (kind_of(found[1]) for line in outline.prose if not line.is_code and (found := _KIND.match(line.text)))
    return next(filter(None, named), None)


def _capacity(outline: Outline, warnings: Warnings) -> int | None:
    for line in outline.prose:
        if not line.is_code and (found := _CAPACITY.match(line.text)):
            if capacity := int(found[1] or found[2]):
                return capacity
            warnings.add(line.number, "asks for no agents, which is ignored.")
    return None


def _format_of(outline: Outline, path: PurePosixPath) -> Format:
    """By its ids first, and its place second."""

    def most_ids(pattern: str) -> bool:
        ids = [box.id for box in outline.boxes if box.id]
        return 2 * sum(bool(re.match(pattern, one, re.IGNORECASE)) for one in ids) > len(ids)

    def has_heading(pattern: str) -> bool:
        return any(re.search(pattern, line.heading, re.IGNORECASE) for line in outline.prose if line.heading_level)

    with_fields = sum(bool(_DEPS_FIELD.search(box.source.text)) for box in outline.boxes)
    if most_ids(r"\w+_T\d") or 2 * with_fields > len(outline.boxes):
        return Format.COORDINATOR
    if path.name.lower() == "plan.md":
        return Format.PLAIN
    if most_ids(r"T\d") and (has_heading(r"\bphase\b") or path.name.lower().endswith("tasks.md")):
        return Format.SPEC_KIT
    if ".kiro" in path.parts:
        return Format.KIRO
    if "openspec" in path.parts or (most_ids(r"\d+\.\d") and has_heading(r"^\d+\.? ")):
        return Format.OPENSPEC
    if most_ids(r"\d") and has_heading("^implementation plan"):
        return Format.KIRO
    return Format.PLAIN
