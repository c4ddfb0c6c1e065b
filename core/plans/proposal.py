"""A plan file read, and ready to be run if the person agrees."""

import asyncio
import hashlib
import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from core.agents import Agents
from core.errors import CrewError
from core.hosts.git import Git
from core.machines import Machines
from core.plans.board import PlanStatus, Task, TaskStatus, TaskType, arrange
from core.plans.branch import PlanBranch, PlanBranches
from core.plans.files.off_loop import off_loop
from core.plans.files.on_host import read_tool_state
from core.plans.files.plan_file import MAX_BYTES, PlanFile, ToolState, require_size
from core.plans.files.reading import read_plan
from core.plans.options import PlanOptions
from core.plans.records import Plan, PlanRecords
from core.projects import Project, Projects
from core.teammates.teammates import Teammates

_GATHERING_ROLES = ("researcher", "planner", "reviewer")
_CHANGED = ("The plan has changed since I asked, so I did not start it.", "Say it again.")


class PlanRefused(CrewError):
    pass


@dataclass(frozen=True)
class Terms:
    """What the person agrees to. It no longer holds if the file is edited, or is run meanwhile."""

    project_id: int
    file: str
    fingerprint: str
    last_run: int | None
    continues: int | None
    kind: str | None = None


@dataclass(frozen=True)
class Proposal:
    project: Project
    file: str
    content: bytes
    state: ToolState
    reading: PlanFile
    tasks: dict[str, Task]
    capacity: int
    workers: int
    """The most tasks at one depth, within the capacity."""
    last_run: Plan | None
    """The latest run of this very file."""
    continues: Plan | None
    """That run, if its branch is still there."""
    kind: str | None = None
    """The one that the person asked for, ahead of the file's own."""

    @property
    def to_do(self) -> list[Task]:
        return [task for task in self.tasks.values() if task.status is not TaskStatus.COMPLETED]

    @property
    def terms(self) -> Terms:
        last, continues = (plan.id if plan else None for plan in (self.last_run, self.continues))
        return Terms(self.project.id, self.file, _fingerprint(self.content, self.state), last, continues, self.kind)


@dataclass
class Proposals:
    machines: Machines
    projects: Projects
    records: PlanRecords
    branches: PlanBranches
    agents: Agents
    teammates: Teammates
    options: PlanOptions
    _latest: Proposal | None = None
    """A large plan takes seconds to read, and a yes should not wait for that again."""
    _latest_at: float = 0

    async def propose(self, project: Project, file: str, kind: str | None = None) -> Proposal:
        machine = self.machines.of(project)
        await self.branches.follow_moved_projects(machine.host)
        # git does not follow a link to a folder.
        file = str(
            (await machine.host.resolve_inside(project.path, str(Path(file).parent)) or Path()) / Path(file).name
        )
        self._require_not_open(project, file)
        project.require_folder()
        if await (git := Git(machine.host, project.path)).head() is None:
            raise PlanRefused(f"{project.name} has no commits yet.", "A plan's branch needs one to start from.")
        content, state = await self._read(project, file)
        reading = await off_loop(read_plan, content, file, state)
        last = self.records.last_with(project.id, file, content, state.tag)
        continues = last if last and await git.resolve(f"refs/heads/{last.branch}") else None
        ticked: Collection[str] = ()
        if continues:
            branch = await PlanBranch.of(machine.worktrees, project, continues)
            ticked = await branch.ticked(ToolState(state.tag))
        results = self.records.results(continues) if continues and continues.reads_headings else {}
        tasks, widest = await asyncio.to_thread(
            _arranged, reading, self.options.role, kind or reading.kind, ticked, results
        )
        capacity = min(reading.capacity or self.options.capacity, self.options.pool)
        if not any(task.role for task in tasks.values()):
            capacity = min(capacity, machine.limit)
        workers = min(capacity, widest)
        proposal = Proposal(project, file, content, state, reading, tasks, capacity, workers, last, continues, kind)
        for name in {task.kind for task in proposal.to_do if task.kind}:
            await machine.kinds[name].check()
        for role in {task.role for task in proposal.to_do if task.role}:
            await self.teammates.check_role(project, role)
        self._latest, self._latest_at = proposal, time.monotonic()
        return proposal

    async def agreed(self, terms: Terms) -> Proposal:
        """The proposal that a yes was given to, if the file is still as it was."""
        project = self.projects.get(terms.project_id)
        self._require_not_open(project, terms.file)
        project.require_folder()
        if _fingerprint(*await self._read(project, terms.file)) != terms.fingerprint:
            raise PlanRefused(*_CHANGED)
        latest = self._latest
        proposal = latest if latest and latest.terms == terms else await self.propose(project, terms.file, terms.kind)
        if replace(proposal.terms, file=terms.file) != terms:
            raise PlanRefused(*_CHANGED)
        return proposal

    def forget_latest(self, older_than: float = 0) -> None:
        if time.monotonic() - self._latest_at >= older_than:
            self._latest = None

    def require_not_run_since(self, proposal: Proposal) -> None:
        self._require_not_open(proposal.project, proposal.file)
        last = self.records.last_with(proposal.project.id, proposal.file, proposal.content, proposal.state.tag)
        if (last and last.id) != (proposal.last_run and proposal.last_run.id):
            raise PlanRefused(*_CHANGED)

    def _require_not_open(self, project: Project, file: str) -> None:
        for plan in self.records.open_plans():
            if (plan.project_id, plan.file) == (project.id, file):
                cure = "Say “resume the plan”." if plan.status is PlanStatus.PAUSED else ""
                raise PlanRefused(f"That plan is already {plan.status}.", cure)

    async def _read(self, project: Project, file: str) -> tuple[bytes, ToolState]:
        host = self.machines.of(project).host
        require_size(await host.size(project.path / file))
        if (content := await host.read_bytes(project.path / file, MAX_BYTES)) is None:
            raise PlanRefused("The plan file is gone, or cannot be read.", file)
        return content, await read_tool_state(host, project.path / file)


def _fingerprint(content: bytes, state: ToolState) -> str:
    beside = "" if state == ToolState() else repr((state.tag, sorted(state.done)))
    return hashlib.sha256(content + beside.encode()).hexdigest()[:16]


def _arranged(
    reading: PlanFile, role: str | None, kind: str | None, ticked: Collection[str], results: dict[str, str]
) -> tuple[dict[str, Task], int]:
    """With the most open tasks at one depth."""
    tasks = arrange(
        Task(
            *(task.key, task.id, task.title, task.details, task.depends_on, task.priority),
            role=task.role or (None if task.kind or kind else role),
            kind=None if task.role else task.kind or kind,
            type=TaskType.CONTEXT_GATHERING if task.role in _GATHERING_ROLES else TaskType.IMPLEMENTATION,
            status=TaskStatus.COMPLETED if task.done or task.key in ticked else TaskStatus.CREATED,
            result=results.get(task.key, "") if task.key in ticked else "",
            merged=task.key in ticked and not task.done,
        )
        for task in reading.tasks
    )
    depths: dict[str, int] = {}
    for task in tasks.values():
        if task.status is not TaskStatus.COMPLETED:
            depths[task.key] = 1 + max((depths.get(key, 0) for key in task.depends_on), default=0)
    return tasks, max(Counter(depths.values()).values(), default=0)
