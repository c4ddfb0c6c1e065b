"""A plan file read, and ready to be run if the person agrees."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from core.errors import CrewError
from core.files import resolve_inside
from core.hosts import blocking
from core.plans.apart import apart
from core.plans.board import Task, TaskStatus, TaskType, arrange
from core.plans.branch import PlanBranch, has_branch
from core.plans.files import MAX_BYTES, PlanFile, ToolState, read_plan, read_tool_state, require_size
from core.plans.parts import PlanParts
from core.plans.records import Plan
from core.projects import Project

_GATHERING_ROLES = ("researcher", "planner", "reviewer")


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


@dataclass(frozen=True)
class Source:
    """The file and its tool's state, as they are now."""

    content: bytes
    state: ToolState
    last_run: Plan | None

    @property
    def fingerprint(self) -> str:
        beside = "" if self.state == ToolState() else repr((self.state.tag, sorted(self.state.done)))
        return hashlib.sha256(self.content + beside.encode()).hexdigest()[:16]

    def meets(self, terms: Terms) -> bool:
        return (self.fingerprint, self.last_run and self.last_run.id) == (terms.fingerprint, terms.last_run)


@dataclass(frozen=True)
class Proposal:
    project: Project
    file: str
    source: Source
    reading: PlanFile
    tasks: dict[str, Task]
    capacity: int
    workers: int
    """The most tasks at one depth, within the capacity."""
    continues: Plan | None
    """An earlier run of this very file, whose branch has its ticks."""
    terms: Terms

    @property
    def to_do(self) -> list[Task]:
        return [task for task in self.tasks.values() if task.status is not TaskStatus.COMPLETED]


def as_git_has_it(project: Project, file: str) -> str:
    """git does not follow a link to a folder."""
    return str((resolve_inside(project.path, str(Path(file).parent)) or Path()) / Path(file).name)


def read_source(parts: PlanParts, project: Project, file: str) -> Source:
    project.require_folder()
    require_size(blocking.size(project.path / file))
    if (content := blocking.read_bytes(project.path / file, MAX_BYTES)) is None:
        raise PlanRefused("The plan file is gone, or cannot be read.", file)
    state = read_tool_state(project.path / file, lambda path: blocking.read_text(path, MAX_BYTES))
    return Source(content, state, parts.records.last_with(project.id, file, content, state.tag))


async def read_proposal(parts: PlanParts, project: Project, file: str) -> Proposal:
    source = read_source(parts, project, file)
    reading = await apart(read_plan, source.content, file, source.state)
    last = source.last_run
    continues = last if last and await has_branch(parts.host, project, last.branch) else None
    ticked: Collection[str] = ()
    if continues:
        branch = await PlanBranch.of(parts.worktrees, project, continues)
        ticked = await branch.ticked(ToolState(source.state.tag))
    results = parts.records.results(continues) if continues and continues.reads_headings else {}
    tasks, widest = await asyncio.to_thread(_arranged, reading, parts.options.role, ticked, results)
    capacity = min(reading.capacity or parts.options.capacity, parts.options.pool)
    if not any(task.role for task in tasks.values()):
        capacity = min(capacity, parts.agents.room + len(parts.agents.roster.live()))
    terms = Terms(project.id, file, source.fingerprint, last.id if last else None, continues.id if continues else None)
    return Proposal(project, file, source, reading, tasks, capacity, min(capacity, widest), continues, terms)


def _arranged(
    reading: PlanFile, role: str | None, ticked: Collection[str], results: dict[str, str]
) -> tuple[dict[str, Task], int]:
    """With the most open tasks at one depth."""
    tasks = arrange(
        Task(
            *(task.key, task.id, task.title, task.details, task.depends_on, task.priority),
            role=task.role or role,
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
