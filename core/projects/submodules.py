"""Submodules in a worktree. They are cloned from the person's checkout, so they need no network and no log-in."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

from core.errors import ToolUnusable
from core.hosts.git import Git

GITLINK = "160000"
_LOCALLY = {"protocol.file.allow": "always", "protocol.version": "2"}


@dataclass(frozen=True)
class Submodule:
    path: str
    commits: dict[int, str]
    """By stage of the index: 0, or in a conflict 2 for ours and 3 for theirs."""
    git: Git

    async def is_filled(self) -> bool:
        return await self.git.host.exists(self.git.folder / ".git")


async def submodules_of(git: Git) -> list[Submodule]:
    """`git` is at the top of a checkout."""
    if not await git.host.exists(git.folder / ".gitmodules"):
        return []
    # While the file has conflict markers it cannot be read, and names none.
    listed = await git.run("config", "-z", "--file=.gitmodules", "--get-regexp", r"\.path$", accept=(0, 1, 128))
    paths = [":(literal)" + entry.partition("\n")[2] for entry in listed.split("\0") if entry]
    found: dict[str, dict[int, str]] = {}
    for entry in await git.names("ls-files", "--stage", "--", *paths) if paths else ():
        about, _, path = entry.partition("\t")
        mode, commit, stage = about.split()
        if mode == GITLINK:
            found.setdefault(path, {})[int(stage)] = commit
    return [Submodule(path, commits, git.at(git.folder / path)) for path, commits in found.items()]


async def checkouts(git: Git, prefix: str = "") -> AsyncIterator[tuple[str, Git]]:
    """This one and each filled submodule within it, the deepest first, with what goes before its files' names."""
    for submodule in await submodules_of(git):
        if await submodule.is_filled():
            async for inner in checkouts(submodule.git, f"{prefix}{submodule.path}/"):
                yield inner
    yield prefix, git


async def fill(git: Git, source: Path) -> None:
    """Puts each at its recorded commit, whatever is uncommitted in it. One that `source` leaves empty stays empty."""
    host = git.host
    for submodule in await submodules_of(git):
        inner, theirs = submodule.git, source / submodule.path
        if (commit := submodule.commits.get(0)) is None or not await host.is_folder(inner.folder):
            continue
        if await submodule.is_filled():
            pass
        elif await host.exists(theirs / ".git"):
            await git.having(_LOCALLY).run(
                "clone", "--no-checkout", "--origin=origin", "--", str(theirs), str(inner.folder)
            )
            if url := await git.at(theirs).line("config", "remote.origin.url", accept=(0, 1)):
                await inner.run("config", "remote.origin.url", url)
        elif await host.exists(theirs):
            continue
        else:
            await git.run("submodule", "update", "--init", "--checkout", "--", f":(literal){submodule.path}")
        await fetch(inner, theirs, commit)
        await inner.run("checkout", "--quiet", "--force", "--detach", commit)
        await fill(inner, theirs)


async def fetch(git: Git, source: Path, commit: str) -> None:
    for remote, fetcher in ((str(source), git.having(_LOCALLY)), ("origin", git)):
        if not await git.resolve(commit):
            await fetcher.run("fetch", "--quiet", "--no-tags", "--", remote, commit, accept=(0, 1, 128))
    if not await git.resolve(commit):
        raise ToolUnusable(
            f"The submodule {source.name} lacks the commit {commit[:10]}.",
            f"Fetch it in {source}, as `git submodule update` does.",
        )


async def keep_commits(git: Git, source: Path, branch: str) -> bool:
    """Gives the person's submodule what was committed in the worktree's. False if that has nowhere to go."""
    if not await git.host.exists(source / ".git"):
        return not await git.run("rev-list", "--max-count=1", "HEAD", "--not", "--remotes", "--tags")
    if not await (theirs := git.at(source).having(_LOCALLY)).resolve(await git.head() or ""):
        kept = f"+HEAD:refs/heads/{await theirs.free_branch_name(branch)}"
        await theirs.run("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", str(git.folder), kept)
    return True
