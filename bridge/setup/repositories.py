"""Projects from the command line, where the host is this machine: listing, adding, and offering repositories."""

import asyncio
import os
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from bridge.settings import Settings
from core.errors import CrewError
from core.hosts.local import LocalHost
from core.projects import Project, Projects
from core.projects.registry import existing_folder
from core.store import Store

MOST_OFFERED = 20
_MOST_FOLDERS_SEEN = 3000
# Not Documents or Desktop, for which macOS would interrupt with a question of its own.
_USUAL_FOLDERS = {"code", "dev", "developer", "development", "git", "github", "projects", "repos", "source", "src",
                  "work", "workspace"}  # fmt: skip
_PASSED_OVER = {"desktop", "documents", "downloads", "library", "node_modules"}


def current_projects(store: Store, settings: Settings) -> Projects:
    projects = Projects(store, settings.project_roots)
    asyncio.run(projects.refresh(LocalHost(os.environ)))
    return projects


def add_project(
    projects: Projects, path: Path, name: str | None, setup: str | None = None, check: str | None = None
) -> Project:
    return projects.add(asyncio.run(existing_folder(LocalHost(os.environ), path.expanduser())), name, setup, check)


def nearby_repositories(working: Path, user_folder: Path) -> list[Path]:
    """The one that holds the working directory, then the others, last used first."""
    enclosing = next((folder for folder in (working, *working.parents) if _is_repository(folder)), None)
    first = [enclosing] if enclosing and enclosing != user_folder else []
    usual = [(folder, 3) for folder in _children(user_folder) if folder.name.lower() in _USUAL_FOLDERS]
    others = _repositories_below([(user_folder, 1), *([] if first else [(working, 1)]), *usual])
    found = (folder.resolve() for folder in [*first, *sorted(others, key=_last_used, reverse=True)])
    return list(dict.fromkeys(found))[:MOST_OFFERED]


def offer_projects(projects: Projects, repositories: list[Path]) -> None:
    click.echo("Agents work in projects. These git repositories are on this machine:")
    for number, path in enumerate(repositories, 1):
        click.echo(f"{number:4}  {click.format_filename(path)}")
    while (chosen := _chosen(click.prompt("Add which? (all, none, or numbers)", "all"), len(repositories))) is None:
        click.echo(f"Answer all, none, or numbers from 1 to {len(repositories)}, such as 1 3 5-7.")
    for number in chosen:
        path = repositories[number - 1]
        is_namesake = sum(repositories[other - 1].name == path.name for other in chosen) > 1
        try:
            added = add_project(projects, path, f"{path.parent.name}-{path.name}" if is_namesake else None)
            click.echo(f"Added {added.name}")
        except CrewError as error:
            click.echo(f"Left out {path}: {error.cause}")


def _chosen(answer: str, count: int) -> list[int] | None:
    answer = answer.strip().lower()
    if answer in ("all", "a", "yes", "y"):
        return list(range(1, count + 1))
    if answer in ("none", "no", "n", "0"):
        return []
    numbers: set[int] = set()
    for part in re.split(r"[,\s]+", answer.strip(",")):
        span = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        if not span or not 1 <= int(span[1]) <= int(span[2] or span[1]) <= count:
            return None
        numbers.update(range(int(span[1]), int(span[2] or span[1]) + 1))
    return sorted(numbers)


def _repositories_below(starts: list[tuple[Path, int]]) -> Iterator[Path]:
    """Breadth first, so that the limit cuts off the deepest. Each start comes with how many levels to go down."""
    waiting, allowance = deque(starts), _MOST_FOLDERS_SEEN
    while waiting and allowance > 0:
        parent, levels = waiting.popleft()
        for folder in _children(parent):
            allowance -= 1
            if _is_repository(folder):
                yield folder
            elif levels > 1:
                waiting.append((folder, levels - 1))


def _children(parent: Path) -> list[Path]:
    try:
        with os.scandir(parent) as entries:
            names = [
                entry.name for entry in islice(entries, _MOST_FOLDERS_SEEN) if entry.is_symlink() or entry.is_dir()
            ]
    except OSError:
        return []
    return [parent / name for name in sorted(names) if not name.startswith(".") and name.lower() not in _PASSED_OVER]


def _is_repository(folder: Path) -> bool:
    return os.access(folder / ".git", os.R_OK)


def _last_used(repository: Path) -> float:
    return (repository / ".git").stat().st_mtime
