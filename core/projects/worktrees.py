"""Git worktrees of crewcall's own, so that work can go on without touching the person's checkout."""

import asyncio
import hashlib
import os
import re
import secrets
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import CrewError, ToolUnusable
from core.hosts import Finished, Host
from core.hosts.git import GIT_SECONDS, Git
from core.hosts.model_credentials import without_model_credentials
from core.hosts.programs import Ending, Keep
from core.projects import Project, submodules

COMMAND_SECONDS = 30 * 60
KEPT_OUTPUT = 8000
LOCK_PATIENCE_SECONDS = 3
# Stands in where the person has not told git who they are.
_IDENTITY = {"user.name": "crewcall", "user.email": "crewcall@localhost"}
# git's own reasons for locking a worktree: while it checks one out itself, and when we ask it to until ours is filled.
_HALF_MADE = ("initializing", "added with --lock")


class WorktreeGone(CrewError):
    pass


@dataclass(frozen=True)
class Worktree:
    root: Path
    folder: Path
    """The project's place in it: a project can be a folder inside its repository."""
    source: Path
    """The top of the person's checkout."""
    branch: str | None = None
    """The one that was asked for, under the name that it could be given."""


class Worktrees:
    def __init__(self, host: Host, home: Path) -> None:
        self.host = host
        self._home = home
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def open(self, project: Project, name: str, *, base: str = "HEAD", branch: str | None = None) -> Worktree:
        """Makes it at `base`, or returns it as it is if it is there and whole. An existing `branch` keeps its commits.

        For one that has been worked in, use `reopen`: this cannot tell that the work has gone.
        """
        worktree, lock = await self._locate(project, name, branch)
        if lock in _HALF_MADE:
            await self.remove(project, name)
            worktree, _ = await self._locate(project, name, branch)
        elif lock is not None and await self._is_intact(project, worktree.root):
            await self._clear_locks(worktree)
            return worktree
        elif lock is not None or await self.host.exists(worktree.root):
            await self.set_aside(project, name)
        await self._make(project, worktree, base)
        return worktree

    async def reopen(self, project: Project, name: str, *, base: str, branch: str | None = None) -> Worktree:
        """One that has been worked in, and in which nobody is at work now."""
        worktree, lock = await self._locate(project, name, branch)
        if lock is None or not await self._is_intact(project, worktree.root):
            raise WorktreeGone("Its worktree was deleted or damaged, with the work that was in it.")
        await self._clear_locks(worktree)
        if lock in _HALF_MADE:
            await self._complete(worktree, base)
        return worktree

    async def set_aside(self, project: Project, name: str) -> None:
        """For one that is damaged. Whatever files are left in it are kept beside its place."""
        root = (await self._locate(project, name, None))[0].root
        await self._shell('test ! -e "$1" || mv "$1" "$2"', root, f"{root}.damaged-{secrets.token_hex(2)}")
        await self.remove(project, name)

    async def remove(self, project: Project, name: str) -> None:
        """Discards whatever is uncommitted in it. Its branch stays. It is moved first, so half of it is never left."""
        git, name = Git(self.host, project.path), _plain(name)
        known = await self._registered(project, name) if await self.host.is_folder(project.path) else {}
        homes = await self._homes()
        found = [path for home in homes for path in await self.host.files_in(home, f"{project.id}-*/{name}*")]
        for root in {*known, *(path.with_name(name) for path in found if path.name in (name, f"{name}.removed"))}:
            removed = f"{root}.removed"
            await self._delete(removed)
            await self._shell('test ! -e "$1" || mv "$1" "$2"', root, removed)
            if root in known:
                async with self._locks[project.id]:
                    await git.run("worktree", "remove", "--force", "--force", str(root))
            await self._delete(removed)

    async def committer(self, folder: Path) -> Git:
        """git that can commit here, and that has the time for a large checkout."""
        git = Git(self.host, folder, seconds=COMMAND_SECONDS)
        configured = await git.run("config", "--get-regexp", r"^user\.(name|email)$", ".", accept=(0, 1))
        return git.having({name: value for name, value in _IDENTITY.items() if f"{name} " not in configured})

    async def run_command(self, command: str, folder: Path, seconds: float = COMMAND_SECONDS) -> Finished:
        """A project's own `--setup` or `--check`. `output` is the end of all that it printed; a time-out fails."""
        return await self._run_without_credentials(["/bin/sh", "-c", command], folder, seconds)

    async def other_checkouts(self, project: Project) -> list[Path]:
        """The person's own, and any worktree that crewcall did not make."""
        homes = await self._homes()
        return [root for root in await self._all_registered(project) if root.parent.parent not in homes]

    async def clear_stale_locks(self, locks: list[Path]) -> None:
        """Left by a git that was killed. One that is at work lets go of its lock in a moment."""
        for _ in range(10 * LOCK_PATIENCE_SECONDS):
            if not (locks := [lock for lock in locks if await self.host.exists(lock)]):
                return
            await asyncio.sleep(0.1)
        await self._shell('rm -f "$@"', *locks)

    async def _homes(self) -> list[Path]:
        """Where worktrees may be. New ones go to the last, whose path has no space to break a Makefile's $(CURDIR)."""
        home, user_folder = await self.host.real_path(self._home), await self.host.real_path(self.host.user_folder)
        own = f"worktrees-{hashlib.sha256(os.fsencode(home)).hexdigest()[:8]}"
        shared = Path(f"/var/tmp/crewcall-{self.host.user_id}-{own}")
        homes = [home / "worktrees", user_folder / ".crewcall" / own, shared]
        usable = next(number for number, place in enumerate(homes) if not re.search(r"\s", str(place)))
        return [await self.host.real_path(place) for place in homes[: usable + 1]]

    async def _locate(self, project: Project, name: str, branch: str | None) -> tuple[Worktree, str | None]:
        """With the reason for its lock, which may be empty. None if git does not know it."""
        await project.check_folder(self.host)
        git, name = Git(self.host, project.path), _plain(name)
        source, inside = (await git.line("rev-parse", "--show-toplevel", "--show-prefix")).split("\n")
        new = (await self._homes())[-1] / f"{project.id}-{_plain(project.name)}" / name
        root, lock = next(iter((await self._registered(project, name)).items()), (new, None))
        return Worktree(root, root / inside, Path(source), branch and await git.free_branch_name(branch)), lock

    async def _registered(self, project: Project, name: str) -> dict[Path, str]:
        """Asked of git, since the project may have had another name, and worktrees another home, when it was made."""
        known, homes = await self._all_registered(project), await self._homes()
        return {root: lock for root, lock in known.items() if root.name == name and root.parent.parent in homes}

    async def _all_registered(self, project: Project) -> dict[Path, str]:
        async with self._locks[project.id]:
            listing = await Git(self.host, project.path).run("worktree", "list", "--porcelain")
        entries = (dict(line.partition(" ")[::2] for line in entry.split("\n")) for entry in listing.split("\n\n"))
        return {Path(entry["worktree"]): entry.get("locked", "") for entry in entries if "worktree" in entry}

    async def _is_intact(self, project: Project, root: Path) -> bool:
        pointer = (await self.host.read_text(root / ".git") or "").removeprefix("gitdir:").strip()
        if pointer and not await self.host.is_folder(root / pointer):
            # The project has moved. `git worktree repair` would also take any folder at a worktree's path for whole.
            moved = await Git(self.host, project.path).own_path(f"worktrees/{Path(pointer).name}")
            await self.host.write(root / ".git", f"gitdir: {moved}\n", 0o644)
            pointer = str(moved)
        return bool(pointer and await self.host.exists(root / pointer / "HEAD") and await Git(self.host, root).head())

    async def _make(self, project: Project, worktree: Worktree, base: str) -> None:
        """It stays locked until it is whole."""
        git, root = Git(self.host, project.path, seconds=COMMAND_SECONDS), str(worktree.root)
        if await git.head() is None:
            raise ToolUnusable(f"{project.name} has no commits yet.", "A worktree needs one to start from.")
        await self._shell('mkdir -p "${1%/*}" && { mkdir -m 700 "$1"; test -O "$1"; }', (await self._homes())[-1])
        how: tuple[str, ...] = ("--detach", root, base)
        if branch := worktree.branch:
            await self.clear_stale_locks([await git.own_path(f"refs/heads/{branch}.lock")])
            # Not by `worktree add -b`, which cannot be tried again once it has made the branch.
            if not await git.resolve(f"refs/heads/{branch}"):
                await git.run("branch", "--no-track", branch, base)
            how = (root, branch)
        async with self._locks[project.id]:
            await git.run("worktree", "add", "--quiet", "--lock", "--no-checkout", *how)
        inside = git.at(worktree.root)
        await inside.run("read-tree", "--reset", "-u", "HEAD")
        await submodules.fill(inside, worktree.source)
        # People prepare their checkouts with this hook. As after `git checkout`, its failing undoes nothing.
        hook = await replace(git, settings={}).own_path("hooks/post-checkout")
        if await self.host.exists(hook):
            head = await inside.head() or ""
            await self._run_without_credentials([str(hook), "0" * len(head), head, "1"], worktree.root, GIT_SECONDS)
        await git.run("worktree", "unlock", root)

    async def _complete(self, worktree: Worktree, base: str) -> None:
        """An earlier crewcall could put a half-made one to work. It gets what it lacks, and keeps all that it has."""
        git = Git(self.host, worktree.root, seconds=COMMAND_SECONDS)
        async with git.with_scratch_index(empty=True) as scratch:
            await scratch.run("read-tree", await git.line("merge-base", "HEAD", base))
            await scratch.run("checkout-index", "--all", "--quiet", accept=(0, 1))
        await git.run("read-tree", "HEAD")
        await git.run("worktree", "unlock", str(worktree.root))

    async def _clear_locks(self, worktree: Worktree) -> None:
        git = Git(self.host, worktree.root)
        locks = [await git.own_path(f"refs/heads/{worktree.branch}.lock")] if worktree.branch else []
        async for _, checkout in submodules.checkouts(git):
            own = Path(await checkout.line("rev-parse", "--absolute-git-dir"))
            locks += [
                lock for pattern in ("*.lock", "refs/**/*.lock") for lock in await self.host.files_in(own, pattern)
            ]
        await self.clear_stale_locks(locks)

    async def _delete(self, folder: str) -> None:
        # Some package caches are made read-only.
        await self._shell('rm -rf "$1" 2>/dev/null || { chmod -R u+rwx "$1"; rm -rf "$1"; }', folder)

    async def _shell(self, script: str, *arguments: Path | str) -> None:
        words = ["/bin/sh", "-c", script, "sh", *map(str, arguments)]
        if (done := await self.host.run(words, seconds=COMMAND_SECONDS, ending=Ending.TERMINATED)).status:
            raise ToolUnusable("A worktree's folder cannot be changed.", done.errors.strip()[-1000:])

    async def _run_without_credentials(self, words: list[str], folder: Path, seconds: float) -> Finished:
        """These run code that a model wrote, and what they print goes to a model."""
        await self.host.reach()
        environment = self.host.environment
        withheld = dict.fromkeys(environment.keys() - without_model_credentials(environment).keys())
        joined, keep = ["/bin/sh", "-c", 'exec "$@" 2>&1', "sh", *words], Keep("end", KEPT_OUTPUT)
        try:
            done = await self.host.run(
                joined, folder, variables=withheld, seconds=seconds, keep=keep, ending=Ending.TERMINATED
            )
        except ToolUnusable as error:
            return Finished(1, str(error), "")
        return replace(done, output=done.output.encode(errors="replace").decode())


def _plain(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]+", "-", name).strip("-")[:60] or "project"
