"""A project's plan files: where they are kept, and the state files that their tools keep beside them.

As in the tools themselves, a state file that is missing or broken says nothing.
"""

import asyncio
import json
import re
from pathlib import Path
from typing import Any

from core.hosts import Host
from core.plans.files.plan_file import MAX_BYTES, ToolState

_PLACES = (
    "plan.md",
    "plan-*.md",
    "specs/*/tasks.md",
    ".specify/specs/*/tasks.md",
    ".kiro/specs/*/tasks.md",
    "openspec/changes/*/tasks.md",
    ".taskmaster/tasks/tasks.json",
    "tasks/tasks.json",
    "_aidevlog/plans/*/plan.md",
)
# Named by date. The second is where superpowers used to put them, beside its designs.
_DATED_PLACES = ("docs/superpowers/plans/*.md", "docs/plans/20??-??-??-*.md")
_ARCHIVES = ("archive", "archived")
_DONE = ("completed", "succeeded", "done")
_COMPLETE = re.compile(r"^[-* ]*Task ([\w.]+)\**: complete", re.MULTILINE)


async def find_plans(host: Host, project: Path) -> list[str]:
    """Relative paths, each file once. The one that spec-kit is working on is first, and dated ones newest first."""
    found: dict[Path, Path] = {}
    candidates: list[Path] = []
    places = (*_PLACES, *_DATED_PLACES)
    in_any_case = (re.sub("[a-z]", lambda letter: f"[{letter[0]}{letter[0].upper()}]", place) for place in places)
    listings = await asyncio.gather(*(host.files_in(project, pattern) for pattern in in_any_case))
    for place, listing in zip(places, listings, strict=True):
        paths = [path.relative_to(project) for path in listing]
        if place in _DATED_PLACES:
            paths = [path for path in reversed(paths) if not re.search("(^readme|-design)$", path.stem.lower())]
        candidates += [path for path in paths if not any(part.lower().strip("._") in _ARCHIVES for part in path.parts)]
    real_files = await asyncio.gather(*(_file_inside(host, project, path) for path in candidates))
    for path, real in zip(candidates, real_files, strict=True):
        if real:
            found.setdefault(real, path)
    feature = await _json_value(host, project / ".specify/feature.json", "feature_directory")
    current = project / feature if isinstance(feature, str) else None
    return [str(path) for path in sorted(found.values(), key=lambda path: project / path.parent != current)]


async def _file_inside(host: Host, project: Path, path: Path) -> Path | None:
    real = await host.resolve_inside(project, str(path.parent)) and await host.resolve_inside(project, str(path))
    return real if real and await host.is_file(project / real) else None


async def read_tool_state(host: Host, plan: Path) -> ToolState:
    if plan.suffix.lower() == ".json":
        return ToolState(tag=await _task_master_tag(host, plan))
    done = [*await _done_in_task_list(host, plan), *await _done_in_ledger(host, plan)]
    return ToolState(done=frozenset(name.casefold() for name in done))


async def _task_master_tag(host: Host, plan: Path) -> str | None:
    above = plan.parent.parent
    folder = above if above.name.lower() == ".taskmaster" else above / ".taskmaster"
    tag = await _json_value(host, folder / "state.json", "currentTag")
    tag = tag or await _json_value(host, folder / "config.json", "global", "defaultTag")
    return tag.encode(errors="replace").decode() if isinstance(tag, str) and tag != "master" else None


async def _done_in_task_list(host: Host, plan: Path) -> list[str]:
    """The `tasks.json` of an `_AiDevLog` plan, or the `<plan>.tasks.json` that forks of superpowers write."""
    has_ids = plan.parent.parent.parent.name.lower() == "_aidevlog"
    tasks = await _json_value(host, plan.with_name("tasks.json" if has_ids else f"{plan.name}.tasks.json"), "tasks")
    if not isinstance(tasks, list):
        return []
    done = [task for task in tasks if isinstance(task, dict) and task.get("status") in _DONE]
    if has_ids:
        return [str(task.get("id")) for task in done]
    return [found[1] for task in done if (found := re.match(r"Task (\w+(?:\.\w+)*)", str(task.get("subject"))))]


async def _done_in_ledger(host: Host, plan: Path) -> list[str]:
    """superpowers keeps it at the top of the repository. Its first line names the plan that it is for."""
    for folder in plan.parents:
        for name in (f"{plan.stem}/progress.md", "progress.md"):
            ledger = await host.read_text(folder / ".superpowers/sdd" / name, MAX_BYTES) or ""
            if plan.relative_to(folder).as_posix() in ledger.partition("\n")[0]:
                return _COMPLETE.findall(ledger)
    return []


async def _json_value(host: Host, file: Path, *names: str) -> Any:
    try:
        value = json.loads(await host.read_text(file, MAX_BYTES) or "")
        for name in names:
            value = value[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return value
