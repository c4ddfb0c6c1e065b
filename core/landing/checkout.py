"""Commits and moves branches in a checkout that holds the person's own uncommitted work, and leaves that work alone.

Each function takes git at the top of the checkout, and can be run again after being cut off.
"""

import asyncio
import secrets
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path, PurePath

from core.errors import CrewError, ToolUnusable
from core.hosts.git import NO_HOOKS, Git
from core.hosts.programs import Ending
from core.projects.submodules import GITLINK
from core.text import printable
from core.work.restoring import restore
from core.work.snapshots import Changes, path_list, raw_changes, tree_changes

LOCK_PATIENCE_SECONDS = 10
MOST_NAMED = 20
Change = tuple[str | None, str | None]
"""A file's blob before and after. None where it is absent."""


class InTheWay(CrewError):
    def __init__(self, folder: Path, paths: Collection[str]) -> None:
        super().__init__(
            "Uncommitted work in your checkout is in the way, so I left it as it is.",
            f"In {folder}:\n{listing(paths)}\n\nCommit it or move it aside, and ask again.",
        )


def listing(paths: Collection[str]) -> str:
    named = sorted(paths)[:MOST_NAMED] + [f"…and {len(paths) - MOST_NAMED} more"] * (len(paths) > MOST_NAMED)
    return "\n".join(map(printable, named))


async def changes_between(git: Git, old: str, new: str) -> dict[str, Change]:
    return _blobs(await tree_changes(git, old, new))


async def checkout_of(git: Git, branch: str) -> Git | None:
    """Wherever the branch is checked out."""
    entries = (entry.split("\n") for entry in (await git.run("worktree", "list", "--porcelain")).split("\n\n"))
    found = (lines[0].removeprefix("worktree ") for lines in entries if f"branch refs/heads/{branch}" in lines)
    if (folder := next(map(Path, found), None)) and not await git.host.is_folder(folder):
        cure = f"It was {folder}. If it is gone for good, run `git worktree prune`, and ask again."
        raise CrewError(f"{branch} is checked out in a folder that is gone.", cure)
    return git.at(folder) if folder else None


async def require_way_clear(git: Git, old: str, new: str, replaceable: Mapping[str, str]) -> list[str]:
    """For going from `old` to `new`. Returns the uncommitted files that lose nothing by it, and raises for any other.

    Those are the ones that are as `new` has them already, and those that hold the blob that `replaceable` names.
    """
    changes, host = await changes_between(git, old, new), git.host
    status = await git.names("status", "--porcelain", "--no-renames", "--untracked-files=no", "--ignore-submodules")
    touched, blocked = (
        {entry[3:] for entry in status} & changes.keys(),
        await staged_apart(git, changes, *replaceable.values()),
    )
    # git moves no branch while any file has a conflict, as after a stash that did not apply.
    blocked |= {entry[3:] for entry in status if "U" in entry[:2] or entry[:2] in ("AA", "DD")} - changes.keys()
    # git counts on overwriting what is ignored, so the folder itself is asked about each new file.
    added = [path for path, (before, _) in changes.items() if before is None]
    for path, found in (await host.statuses(git.folder, added)).items():
        if not found.is_folder:
            touched.add(path)
        else:
            blocked.update(await git.names("ls-files", "--others", "--", f":(literal){path}"))
    folders = {str(parent) for path in added for parent in PurePath(path).parents[:-1]} - changes.keys()
    blocked |= {path for path, found in (await host.statuses(git.folder, folders)).items() if not found.is_folder}
    now = await _on_disk(git, old, touched - blocked)
    blocked |= {path for path in now if now[path] not in (changes[path][1], replaceable.get(path, ""))}
    if blocked:
        raise InTheWay(git.folder, blocked)
    return sorted(touched)


async def staged_apart(git: Git, changes: Mapping[str, Change], *also_known: str) -> set[str]:
    """The files whose staged content is on neither side of the changes, and so may be nowhere else."""
    known = {None, *also_known, *(blob for change in changes.values() for blob in change)}
    staged = await _staged(git, await git.head() or await git.empty_tree())
    return {path for path, (_, blob) in staged.items() if path in changes and blob not in known}


async def advance(git: Git, branch: str, old: str, new: str, replaceable: Mapping[str, str]) -> None:
    """Only ever forward, and with the files of the checkout that has the branch, if one does."""
    if (there := await checkout_of(git, branch)) is None:
        await require_not_rebasing(git, branch)
        # Unlike update-ref, this refuses a branch that someone has begun to use since.
        options = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules")
        await git.having({"protocol.file.allow": "always"}).run("fetch", *options, ".", f"{new}:refs/heads/{branch}")
        return
    await _until_unlocked(there)
    await require_nothing_under_way(there)
    if await there.head() == new:
        return
    harmless, plain = await require_way_clear(there, old, new, replaceable), there.having(NO_HOOKS)
    unstaged = set(harmless) - (await _staged(there, old)).keys()
    # git goes past an uncommitted file only if it is staged just as the new commit has it.
    await stage_as_in(plain, new, harmless)
    await _for_paths(plain, set(harmless) & replaceable.keys(), "restore", f"--source={new}")
    try:
        gently = ("--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore")
        await there.run("merge", *gently, new, ending=Ending.FINISHED)
    except ToolUnusable as error:
        if await there.head() != new:
            await stage_as_in(plain, "HEAD", unstaged)
            raise ToolUnusable(f"git would not move {branch} in your checkout.", error.cure) from None


async def require_nothing_under_way(git: Git) -> None:
    own = Path(await git.line("rev-parse", "--absolute-git-dir"))
    marks = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert", "rebase-apply": "patch"}
    for mark, what in marks.items():
        if await git.host.exists(own / mark):
            raise CrewError(f"A {what} is under way in your checkout.", f"Finish or abort it in {git.folder} first.")


async def require_not_rebasing(git: Git, branch: str) -> None:
    """Meanwhile its checkout is on no branch."""
    shared = git.folder / await git.line("rev-parse", "--git-common-dir")
    for pattern in ("rebase-*/head-name", "worktrees/*/rebase-*/head-name"):
        for file in await git.host.files_in(shared, pattern):
            if (await git.host.read_text(file) or "").strip() == f"refs/heads/{branch}":
                raise CrewError(f"A rebase of {branch} is under way in your checkout.", "Finish or abort it first.")


async def commit_tree(git: Git, branch: str, tree: str, message: str, also_parent: str | None = None) -> None:
    """By `git commit` in this folder, where the hooks have their tools, but with an index and a HEAD of its own."""
    shared = git.folder / await git.line("rev-parse", "--git-common-dir")
    async with git.with_scratch_index() as scratch:
        await scratch.having(NO_HOOKS).run("read-tree", "--reset", tree)
        # Inside the repository, so that settings which are included by `gitdir:` still apply.
        own = shared / f"crewcall-{secrets.token_hex(4)}"
        try:
            if await git.branch() != branch:
                files = {"HEAD": f"ref: refs/heads/{branch}", "commondir": "..", "MERGE_HEAD": also_parent}
                for name in filter(files.get, files):
                    await git.host.write(own / name, f"{files[name]}\n")
                places = {"GIT_DIR": str(own), "GIT_WORK_TREE": str(git.folder)}
                scratch = replace(scratch, variables={**scratch.variables, **places})
            # A hook may have put the person's changes aside, so it is not stopped half way.
            await scratch.run("commit", "--quiet", "--file=-", stdin=message.encode(), ending=Ending.FINISHED)
        finally:
            await git.host.remove(own)


async def stage_as_in(git: Git, commit: str, paths: Collection[str]) -> None:
    """The files themselves are not touched."""
    await _for_paths(git, paths, "reset", "--quiet", commit)


async def put_back(git: Git, old: str, tree: str) -> list[str]:
    """Undoes the changes from `old` to `tree` in each file that is still as `tree` has it. Returns those not back."""
    changes = _blobs(entries := await tree_changes(git, old, tree))
    now = await _on_disk(git, old, changes.keys() - await staged_apart(git, changes))
    paths = [path for path in now if now[path] in (changes[path][1], None) and entries[path][0][:6] != GITLINK]
    await stage_as_in(git, old, paths)
    due = [path for path in paths if now[path] or entries[path][0]]
    await restore(git, {path: (entries[path][1] if now[path] else "", entries[path][0]) for path in due})
    return [path for path, blob in (await _on_disk(git, old, changes)).items() if blob != changes[path][0]]


async def _on_disk(git: Git, old: str, paths: Collection[str]) -> dict[str, str | None]:
    """The blob that each would be if it were staged. Nothing is written to the repository."""
    if not paths:
        return {}
    files = [path for path, status in (await git.host.statuses(git.folder, paths)).items() if not status.is_folder]
    async with git.having(NO_HOOKS).with_scratch_index(empty=True) as scratch:
        await scratch.run("read-tree", old)
        await scratch.run("update-index", "--add", "--replace", "--info-only", "-z", "--stdin", stdin=path_list(files))
        entries = (entry.split("\t", 1) for entry in await scratch.names("ls-files", "--stage"))
    blobs = {path: about.split()[1] for about, path in entries}
    return dict.fromkeys(paths) | {path: blobs.get(path, "?") for path in files}


async def _staged(git: Git, commit: str) -> dict[str, Change]:
    raw = await git.names("diff-index", "--cached", "--no-renames", "--ita-invisible-in-index", commit, "--")
    return _blobs(raw_changes(raw))


def _blobs(changes: Changes) -> dict[str, Change]:
    return {
        path: (old.partition(" ")[2] or None, new.partition(" ")[2] or None) for path, (old, new) in changes.items()
    }


async def _for_paths(git: Git, paths: Collection[str], *command: str) -> None:
    if paths:
        await _until_unlocked(git)
        names = path_list([f":(literal){path}" for path in paths])
        await git.run(*command, "--pathspec-from-file=-", "--pathspec-file-nul", stdin=names, ending=Ending.FINISHED)


async def _until_unlocked(git: Git) -> None:
    """The person's editor may be running git, or one of ours may have outlived the service. Its lock stays."""
    lock = await git.own_path("index.lock")
    for _ in range(10 * LOCK_PATIENCE_SECONDS):
        if not await git.host.exists(lock):
            return
        await asyncio.sleep(0.1)
    raise ToolUnusable("Another git is at work in your checkout.", f"If none is, delete {lock}, and ask again.")
