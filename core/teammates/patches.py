"""Snapshots of a checkout, and the patches made against them."""

from pathlib import Path

from core.errors import ToolUnusable
from core.hosts import Host
from core.hosts.git import PLAIN_DIFF, Git
from core.hosts.programs import Ending
from core.projects.worktrees import Worktrees
from core.teammates.file_access import NOT_PRIVATE
from core.teammates.teammate import Patch

_APPLY = ("apply", "--whitespace=nowarn")


async def working_tree(host: Host, folder: Path) -> str:
    """A tree object of the files as they are now."""
    async with Git(host, folder).with_scratch_index() as git:
        await git.add("--all", "--ignore-errors", "--", ".", *NOT_PRIVATE, accept=(0, 1))
        return (await git.run("write-tree")).strip()


async def snapshot(host: Host, worktrees: Worktrees, folder: Path) -> str:
    """A commit on no branch that holds uncommitted work too, so that a patch against it fits the checkout."""
    git = await worktrees.committer(folder)
    if (head := await git.head()) is None:
        raise ToolUnusable("The project has no commits yet.", "A teammate that writes needs one to start from.")
    return (
        await git.run("commit-tree", "-p", head, "-m", "Uncommitted work", await working_tree(host, folder))
    ).strip()


async def staged_patch(git: Git, base: str) -> Patch | None:
    """Only what the tools wrote is staged, so nothing that setup or the check left behind gets in."""
    staged = (*PLAIN_DIFF, "--cached", "--no-renames", "--no-relative", base)
    names = (await git.run(*staged, "--name-only", "-z")).encode(errors="replace").decode()
    if not (files := tuple(filter(None, names.split("\0")))):
        return None
    return Patch((await git.run(*staged, "--binary", "--unified=3")).encode(errors="surrogateescape"), files)


async def apply(git: Git, patch: Patch) -> None:
    """To the files alone, all or nothing."""
    await git.run(*_APPLY, stdin=patch.content, ending=Ending.FINISHED)


async def is_applied(git: Git, patch: Patch) -> bool:
    try:
        await git.run(*_APPLY, "--reverse", "--check", stdin=patch.content)
    except ToolUnusable:
        return False
    return True


async def merge(git: Git, patch: Patch) -> bool:
    """Into a team's own worktree. False, with nothing changed, if it conflicts with what is there."""
    before = (await git.run("write-tree")).strip()
    try:
        await git.run(*_APPLY, "--3way", stdin=patch.content)
    except ToolUnusable:
        await git.run("read-tree", "--reset", "-u", before)
        return False
    return True
