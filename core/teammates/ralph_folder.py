"""`.ralph/`, the folder in each project where teammates keep their files.

A cloned repository may bring its own, with links that would send our writes anywhere.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core.errors import CrewError, ProjectPathGone
from core.hosts import Host
from core.hosts.git import Git
from core.projects import Project

_EXCLUSION = ".ralph/"


class RalphUnusable(CrewError):
    pass


@dataclass(frozen=True)
class RalphFolder:
    """For files that change often, and cannot wait each time for `prepare_ralph` to look through every past task's."""

    host: Host
    path: Path

    @classmethod
    async def of(cls, host: Host, project: Project) -> "RalphFolder":
        # Writing would make the project's folder anew, where it has been moved from.
        await project.check_folder(host)
        return cls(host, await host.real_path(project.path) / ".ralph")

    async def prepare_if_new(self) -> None:
        if not await _ignores_everything(self.host, self.path):
            await prepare_ralph(self.host, self.path.parent)

    async def file(self, name: str) -> Path:
        """Refused if there is any link on the way to it."""
        if await self.host.real_path(path := self.path / name) != path:
            raise CrewError(
                "A link in the project's ralph folder is in the way.", f"Remove the link on the way to {path}."
            )
        return path

    async def write(self, name: str, content: str | bytes) -> None:
        await self.host.write(await self.file(name), content)

    async def append(self, name: str, text: str) -> None:
        await self.host.append(await self.file(name), text)


async def prepare_ralph(host: Host, project_folder: Path) -> Path:
    """Makes it if it is missing, hides it from git, and refuses it if any link leads out of it."""
    if not await host.is_folder(project_folder):
        raise ProjectPathGone(f"{project_folder} is not a folder.", "Put the project back, or add it where it is now.")
    folder = project_folder / ".ralph"
    found = await host.status(folder, follow_links=False)
    if found and found.is_link:
        raise RalphUnusable(f"{folder} is a symbolic link.", "Remove it, and a real folder will be made.")
    if found and not found.is_folder:
        raise RalphUnusable(f"{folder} is not a folder.", "Rename or remove it.")
    try:
        for link in await host.links_under(folder) if found else ():
            if await host.resolve_inside(folder, str(link.relative_to(folder))) is None:
                raise RalphUnusable(f"{link} is a symbolic link that leads out of .ralph.", "Remove it.")
        await _hide_from_git(host, folder)
    except OSError as error:
        raise RalphUnusable(f"{folder} cannot be used: {error.strerror}.", "Check its owner and the disk.") from error
    return folder


async def _ignores_everything(host: Host, folder: Path) -> bool:
    return (await host.read_text(folder / ".gitignore") or "").strip() == "*"


async def _hide_from_git(host: Host, folder: Path) -> None:
    if not await host.status(folder / ".gitignore"):
        await host.write(folder / ".gitignore", "*\n", 0o644)
    elif not await _ignores_everything(host, folder):
        # That one is the project's own, and may be tracked. Outside a repository there is nothing to hide from.
        with suppress(CrewError):
            exclude_file = await Git(host, folder.parent).own_path("info/exclude")
            if _EXCLUSION not in (await host.read_text(exclude_file) or "").splitlines():
                await host.append(exclude_file, f"\n{_EXCLUSION}\n")
