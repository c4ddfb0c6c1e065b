"""Finds the project that a working directory belongs to, and a project whose folder has moved."""

import contextlib
from pathlib import Path

from core.errors import CrewError, ToolUnusable
from core.hosts import Host
from core.hosts.git import Git
from core.projects.registry import Project, Projects, existing_folder


async def project_holding(host: Host, projects: Projects, folder: Path) -> tuple[Project, Path]:
    """With the project's folder in this checkout, which may be a worktree. A repository not yet known is added."""
    home, checkout = await find_in_repository(host, projects, folder)
    return _added(host, projects, home), checkout


async def project_around(host: Host, projects: Projects, folder: Path) -> Project:
    """As `project_holding`, for a folder that need not be in a repository."""
    return _added(host, projects, await home_of(host, projects, folder))


async def home_of(host: Host, projects: Projects, folder: Path) -> Project | Path:
    """Its project, or else the folder that would become one. Nothing is added."""
    try:
        return (await find_in_repository(host, projects, folder))[0]
    except ToolUnusable:
        folder = await existing_folder(host, folder)
        around = [project for project in projects.on(host.name) if folder.is_relative_to(project.path)]
        return max(around, key=lambda project: len(project.path.parts)) if around else folder


async def find_in_repository(host: Host, projects: Projects, folder: Path) -> tuple[Project | Path, Path]:
    """As `project_holding`, but a repository that is not yet known comes back as its folder."""
    await projects.refresh(host)
    git, folder = Git(host, folder), await host.real_path(folder)
    top = await host.real_path(Path(await git.line("rev-parse", "--show-toplevel")))
    shared = await host.real_path(folder / await git.line("rev-parse", "--git-common-dir"))
    main = shared.parent if shared.name == ".git" else top
    known = {project.path: project for project in projects.on(host.name)}
    inside = folder.relative_to(top)
    for checkout in (top, main):
        for place in (inside, *inside.parents):
            if project := known.get(checkout / place):
                return project, top / place
    return main, top


async def project_now(host: Host, projects: Projects, project_id: int, revision: str) -> Project:
    """The project, or if its folder has gone, the one whose repository has `revision`. Its commands go with it."""
    project = projects.get(project_id)
    if not (project.has_folder and await host.is_folder(project.path)):
        await projects.refresh(host)
    if (project := projects.get(project_id)).has_folder:
        return project
    found = []
    for other in projects.on(host.name):
        with contextlib.suppress(CrewError):
            found += [other] if await Git(host, other.path).resolve(revision) else []
    # One repository can hold several projects. The one that moved has its old name, or was listed after it.
    found = [other for other in found if other.name == project.name] or [one for one in found if one.id > project.id]
    if len(found) != 1:
        return project
    moved = found[0]
    setup, check = moved.setup or project.setup, moved.check or project.check
    return (
        moved
        if (setup, check) == (moved.setup, moved.check)
        else projects.add(moved.path, None, setup, check, host=host.name)
    )


def _added(host: Host, projects: Projects, home: Project | Path) -> Project:
    return home if isinstance(home, Project) else projects.add_found(home, host.name)
