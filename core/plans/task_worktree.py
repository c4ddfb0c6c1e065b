"""A task's worktree: prepared, committed, checked, and merged into the plan's branch."""

import asyncio
import contextlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from core.errors import CrewError
from core.hosts.git import Git
from core.plans import merging, misplaced_work
from core.plans.board import Task, TaskStatus
from core.plans.branch import PlanBranch
from core.plans.merging import BuildError
from core.plans.misplaced_work import WorkMisplaced
from core.plans.records import PlanRecords
from core.projects.submodules import checkouts
from core.projects.worktrees import Worktree, WorktreeGone, Worktrees

_POLL_SECONDS = 0.5
_ALLOW_RULES = ".claude/settings.local.json"


class SetupFailed(CrewError):
    pass


@dataclass(frozen=True)
class Landing:
    old_tip: str
    new_tip: str
    changes_nothing: bool


class GeneratedFiles:
    """The files in a task's worktree that are not its work: what `--setup`, `--check` and "always allow" left there.

    Kept file by file, since the task may add its own to a folder that setup made.
    """

    def __init__(self, saved: str, save: Callable[[str], None]) -> None:
        fields = json.loads(saved) or {}
        self._files = set(fields.get("files", ()))
        self._before: list[str] | None = fields.get("before")
        self._save_json = save

    def __contains__(self, name: object) -> bool:
        return str(name).removesuffix("/") in self._files or str(name).endswith(_ALLOW_RULES)

    def start_afresh(self) -> None:
        """Until a worker has been in the worktree, nothing in it is work."""
        self._files, self._before = set(), []
        self._save()

    async def watch(self, git: Git) -> None:
        """Before a command. It is stored, so that what the command leaves is known even after a crash."""
        self._before = await _untracked(git)
        self._save()

    async def collect(self, git: Git) -> None:
        if self._before is not None:
            self._files |= set(await _untracked(git)).difference(self._before)
            self._before = None
            self._save()

    def _save(self) -> None:
        self._save_json(json.dumps({"files": list(self._files), "before": self._before}))


class TaskWorktree:
    """Every step can be run again after a crash."""

    def __init__(
        self, records: PlanRecords, worktrees: Worktrees, branch: PlanBranch, task: Task, is_wanted: Callable[[], bool]
    ) -> None:
        self._records = records
        self._worktrees = worktrees
        self._project = branch.project
        self._plan_branch = branch
        self._task = task
        self._is_wanted = is_wanted
        self._record = record = records.worktree(branch.plan.id, task.key)
        # No worker is let in before it is set up, so until then there is no work to lose.
        self._may_hold_work = record.is_set_up
        self._generated = GeneratedFiles(record.generated, partial(records.note_generated, record))
        self._name = f"plan{branch.plan.id}-task{record.id}"
        self._branch = f"{branch.plan.branch}-task{record.id}"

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

    async def remove(self) -> None:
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
        self._records.forget_worktree(self._record)

    async def _set_up(self) -> Worktree:
        if self._may_hold_work:
            await self._worktrees.set_aside(self._project, self._name)
        self._records.note_set_up(self._record, is_set_up=False)
        self._generated.start_afresh()
        tip = self._plan_branch.ref
        worktree = await self._worktrees.open(self._project, self._name, base=tip, branch=self._branch)
        await self._generated.collect(self._plan_branch.git.at(worktree.root))
        if self._project.setup and (failure := await self._run(self._project.setup, worktree)) is not None:
            raise SetupFailed(f"The project's setup command failed.\n{failure}")
        self._records.note_set_up(self._record, is_set_up=True)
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
        await self._generated.collect(git)
        return worktree, git

    async def _run(self, command: str, worktree: Worktree) -> str | None:
        """Its output if it failed. It is ended if its task is cancelled or stopped meanwhile."""
        git = self._plan_branch.git.at(worktree.root)
        await self._generated.watch(git)
        running = asyncio.create_task(self._worktrees.run_command(command, worktree.folder))
        try:
            while not running.done():
                if not self._is_wanted():
                    raise CrewError("The task has ended.")
                await asyncio.wait([running], timeout=_POLL_SECONDS)
        finally:
            running.cancel()
            await asyncio.wait([running])
        done = running.result()
        await self._generated.collect(git)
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
        subject = f"{self._task.label}: {self._task.title}"
        await merging.commit_work(git, worktree, base, subject[:100], self._generated)
        return tip

    async def _commit_unfinished(self, worktree: Worktree, git: Git) -> None:
        await misplaced_work.return_to_branch(git, worktree.branch or "", self._plan_branch.ref)
        subject = f"Unfinished: {self._task.label}: {self._task.title}"
        await merging.commit_work(git, worktree, "HEAD", subject[:100], self._generated)


async def _untracked(git: Git) -> list[str]:
    return [
        prefix + name.removesuffix("/")
        async for prefix, checkout in checkouts(git)
        for name in await checkout.names("ls-files", "--others", "--exclude-standard")
    ]
