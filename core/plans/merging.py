"""Commits what is in a task's worktree, and merges into it. Both go into submodules, and both survive being cut off."""

import re
from collections.abc import Container

from core.errors import CrewError
from core.hosts.git import Git
from core.projects import submodules
from core.projects.worktrees import Worktree

# While this ref exists the work is all committed, and the files may be half way to another commit.
_UNDER_WAY = "refs/worktree/crewcall-merge"
_ADDED = re.compile(r":0+ (\d+) \S+ \S+ A\0([^\0]+)\0")


class BuildError(CrewError):
    """The work cannot be merged as it is. The message is for whoever will fix it."""


async def commit_work(git: Git, worktree: Worktree, base: str, subject: str, generated: Container[str]) -> None:
    """All but the `generated` files."""
    async for prefix, checkout in submodules.checkouts(git):
        await _stage(checkout, prefix, "HEAD" if prefix else base, generated)
        is_changed = await checkout.line("write-tree") != await checkout.line("rev-parse", "HEAD^{tree}")
        if is_changed or await is_merging(checkout):
            await checkout.run("commit", "--quiet", "--allow-empty", "--message", subject)
        if prefix and not await submodules.keep_commits(checkout, worktree.source / prefix, worktree.branch or ""):
            raise BuildError(
                f"The changes inside the submodule {prefix} cannot be kept, since the project's own checkout has not "
                "filled it. Push them to its remote, or undo them."
            )


async def require_no_markers(git: Git, branch: str) -> None:
    """Those of crewcall's own merges count even where the worker has staged or committed them."""
    ours = f"^>{{7,}} ([0-9a-f]{{40}}|refs/heads/{branch})"
    marked = []
    async for prefix, checkout in submodules.checkouts(git):
        base = await checkout.line("merge-base", "HEAD", "HEAD" if prefix else f"refs/heads/{branch}")
        names = await checkout.names("diff", "--name-only", "--no-textconv", f"-G{ours}", "--diff-filter=d", base, "--")
        for pattern, files in ((ours, names), ("^(<{7,}|>{7,}) ", await _unmerged(checkout))):
            if paths := [f":(literal){name}" for name in files]:
                found = await checkout.run("grep", "-zlIE", "-e", pattern, "--", *paths, accept=(0, 1))
                marked += [prefix + name for name in found.split("\0") if name]
    if marked:
        raise conflict_in(list(dict.fromkeys(marked)))


async def merge(git: Git, worktree: Worktree, commit: str, *, leave_conflicts: bool) -> list[str]:
    """Call it with all work committed. Returns the files that conflict."""
    await git.run("update-ref", _UNDER_WAY, commit)
    conflicts = await _merge(git, worktree, "", commit)
    if conflicts and not leave_conflicts:
        await undo_half_merge(git, worktree)
    else:
        await submodules.fill(git, worktree.source)
        await git.run("update-ref", "-d", _UNDER_WAY)
    return conflicts


async def undo_half_merge(git: Git, worktree: Worktree) -> None:
    if theirs := await git.resolve(_UNDER_WAY):
        # By way of their commit, which takes with it the files that the merge had already added.
        await git.run("read-tree", "--reset", "-u", theirs)
        await git.run("reset", "--quiet", "--hard")
        await submodules.fill(git, worktree.source)
        await git.run("update-ref", "-d", _UNDER_WAY)


async def is_merging(git: Git) -> bool:
    return bool(await git.resolve("MERGE_HEAD"))


def conflict_in(files: list[str]) -> BuildError:
    return BuildError(
        f"Merge conflict with other tasks' work in: {_listed(files)}. "
        "Resolve the conflict markers, keeping what both meant."
    )


async def _stage(git: Git, prefix: str, base: str, generated: Container[str]) -> None:
    inner = await submodules.submodules_of(git)
    if unseen := [
        prefix + one.path for one in inner if not await one.is_filled() and await git.host.files_in(one.git.folder, "*")
    ]:
        raise BuildError(
            f"git cannot see the files in {_listed(unseen)}, a submodule that is not filled. Put them elsewhere."
        )
    new = [
        name for name in await git.names("ls-files", "--others", "--exclude-standard") if prefix + name not in generated
    ]
    _require_no_repositories([prefix + name for name in new if name.endswith("/")])
    await git.add("--update")
    await _update_index(git, "--add", [*new, *[one.path for one in inner if await one.is_filled()]])
    # The worker may have staged or committed by itself.
    listing = ("diff", "--cached", "--raw", "-z", "--no-renames", "--ignore-submodules=none", "--diff-filter=A", base)
    added = {name: mode for mode, name in _ADDED.findall(await git.run(*listing, "--"))}
    await _update_index(git, "--force-remove", [name for name in added if prefix + name in generated])
    links = {name for name, mode in added.items() if mode == submodules.GITLINK} - {one.path for one in inner}
    _require_no_repositories([prefix + name for name in links if prefix + name not in generated])


def _require_no_repositories(folders: list[str]) -> None:
    if folders:
        raise BuildError(
            f"{_listed(folders)} has a git repository of its own, so its files would not be merged. Remove its .git "
            "and stage its files, or add it as a submodule."
        )


async def _update_index(git: Git, option: str, names: list[str]) -> None:
    if names:
        await git.run("update-index", option, "-z", "--stdin", stdin="\0".join(names).encode(errors="surrogateescape"))


async def _merge(git: Git, worktree: Worktree, prefix: str, commit: str) -> list[str]:
    options = ("--no-edit", "--ff", "--commit", "--no-squash", "--strategy=recursive")
    done = await git.call("merge", *options, commit, accept=(0, 1, 2))
    if not await is_merging(git):
        if done.status:
            said = done.errors.strip()[-1000:]
            raise BuildError(f"The plan's branch could not be merged into this work. git says:\n{said}")
        return []
    conflicts = {name: [prefix + name] for name in await _unmerged(git)}
    for one in await submodules.submodules_of(git):
        if await one.is_filled() and {2, 3} <= one.commits.keys():
            await submodules.fetch(one.git, worktree.source / prefix / one.path, one.commits[3])
            conflicts[one.path] = await _merge(one.git, worktree, f"{prefix}{one.path}/", one.commits[3])
            if not conflicts[one.path]:
                await submodules.keep_commits(one.git, worktree.source / prefix / one.path, worktree.branch or "")
                await _update_index(git, "--add", [one.path])
    if not any(conflicts.values()):
        await git.run("commit", "--quiet", "--allow-empty", "--message", f"Merge {commit[:10]}")
    return [name for names in conflicts.values() for name in names]


async def _unmerged(git: Git) -> list[str]:
    return list(dict.fromkeys(entry.partition("\t")[2] for entry in await git.names("ls-files", "--unmerged")))


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - 50} more" if len(names) > 50 else ""
    return ", ".join(names[:50]).encode(errors="replace").decode() + more
