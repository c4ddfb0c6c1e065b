"""One plan's tasks and how each stands. Immutable, and free of I/O."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from graphlib import TopologicalSorter


class TaskStatus(StrEnum):
    CREATED = "created"
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    COMPLETED = "completed"
    FAILED = "failed"
    PAUSED = "paused"
    BLOCKED = "blocked"


class TaskType(StrEnum):
    IMPLEMENTATION = "implementation"
    ERROR_FIX = "error_fix"
    CONTEXT_GATHERING = "context_gathering"


class Hold(StrEnum):
    """What a paused task waits for."""

    DEPENDENCY = "dependency"
    FIX = "fix"
    PLAN = "plan"


class PlanStatus(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    COMPLETED = "completed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Task:
    key: str
    label: str = ""
    """Its id as the file writes it, which may repeat."""
    title: str = ""
    details: str = ""
    depends_on: tuple[str, ...] = ()
    priority: int = 0
    role: str | None = None
    """Set when a GLM teammate is to do it."""
    kind: str | None = None
    """Of its agent. None leaves that to the project and the settings."""
    type: TaskType = TaskType.IMPLEMENTATION
    status: TaskStatus = TaskStatus.CREATED
    hold: Hold | None = None
    height: int = 1
    """The length of the longest chain of tasks that starts with it."""
    attempts: int = 0
    error: str = ""
    question: str = ""
    account: str = ""
    """What its worker wrote before the error or the question."""
    note: str = ""
    """An answer or advice, for its next prompt."""
    result: str = ""
    fixes: str | None = None
    keeps_agent: bool = False
    """Its agent waits, with the conversation, for the task to go on."""
    skipped: bool = False
    evaluated: bool = False
    merged: bool = False
    """Its work and its tick were put on the plan's branch."""
    changed_nothing: bool = False


@dataclass(frozen=True)
class Board:
    id: int
    status: PlanStatus
    capacity: int
    tasks: Mapping[str, Task]
    """Each comes after all that it depends on."""
    served: int = 0
    """Higher for a plan that was given a worker more recently."""

    @property
    def is_over(self) -> bool:
        return self.status in (PlanStatus.COMPLETED, PlanStatus.CANCELLED)

    def having(self, status: TaskStatus) -> list[Task]:
        return [task for task in self.tasks.values() if task.status is status]

    def own_tasks(self) -> list[Task]:
        """Those of the plan file, without the fixes that were added."""
        return [task for task in self.tasks.values() if task.fixes is None]

    def with_tasks(self, *changed: Task) -> "Board":
        return replace(self, tasks={**self.tasks, **{task.key: task for task in changed}})


def arrange(tasks: Iterable[Task]) -> dict[str, Task]:
    """In dependency order, with heights."""
    by_key = {task.key: task for task in tasks}
    order = list(TopologicalSorter({key: task.depends_on for key, task in by_key.items()}).static_order())
    heights: defaultdict[str, int] = defaultdict(lambda: 1)
    for key in reversed(order):
        for earlier in by_key[key].depends_on:
            heights[earlier] = max(heights[earlier], heights[key] + 1)
    return {key: replace(by_key[key], height=heights[key]) for key in order}
