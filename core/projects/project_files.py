"""Finds and reads a file inside an agent's folder. Nothing outside it can be had, by `..` or by symlink."""

import asyncio
import contextlib
import os
import re
from pathlib import Path

from core.errors import CrewError, LimitExceeded
from core.hosts import Host
from core.hosts.git import Git

LARGEST_FILE = 20_000_000
_LONGEST_PATH = 1000


class FileUnavailable(CrewError):
    pass


async def find_files(host: Host, folder: Path, words: str) -> list[str]:
    """By its path, or else by its name as it might be said: "read me dot md". Paths are relative to the folder."""
    wanted = words.strip().strip("\"'`“”")
    if len(wanted) > _LONGEST_PATH or "\0" in wanted:
        raise FileUnavailable("That is not a file's name.")
    for spelling in (wanted, wanted.rstrip(".?!")):
        if await host.is_file(await _inside(host, folder, spelling)):
            return [os.path.relpath(folder / spelling, folder)]
    known: list[str] = []
    with contextlib.suppress(CrewError):
        known = await Git(host, folder).names("ls-files", "--cached", "--others", "--exclude-standard")
    return await _named_as_said(known, wanted)


async def named_in(paths: list[str], words: str) -> list[str]:
    """As `find_files`, among these."""
    wanted = words.strip().strip("\"'`“”")[:_LONGEST_PATH].removeprefix("./")
    if wanted in paths:
        return [wanted]
    return [path for path in paths if path.endswith(f"/{wanted}")] or await _named_as_said(paths, wanted)


async def _named_as_said(known: list[str], wanted: str) -> list[str]:
    said = _as_said(re.sub(r"\b(the|file|dot|slash)\b", " ", wanted, flags=re.IGNORECASE) if " " in wanted else wanted)
    return await asyncio.to_thread(_named, known, said)


def _named(known: list[str], said: str) -> list[str]:
    # One quick pass first, since there may be 100,000.
    near = [path for path in known if said in _as_said(path) and path.isprintable()] if said else []
    for part in (lambda path: path, lambda path: Path(path).name, lambda path: Path(path).stem):
        if found := sorted({path for path in near if _as_said(part(path)) == said}):
            return found
    raise FileUnavailable("I found no such file in that project.", "Give its path from the project's folder.")


async def read_project_file(host: Host, folder: Path, path: str) -> bytes:
    real = await _inside(host, folder, path)
    if await host.size(real) > LARGEST_FILE:
        raise LimitExceeded(f"That file is over {LARGEST_FILE // 1_000_000} MB, so I won't send it.")
    if (content := await host.read_bytes(real, LARGEST_FILE)) is None:
        raise FileUnavailable("That file cannot be read.")
    return content


async def _inside(host: Host, folder: Path, path: str) -> Path:
    inside = await host.resolve_inside(folder, path)
    if inside is None or path.startswith("~") or ".git" in map(str.lower, inside.parts):
        raise FileUnavailable("That is outside the project's files, so I won't send it.")
    return folder / inside


def _as_said(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
