"""`.ralph/`, the folder in each project where teammates keep their files."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from core.errors import CrewError, ProjectPathGone
from core.files import is_folder, write_atomically

_EXCLUSION = b".ralph/"


class RalphUnusable(CrewError):
    pass


def ralph_folder(project_folder: Path) -> Path:
    """Made if missing. A cloned repository may bring its own, with links that would send our writes anywhere."""
    if not is_folder(project_folder):
        raise ProjectPathGone(f"{project_folder} is not a folder.", "Put the project back, or add it where it is now.")
    folder = project_folder / ".ralph"
    if folder.is_symlink():
        raise RalphUnusable(f"{folder} is a symbolic link.", "Remove it, and a real folder will be made.")
    try:
        folder.mkdir(exist_ok=True)
        inside = folder.resolve()
        for link in _links_under(folder):
            if not Path(os.path.realpath(link)).is_relative_to(inside):
                raise RalphUnusable(f"{link} is a symbolic link that leads out of .ralph.", "Remove it.")
        _hide_from_git(folder)
    except FileExistsError:
        raise RalphUnusable(f"{folder} is not a folder.", "Rename or remove it.") from None
    except OSError as error:
        raise RalphUnusable(f"{folder} cannot be used: {error.strerror}.", "Check its owner and the disk.") from error
    return folder


def _links_under(folder: Path | str) -> Iterator[str]:
    # Another teammate may remove a folder while we look.
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink():
                yield entry.path
            elif entry.is_dir():
                yield from _links_under(entry.path)


def _hide_from_git(folder: Path) -> None:
    ignore_file = folder / ".gitignore"
    if not ignore_file.exists():
        write_atomically(ignore_file, "*\n", 0o644)
    elif ignore_file.read_bytes().strip() != b"*" and (git_folder := _common_git_folder(folder.resolve())):
        # That one is the project's own, and may be tracked.
        exclude_file = git_folder / "info" / "exclude"
        excluded = exclude_file.read_bytes() if exclude_file.exists() else b""
        if _EXCLUSION not in excluded.splitlines():
            write_atomically(exclude_file, excluded + b"\n" + _EXCLUSION + b"\n", 0o644)


def _common_git_folder(start: Path) -> Path | None:
    for parent in start.parents:
        if (found := parent / ".git").is_file():
            found = parent / os.fsdecode(found.read_bytes()).removeprefix("gitdir:").strip()
        if (pointer := found / "commondir").is_file():
            found /= os.fsdecode(pointer.read_bytes()).strip()
        if (found / "HEAD").is_file():
            return found
    return None
