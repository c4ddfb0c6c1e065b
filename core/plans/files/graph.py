"""What every format's tasks go through: keys, limits and the check for cycles."""

import graphlib
import heapq
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from core.plans.files.plan_file import MAX_LINKS, MAX_TASKS, PlanUnreadable, Warnings


class TaskLine(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def line(self) -> int: ...


def unique_keys(names: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    keys: dict[str, None] = {}
    for name in names:
        key = name
        while key in keys:
            seen[name] += 1
            key = f"{name}~{seen[name] + 1}"
        keys[key] = None
    return list(keys)


def warn_of_repeated_ids(tasks: Sequence[TaskLine], warnings: Warnings) -> None:
    first: dict[str, TaskLine] = {}
    for task in tasks:
        if (earlier := first.setdefault(task.id.casefold(), task)) is not task:
            warnings.add(task.line, f"repeats the id {task.id} of line {earlier.line}. Both are kept.")


def check_task_count(tasks: Sequence[TaskLine]) -> None:
    if len(tasks) > MAX_TASKS:
        raise too_many_tasks(tasks[MAX_TASKS].line)


def too_many_tasks(line: int) -> PlanUnreadable:
    return PlanUnreadable(f"The plan goes over the limit of {MAX_TASKS:,} tasks at line {line}.", "Split it up.")


def check_link_count(links: int, line: int) -> None:
    if links > MAX_LINKS:
        raise PlanUnreadable(
            f"The plan goes over the limit of {MAX_LINKS:,} dependencies at line {line}.",
            "Split it up, or make its groups of parallel tasks smaller.",
        )


def unknown_dependency(task: TaskLine, name: str, line: int) -> PlanUnreadable:
    return PlanUnreadable(
        f"Line {line}: task {task.id} depends on {name}, which is not in the plan.",
        "Correct the id, or remove that dependency.",
    )


def dependency_order(tasks: Sequence[TaskLine], waits_for: Sequence[Sequence[int]]) -> list[int]:
    """The tasks' positions, in the order given except that each comes after those it waits for."""
    sorter = graphlib.TopologicalSorter(dict(enumerate(waits_for)))
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        raise _cycle([tasks[position] for position in reversed(error.args[1])]) from None
    order: list[int] = []
    ready: list[int] = []
    while sorter.is_active():
        for position in sorter.get_ready():
            heapq.heappush(ready, position)
        order.append(heapq.heappop(ready))
        sorter.done(order[-1])
    return order


def _cycle(ring: list[TaskLine]) -> PlanUnreadable:
    first, others = ring[0], ring[1:-1]
    steps = [f"{task.id} on line {task.line}" for task in others[:5]]
    if len(others) > 5:
        steps.append(f"a chain of {len(others) - 5} more")
    chain = ", which waits for ".join([*steps, first.id]) if others else "itself"
    return PlanUnreadable(
        f"Line {first.line} is in a dependency cycle: task {first.id} waits for {chain}.",
        "Remove a dependency to break the cycle.",
    )
