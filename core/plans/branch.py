"""The branch that a plan's work is merged into. The ticks in its plan file say whose work it holds."""

import asyncio
import re
import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from core.errors import CrewError, ToolUnusable
from core.hosts import Host
from core.hosts.git import Git
from core.machines import Machines
from core.plans.files.off_loop import off_loop
from core.plans.files.plan_file import ToolState
from core.plans.files.reading import tick, ticked_keys
from core.plans.records import Plan, PlanRecords
from core.projects import Project, Projects
from core.projects.locating import project_now
from core.projects.worktrees import Worktrees


class MergedWorkGone(CrewError):
    def __init__(self, labels: dict[str, str]) -> None:
        named = ", ".join(list(labels.values())[:10]) + (f" and {len(labels) - 10} more" if len(labels) > 10 else "")
        super().__init__(
            "Its branch was deleted or reset.",
            f"The work of {named} is no longer on it. Resume the plan to have that done again, or cancel it.",
        )
        self.keys = tuple(labels)


def topic_of(file: str) -> str:
    """What a plan file's path says that it is about, which may be nothing."""
    path = PurePath(file)
    named = path.parent.name if path.stem.casefold() in ("tasks", "plan") else path.stem
    slug = re.sub(r"[^a-z0-9]+", "-", re.sub(r"^\d{4}-\d\d-\d\d", "", named.casefold())).strip("-")[:40]
    return "" if slug == "tasks" else slug.removeprefix("plan-")


def new_branch_name(file: str) -> str:
    return f"crewcall/{topic_of(file) or 'plan'}-{secrets.token_hex(2)}"


@dataclass(frozen=True)
class PlanBranch:
    """Its commits are made with no checkout, so each appears whole or not at all."""

    git: Git
    project: Project
    plan: Plan
    file: str
    """From the top of the repository."""

    @classmethod
    async def of(cls, worktrees: Worktrees, project: Project, plan: Plan) -> "PlanBranch":
        await project.check_folder(worktrees.host)
        git = await worktrees.committer(project.path)
        top, inside = (await git.line("rev-parse", "--show-toplevel", "--show-prefix")).split("\n")
        return cls(git.at(Path(top)), project, plan, inside + plan.file)

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.plan.branch}"

    async def plan_file_in(self, commit: str) -> str:
        """Its blob's id, which is empty if the commit or the file is missing."""
        return await self.git.line("rev-parse", "--verify", "--quiet", f"{commit}:{self.file}", accept=(0, 1))

    async def make(self, content: bytes) -> None:
        """From the person's HEAD, with the plan file as they have it, committed or not."""
        old = await self.git.resolve(self.ref)
        if (parent := old or await self.git.head()) is None:
            raise ToolUnusable("The project has no commits yet.", "A plan's branch needs one to start from.")
        await self.move(old or "", await self._commit_file(parent, content, f"Add the plan {self.plan.file}"))

    async def ticked(self, state: ToolState | None = None) -> set[str]:
        if not await self.plan_file_in(self.ref):
            return set()
        return await off_loop(ticked_keys, await self._content(self.ref), self.plan.file, state or self._state)

    async def with_tick(self, parent: str, key: str, label: str) -> str:
        ticked = await off_loop(tick, await self._content(parent), self.plan.file, key, self._state)
        return await self._commit_file(parent, ticked, f"Mark {label} as done in the plan")

    async def move(self, old: str, new: str) -> None:
        if f"branch {self.ref}" in (await self.git.run("worktree", "list", "--porcelain")).splitlines():
            raise ToolUnusable(
                "The plan's branch is checked out, so I won't move it.", f"Switch away from {self.plan.branch}."
            )
        await self.git.run("update-ref", self.ref, new, old)

    @property
    def _state(self) -> ToolState:
        return ToolState(self.plan.tag, reads_headings=self.plan.reads_headings)

    async def _content(self, commit: str) -> bytes:
        return (await self.git.run("cat-file", "--filters", f"{commit}:{self.file}")).encode(errors="surrogateescape")

    async def _commit_file(self, parent: str, content: bytes, subject: str) -> str:
        blob = await self.git.line("hash-object", "-w", f"--path={self.file}", "--stdin", stdin=content)
        async with self.git.with_scratch_index(empty=True) as git:
            await git.run("read-tree", parent)
            await git.run("update-index", "--add", "--cacheinfo", "100644", blob, self.file)
            tree = await git.line("write-tree")
        if tree == await self.git.line("rev-parse", f"{parent}^{{tree}}"):
            return parent
        return await self.git.line("commit-tree", "-p", parent, "-m", subject, tree)


@dataclass
class PlanBranches:
    """Finds each plan's branch, wherever its project is now."""

    records: PlanRecords
    projects: Projects
    machines: Machines
    _checking: defaultdict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))
    """By host."""
    _last_landed: dict[int, str] = field(default_factory=dict)
    """Each plan's file as it was last ticked. While the branch still has that, it need not be read."""
    _searched: dict[int, list[Project]] = field(default_factory=dict)

    async def of(self, plan_id: int) -> PlanBranch:
        project = await self._follow_project(self.records.plan(plan_id))
        return await PlanBranch.of(self.machines.of(project).worktrees, project, self.records.plan(plan_id))

    async def checked(self, plan_id: int) -> PlanBranch:
        """It is made if it is not there, and must still hold all that has been merged into it."""
        async with self._checking[self.projects.get(self.records.plan(plan_id).project_id).host]:
            merged = {task.key: task.label for task in self.records.board(plan_id).tasks.values() if task.merged}
            branch = await self.of(plan_id)
            if (name := await branch.git.free_branch_name(branch.plan.branch)) != branch.plan.branch:
                self.records.note(branch.plan, branch=name)
                branch = await self.of(plan_id)
            worktrees = self.machines.of(branch.project).worktrees
            await worktrees.clear_stale_locks([await branch.git.own_path(f"{branch.ref}.lock")])
            if not (blob := await branch.plan_file_in(branch.ref)):
                await branch.make(self.records.content(branch.plan))
                # An earlier crewcall made the branch in a worktree, and may have been cut off.
                await worktrees.remove(branch.project, f"plan{plan_id}")
            if merged and blob != self._last_landed.get(plan_id):
                ticked = await branch.ticked()
                if lost := {key: label for key, label in merged.items() if key not in ticked}:
                    raise MergedWorkGone(lost)
        return branch

    async def land(self, branch: PlanBranch, old_tip: str, new_tip: str) -> None:
        await branch.move(old_tip, new_tip)
        self._last_landed[branch.plan.id] = await branch.plan_file_in(new_tip)

    async def follow_moved_projects(self, host: Host) -> None:
        """A plan whose folder has gone is looked for once for each change in the list of projects."""
        for plan in self.records.open_plans():
            if (project := self.projects.get(plan.project_id)).host == host.name and not await host.is_folder(
                project.path
            ):
                await self.projects.refresh(host)
                if self._searched.get(plan.id) != (listed := self.projects.on(host.name)):
                    await self._follow_project(plan)
                    self._searched[plan.id] = listed

    async def _follow_project(self, plan: Plan) -> Project:
        host = self.machines.of_project(plan.project_id).host
        project = await project_now(host, self.projects, plan.project_id, f"refs/heads/{plan.branch}")
        if project.id != plan.project_id:
            self.records.note(plan, project_id=project.id)
        return project
