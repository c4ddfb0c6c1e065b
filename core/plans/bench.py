"""A task's worktree: prepared, committed, checked, and merged into the plan's branch."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from core.errors import CrewError
from core.hosts.git import Git
from core.plans import merging, misplaced_work
from core.plans.board import Task, TaskStatus
from core.plans.branch import PlanBranch
from core.plans.leftovers import Leftovers
from core.plans.merging import BuildError
from core.plans.misplaced_work import WorkMisplaced
from core.projects import Project
from core.projects.worktrees import Worktree, WorktreeGone, Worktrees
from core.store import Store

_LOOK_SECONDS = 0.5


class SetupFailed(CrewError):
    pass


@dataclass(frozen=True)
class Landing:
    old_tip: str
    new_tip: str
    changes_nothing: bool


class Bench:
    """Every step can be run again after a crash."""

    def __init__(
        self,
        store: Store,
        worktrees: Worktrees,
        project: Project,
        plan_branch: PlanBranch,
        task: Task,
        is_wanted: Callable[[], bool],
    ) -> None:
        self._store = store
        self._worktrees = worktrees
        self._project = project
        self._plan_branch = plan_branch
        self._task = task
        self._is_wanted = is_wanted
        plan = plan_branch.plan
        store.execute("INSERT OR IGNORE INTO plan_benches (plan_id, key) VALUES (?, ?)", plan.id, task.key)
        row = store.all("SELECT id, is_set_up FROM plan_benches WHERE plan_id = ? AND key = ?", plan.id, task.key)[0]
        self._id: int = row["id"]
        # No worker is let in before it is set up, so until then there is no work to lose.
        self._may_hold_work = bool(row["is_set_up"])
        self._leftovers = Leftovers(store, self._id)
        self._name = f"plan{plan.id}-task{self._id}"
        self._branch = f"{plan.branch}-task{self._id}"

    async def prepare(self, *, for_fix: bool) -> Path:
        try:
            worktree, git = await self._reopen()
        except WorktreeGone:
            if for_fix:
                raise
            return (await self._set_up()).folder
        if for_fix and not await merging.is_merging(git):
            # What stops these is what the fix is for. Conflicts are left in the files.
            with contextlib.suppress(BuildError, WorkMisplaced):
                await merging.merge(git, worktree, await self._commit(worktree, git), leave_conflicts=True)
        return worktree.folder

    async def make_ready(self, transcript: Path | None) -> Landing:
        """Commits the work, brings in the plan's branch, checks, and ticks the box."""
        worktree, git = await self._reopen()
        old_tip = await self._commit(worktree, git)
        if conflicts := await merging.merge(git, worktree, old_tip, leave_conflicts=False):
            raise merging.conflict_in(conflicts)
        merged = await git.head() or ""
        listing = ("diff", "--name-only", "--no-renames", "--ignore-submodules=none")
        changed = await git.names(*listing, old_tip, merged, "--")
        await misplaced_work.require_none_left_behind(git, worktree.branch or "", [*changed, self._plan_branch.file])
        if not changed:
            others = await self._worktrees.other_checkouts(self._project)
            await misplaced_work.require_none_elsewhere(git, worktree, others, transcript)
        if self._project.check and (failure := await self._run(self._project.check, worktree)) is not None:
            raise BuildError(f"The project's check failed: {self._project.check}\n{failure}".strip())
        new_tip = await self._plan_branch.with_tick(merged, self._task.key, self._task.label)
        await self._plan_branch.git.run("update-ref", f"refs/heads/{worktree.branch}", new_tip)
        return Landing(old_tip, new_tip, not changed)

    async def has_landed(self) -> bool:
        git = self._plan_branch.git
        own = await git.resolve(f"refs/heads/{await git.free_branch_name(self._branch)}")
        tip = await git.resolve(self._plan_branch.ref)
        return bool(own and tip and await git.is_ancestor(own, tip))

    async def clear_away(self) -> None:
        """Work that was not merged is committed first, and stays on the task's own branch."""
        if self._may_hold_work and (self._task.skipped or self._task.status is not TaskStatus.COMPLETED):
            try:
                await self._commit_unfinished(*await self._reopen())
            except WorktreeGone:
                await self._worktrees.set_aside(self._project, self._name)
        await self._worktrees.remove(self._project, self._name)
        if await self.has_landed():
            git = self._plan_branch.git
            await git.run("branch", "-D", await git.free_branch_name(self._branch))
        self._store.execute("DELETE FROM plan_benches WHERE id = ?", self._id)

    async def _set_up(self) -> Worktree:
        if self._may_hold_work:
            await self._worktrees.set_aside(self._project, self._name)
        self._store.update("plan_benches", self._id, is_set_up=False)
        self._leftovers.start_afresh()
        tip = self._plan_branch.ref
        worktree = await self._worktrees.open(self._project, self._name, base=tip, branch=self._branch)
        await self._leftovers.collect(self._plan_branch.git.at(worktree.root))
        if self._project.setup and (failure := await self._run(self._project.setup, worktree)) is not None:
            raise SetupFailed(f"The project's setup command failed.\n{failure}")
        self._store.update("plan_benches", self._id, is_set_up=True)
        return worktree

    async def _reopen(self) -> tuple[Worktree, Git]:
        if not self._may_hold_work:
            raise WorktreeGone("Its worktree was never made.")
        tip = self._plan_branch.ref
        worktree = await self._worktrees.reopen(self._project, self._name, base=tip, branch=self._branch)
        git = self._plan_branch.git.at(worktree.root)
        await merging.undo_half_merge(git, worktree)
        if await misplaced_work.is_emptied(git):
            raise WorktreeGone("Its worktree was emptied, with the work that was in it.")
        await self._leftovers.collect(git)
        return worktree, git

    async def _run(self, command: str, worktree: Worktree) -> str | None:
        """Its output if it failed. It is ended if its task is cancelled or stopped meanwhile."""
        git = self._plan_branch.git.at(worktree.root)
        await self._leftovers.watch(git)
        running = asyncio.create_task(self._worktrees.run_command(command, worktree.folder))
        try:
            while not running.done():
                if not self._is_wanted():
                    raise CrewError("The task has ended.")
                await asyncio.wait([running], timeout=_LOOK_SECONDS)
        finally:
            running.cancel()
            await asyncio.wait([running])
        await self._leftovers.collect(git)
        done = running.result()
        return done.output if done.status else None

    async def _commit(self, worktree: Worktree, git: Git) -> str:
        """Returns the tip of the plan's branch, which is what to merge next."""
        await misplaced_work.return_to_branch(git, worktree.branch or "", self._plan_branch.ref)
        await merging.require_no_markers(git, self._plan_branch.plan.branch)
        tip = await git.line("rev-parse", self._plan_branch.ref)
        # Only crewcall ticks boxes. A worker's own ticks would conflict with its neighbours'.
        await git.run(
            "checkout", "--quiet", "--ignore-skip-worktree-bits", tip, "--", f":(literal){self._plan_branch.file}"
        )
        base = "MERGE_HEAD" if await merging.is_merging(git) else await git.line("merge-base", "HEAD", tip)
        await merging.commit_work(git, worktree, base, f"{self._task.label}: {self._task.title}", self._leftovers)
        return tip

    async def _commit_unfinished(self, worktree: Worktree, git: Git) -> None:
        await misplaced_work.return_to_branch(git, worktree.branch or "", self._plan_branch.ref)
        subject = f"Unfinished: {self._task.label}: {self._task.title}"
        await merging.commit_work(git, worktree, "HEAD", subject, self._leftovers)
