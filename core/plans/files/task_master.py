"""Reads Task Master's tasks.json, tagged or not. Subtasks are part of their task."""

import bisect
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from core.plans.files import graph
from core.plans.files.marks import kind_of, priority_of, read_marks, role_of
from core.plans.files.plan_file import (
    LINE_BREAK,
    MAX_TASKS,
    Edit,
    Format,
    PlanFile,
    PlanTask,
    PlanUnreadable,
    Reading,
    ToolState,
    Warnings,
    line_at,
    quoted,
)

_STRING = r'"(?>(?:[^"\\]++|\\.)*)(?:"|\\?\Z)'
_NOISE = re.compile(rf"({_STRING})|```\w*+|//[^\r\n]*+|/\*.*?(?:\*/|\Z)|[\x00\x1a\xa0\u200b\ufeff]", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
_BETWEEN = re.compile(r"[\s,:]*")
_DONE = ("done", "completed", "complete")
_SET_ASIDE = ("cancelled", "canceled", "deferred")
_OPEN = ("", "pending", "in-progress", "review", "blocked")
_OPENING = re.compile(r'[\s\ufeff]*+(?:\{\s*+["}]|\[\s*+\{)')


class Span(NamedTuple):
    name: str
    value: object
    start: int
    end: int


class JsonText:
    """JSON values with their places in the text, for naming lines and for editing one value.

    Allows comments and trailing commas. Numbers stay as they were written, in strings.
    """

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


def is_json(text: str, path: PurePosixPath) -> bool:
    return path.suffix.lower() == ".json" or bool(_OPENING.match(text))


def read_task_master(text: str, path: PurePosixPath, warnings: Warnings, state: ToolState) -> Reading:
    starts = [0, *(line_break.end() for line_break in LINE_BREAK.finditer(text))]

    def line_of(span: Span) -> int:
        return bisect.bisect_right(starts, span.start)

    document = JsonText(text)
    tag, task_list = _chosen_list(document, state.tag, line_of, warnings)
    spans = []
    for span in document.inside(task_list):
        if isinstance(span.value, dict):
            spans.append(span)
            if len(spans) > MAX_TASKS:
                raise graph.too_many_tasks(line_of(span))
        else:
            warnings.add(line_of(span), "is in the task list but is not an object, so it is not a task.")
    if not spans:
        raise PlanUnreadable(f"The plan has no tasks in the list on line {line_of(task_list)}.", "Add a task.")
    tasks = [_task(span.value, line_of(span), warnings) for span in spans]
    graph.warn_of_repeated_ids(tasks, warnings)
    keys = graph.unique_keys([task.id for task in tasks])
    waits_for = _dependencies(tasks)
    graph.dependency_order(tasks, waits_for)
    tasks = [
        replace(task, key=key, depends_on=tuple(keys[other] for other in others))
        for task, key, others in zip(tasks, keys, waits_for, strict=True)
    ]

    def edits_to_tick(key: str) -> list[Edit]:
        span = spans[keys.index(key)]
        if tasks[keys.index(key)].done:
            return []
        statuses = [member for member in document.inside(span) if _folded(member.name) == "status"]
        added = Edit(span.start + 1, span.start + 1, '"status": "done"' + ("," if span.value else ""))
        return [Edit(status.start, status.end, '"done"') for status in statuses] or [added]

    about = _fields(_fields(tag.value).get("metadata") or _fields(tag.value).get("meta"))
    title = _text(about.get("projectname")) or _text(tag.name) or path.stem
    context = _text(about.get("description"))
    plan = PlanFile(Format.TASK_MASTER, title, context, tuple(tasks), None, warnings.in_order())
    return Reading(plan, edits_to_tick)


def _chosen_list(
    document: JsonText, current: str | None, line_of: Callable[[Span], int], warnings: Warnings
) -> tuple[Span, Span]:
    root = document.root
    if isinstance(root.value, list):
        return root, root
    lists = [
        (tag, member)
        for tag in (root, *document.inside(root))
        for member in document.inside(tag)
        if _folded(member.name) == "tasks" and isinstance(member.value, list)
    ]
    if not lists:
        raise PlanUnreadable(
            f'The plan has no tasks: the JSON from line {line_of(root)} has no "tasks" list.',
            "Use the tasks.json that Task Master writes.",
        )
    chosen = min(lists, key=lambda found: (found[0].name != current, not found[1].value, found[0].name != "master"))
    for tag, other in lists:
        if other is not chosen[1] and other.value:
            warnings.add(
                line_of(other),
                f"starts the tasks of the tag {quoted(tag.name)}, which are not run: "
                f"only those from line {line_of(chosen[1])} are.",
            )
    return chosen


def _task(written: object, line: int, warnings: Warnings) -> PlanTask:
    fields = _fields(written)
    task_id, status = _text(fields.get("id")), _text(fields.get("status")).lower().rstrip(".")
    if not task_id:
        task_id = f"line-{line}"
        warnings.add(line, "starts a task with no id.")
    if status in _SET_ASIDE:
        warnings.add(line, f"starts task {task_id}, which is {status}, so it counts as done and is not run.")
    elif status not in _DONE + _OPEN:
        warnings.add(line, f"starts task {task_id}, whose status {quoted(status)} is unknown. It will be run.")
    title = _text(fields.get("title")) or _text(fields.get("description")).partition("\n")[0] or f"Task {task_id}"
    subtasks = [_subtask(subtask) for subtask in _items(fields.get("subtasks"))]
    details = [*_prose(fields), "\n".join(["Subtasks:", *subtasks]) if subtasks else ""]
    named = [name for item in _items(fields.get("dependencies")) for name in re.split("[,;]", _text(item))]
    return PlanTask(
        key=task_id,
        id=task_id,
        title=" ".join(title.split()),
        details="\n\n".join(filter(None, details)),
        depends_on=tuple(name.strip() for name in named if name.strip()),
        done=status in _DONE + _SET_ASIDE,
        priority=priority_of(_text(fields.get("priority"))) or 0,
        role=role_of(_text(fields.get("engineer"))) or read_marks(title).role,
        kind=kind_of(_text(fields.get("engineer"))) or read_marks(title).kind,
        line=line,
    )


def _subtask(written: object) -> str:
    fields = _fields(written) or {"title": written}
    status = _text(fields.get("status")).lower()
    head = f"- {_text(fields.get('id'))} {_text(fields.get('title'))}" + (f" ({status})" if status else "")
    return "\n".join([head, *_prose(fields)]).replace("\n", "\n  ")


def _prose(fields: dict[str, object]) -> list[str]:
    strategy = _text(fields.get("teststrategy"))
    parts = [_text(fields.get("description")), _text(fields.get("details")), strategy and f"Test strategy: {strategy}"]
    return [part for part in parts if part]


def _dependencies(tasks: list[PlanTask]) -> list[list[int]]:
    positions: dict[str, list[int]] = {}
    for position, task in enumerate(tasks):
        positions.setdefault(task.id.removesuffix(".0"), []).append(position)
    waits_for, links = [], 0
    for position, task in enumerate(tasks):
        found: dict[int, None] = {}
        for name in task.depends_on:
            # "21.4" is a subtask of 21, and is done when 21 is.
            if not (named := positions.get(name) or positions.get(name.partition(".")[0])):
                raise graph.unknown_dependency(task, name[:60], task.line)
            names_itself = name == task.id and len(named) == 1
            found.update(dict.fromkeys(other for other in named if other != position or names_itself))
            links += len(named)
            graph.check_link_count(links, task.line)
        waits_for.append(list(found))
    return waits_for


def _fields(value: object) -> dict[str, object]:
    return {_folded(name): member for name, member in value.items()} if isinstance(value, dict) else {}


def _folded(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _text(value: object) -> str:
    text = "\n".join(map(str, _items(value)))
    # An escape for half a surrogate pair is valid JSON, and could be neither printed nor stored.
    return text.encode(errors="replace").decode().strip()
