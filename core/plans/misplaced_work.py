"""Finds work that a worker has put somewhere other than on its task's branch."""

from pathlib import Path

from core.errors import CrewError
from core.hosts.git import Git
from core.projects.worktrees import Worktree


class WorkMisplaced(CrewError):
    """The message is for the next attempt."""


async def return_to_branch(git: Git, branch: str, plan_ref: str) -> None:
    """With what was committed here meanwhile. The other branch is never moved, and its own commits are never taken."""
    for state in ("rebase-merge", "rebase-apply"):
        if await git.host.exists(await git.own_path(state)):
            raise WorkMisplaced("A rebase was left unfinished in the worktree. Finish it, or abort it.")
    ref = f"refs/heads/{branch}"
    if (now := await git.line("symbolic-ref", "--quiet", "HEAD", accept=(0, 1))) == ref:
        return
    head, own = await git.head() or "", await git.resolve(ref)
    where = f"the branch {now.removeprefix('refs/heads/')}" if now else f"the commit {head[:10]}"
    go_back = WorkMisplaced(f"The worktree is on {where}. Bring this task's work, and no other, onto {branch}.")
    bases = filter(None, [own, await git.resolve(plan_ref)])
    new = (await git.run("rev-list", "HEAD", "--not", *bases, "--")).split()
    if not set(new) <= await _made_here(git):
        raise go_back
    if own is None or await git.is_ancestor(own, head):
        await git.run("update-ref", ref, head)
    elif await git.is_ancestor(head, own):
        if (await git.call("read-tree", "-m", "-u", head, own, accept=(0, 128))).status:
            raise go_back
    else:
        # With no branch checked out, the merge moves none.
        await git.run("update-ref", "--no-deref", "HEAD", head)
        if (await git.call("merge", "--no-edit", "--ff", own, accept=(0, 1, 2))).status:
            await git.run("merge", "--abort", accept=(0, 128))
            raise go_back
        await git.run("update-ref", ref, "HEAD")
    await git.run("symbolic-ref", "HEAD", ref)


async def is_emptied(git: Git) -> bool:
    """As `rm -r *` leaves it, though a file or two may have been written since. Moving everything is not that."""

    def visible(names: list[str]) -> list[str]:
        return [name for name in names if not name.startswith(".")]

    top = visible(await git.names("ls-tree", "--name-only", "HEAD"))
    if not top or await git.host.statuses(git.folder, top):
        return False
    before = visible(await git.names("ls-tree", "-r", "--name-only", "HEAD"))
    now = visible(await git.names("ls-files", "--cached", "--others", "--exclude-standard"))
    return len(before) > 1 and 2 * len(set(now).difference(before)) <= len(before)


async def require_none_left_behind(git: Git, branch: str, changed: list[str]) -> None:
    for entry in (await git.run("stash", "list", "--format=%H %gs")).splitlines():
        stash, _, subject = entry.partition(" ")
        # git 2.34 gives only the last part of the branch's name.
        if subject.partition(":")[0].endswith((f"n {branch}", f"n {branch.rpartition('/')[2]}")):
            stashed = await git.names("diff", "--name-only", "--no-renames", f"{stash}^", stash, "--")
            if untracked := await git.resolve(f"{stash}^3"):
                stashed += await git.names("ls-tree", "-r", "--name-only", untracked)
            if not set(stashed) <= set(changed):
                raise WorkMisplaced(f"Work was left in the git stash “{subject[:200]}”. Pop it, or drop it.")


async def require_none_elsewhere(git: Git, worktree: Worktree, others: list[Path], transcript: Path | None) -> None:
    """For a task that has changed nothing here, which is fine unless its worker has been busy somewhere else."""
    ref = f"refs/heads/{worktree.branch}"
    # Those that were made on the task's branch and then reset away were given up on purpose.
    given_up = (await git.run("log", "--walk-reflogs", "--format=%H", ref, "--")).split()
    made = await _made_here(git) - set(given_up)
    if made and (left := await git.run("rev-list", "--max-count=1", *made, "--not", "HEAD", "--")):
        raise WorkMisplaced(f"The task's branch has no changes. Its work is in the commit {left[:10]}: bring it over.")
    for other in others if transcript else ():
        if worktree.root.is_relative_to(other):
            continue
        # A worktree that is newer than this one may have been made by a relative path.
        is_newer = 'test -f "$2/.git" && test "$2/.git" -nt "$3/.git" && grep -qF -e "${2##*/}" "$1"'
        words = ["/bin/sh", "-c", f'grep -qF -e "$2" "$1" || {{ {is_newer}; }}', "sh", transcript, other, worktree.root]
        if not (await git.host.run(list(map(str, words)))).status:
            # Its path is left out, or the next transcript would name it too.
            place = "the project's own checkout" if other == worktree.source else f"the worktree “{other.name}”"
            raise WorkMisplaced(
                f"The task's worktree has no changes, and its worker had been in {place}. Do the work in the task's "
                "worktree, and nowhere else."
            )


async def _made_here(git: Git) -> set[str]:
    entries = (
        entry.partition(" ") for entry in await git.names("log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--")
    )
    made = ("commit", "cherry-pick", "revert", "am:", "rebase (pick", "rebase (continue", "merge")
    return {commit for commit, _, action in entries if action.startswith(made) and "Fast-forward" not in action}
