"""What a plan's own tool keeps beside it: which list is current, and which tasks are done."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Reader = Callable[[Path], str | None]
_DONE = ("completed", "succeeded", "done")
_COMPLETE = re.compile(r"^[-* ]*Task ([\w.]+)\**: complete", re.MULTILINE)


@dataclass(frozen=True)
class ToolState:
    tag: str | None = None
    """Task Master's current one, unless that is `master`."""
    done: frozenset[str] = frozenset()
    """Ids in lower case."""
    reads_headings: bool = True
    """False for a run that began when a plan's tasks could only be its boxes."""


NO_STATE = ToolState()


def read_tool_state(plan: Path, read: Reader) -> ToolState:
    """As in the tools themselves, a state file that is missing or broken says nothing."""
    if plan.suffix.lower() == ".json":
        return ToolState(tag=_task_master_tag(plan, read))
    return ToolState(done=frozenset(name.casefold() for name in (*_listed_as_done(plan, read), *_ledger(plan, read))))


def current_feature(project: Path, read: Reader) -> Path | None:
    """The folder that spec-kit is working in."""
    folder = _value(read(project / ".specify/feature.json"), "feature_directory")
    return project / folder if isinstance(folder, str) else None


def _task_master_tag(plan: Path, read: Reader) -> str | None:
    above = plan.parent.parent
    folder = above if above.name.lower() == ".taskmaster" else above / ".taskmaster"
    tag = _value(read(folder / "state.json"), "currentTag") or _value(
        read(folder / "config.json"), "global", "defaultTag"
    )
    return tag.encode(errors="replace").decode() if isinstance(tag, str) and tag != "master" else None


def _listed_as_done(plan: Path, read: Reader) -> list[str]:
    """The coordinator's `tasks.json`, or the `<plan>.tasks.json` that forks of superpowers write."""
    is_coordinators = plan.parent.parent.parent.name.lower() == "_aidevlog"
    tasks = _value(read(plan.with_name("tasks.json" if is_coordinators else f"{plan.name}.tasks.json")), "tasks")
    done = (
        [task for task in tasks if isinstance(task, dict) and task.get("status") in _DONE]
        if isinstance(tasks, list)
        else []
    )
    if is_coordinators:
        return [str(task.get("id")) for task in done]
    return [found[1] for task in done if (found := re.match(r"Task (\w+(?:\.\w+)*)", str(task.get("subject"))))]


def _ledger(plan: Path, read: Reader) -> list[str]:
    """superpowers keeps it at the top of the repository. Its first line names the plan that it is for."""
    for folder in plan.parents:
        for name in (f"{plan.stem}/progress.md", "progress.md"):
            ledger = read(folder / ".superpowers/sdd" / name) or ""
            if plan.relative_to(folder).as_posix() in ledger.partition("\n")[0]:
                return _COMPLETE.findall(ledger)
    return []


def _value(text: str | None, *names: str) -> Any:
    try:
        value = json.loads((text or "").lstrip("\ufeff"))
        for name in names:
            value = value[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return value
