"""What has changed in a work tree since its last commit, untracked files and submodules' files included."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from core.hosts import Host
from core.hosts.git import PLAIN_DIFF, Git
from core.hosts.programs import Keep
from core.projects.submodules import checkouts

LARGEST_PATCH = 10_000_000


@dataclass(frozen=True)
class ChangedFile:
    path: str
    added: int
    removed: int


@dataclass(frozen=True)
class Changes:
    files: tuple[ChangedFile, ...]
    patch: bytes | None
    """None when it is over `LARGEST_PATCH`."""


async def changes_in(host: Host, folder: Path) -> Changes:
    folder = await host.real_path(folder)
    files: list[ChangedFile] = []
    patch: bytes | None = b""
    async for prefix, checkout in checkouts(await Git(host, folder).top()):
        if prefix and not checkout.folder.is_relative_to(folder):
            continue
        async with (checkout if prefix else checkout.at(folder)).with_scratch_index() as git:
            await git.add("--intent-to-add", "--ignore-errors", "--", ".", accept=(0, 1))
            diff = (
                *(*PLAIN_DIFF, f"--src-prefix=a/{prefix}", f"--dst-prefix=b/{prefix}"),
                *("--no-renames", "--no-relative", "--ignore-submodules=dirty"),
                await git.head() or await git.empty_tree(),
            )
            files += await asyncio.to_thread(_files, await git.run(*diff, "--numstat", "-z", "--", "."), prefix)
            if patch is not None:
                done = await git.call(*diff, "--", ".", keep=Keep("start", LARGEST_PATCH - len(patch)))
                patch = None if done.is_cut else patch + done.output.encode(errors="surrogateescape")
    return Changes(tuple(files), patch)


def _files(numstat: str, prefix: str) -> list[ChangedFile]:
    rows = (row.split("\t", 2) for row in numstat.split("\0"))
    return [
        ChangedFile((prefix + path).encode(errors="replace").decode(), _count(more), _count(fewer))
        for more, fewer, path in (row for row in rows if len(row) == 3)
    ]


def _count(lines: str) -> int:
    """git gives a dash for a binary file."""
    return int(lines) if lines.isdecimal() else 0
