"""Where projects keep their plans."""

import fnmatch
import os
import re
from pathlib import Path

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


def find_plans(project_folder: Path) -> list[Path]:
    """Plan files in their usual places, whatever the case of their names, each once. Dated ones come newest first."""
    root = Path(os.path.realpath(project_folder))
    found: dict[str, Path] = {}
    for place in (*_PLACES, *_DATED_PLACES):
        paths = [project_folder]
        for pattern in place.split("/"):
            paths = [child for path in paths for child in _children(path, pattern, root)]
        if place in _DATED_PLACES:
            paths = [path for path in reversed(paths) if not re.search("(^readme|-design)$", path.stem.lower())]
        for path in paths:
            if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises where a folder may not be entered
                found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def _children(folder: Path, pattern: str, root: Path) -> list[Path]:
    try:
        children = sorted(folder.iterdir())
    except OSError:
        return []
    return [
        child
        for child in children
        if fnmatch.fnmatchcase(child.name.lower(), pattern)
        and child.name.lower().strip("._") not in _ARCHIVES
        and Path(os.path.realpath(child)).is_relative_to(root)
    ]
