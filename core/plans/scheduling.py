"""Which tasks to start now. A pure function of the plans, linear in their size."""

import heapq
from collections import deque
from collections.abc import Mapping, Sequence

from core.plans.board import Board, PlanStatus, Task, TaskStatus


def decide(
    boards: Sequence[Board], pool: int, room: Mapping[str, int], hosts: Mapping[int, str]
) -> list[tuple[int, str]]:
    """Plan ids and task keys. `pool` bounds the tasks of all plans together, and `room` a host's new agents.

    Each free place goes to the plan with the fewest tasks running, and then to the one served longest ago.
    """
    running = {board.id: len(board.having(TaskStatus.IN_PROGRESS)) for board in boards}
    free, left = pool - sum(running.values()), dict(room)
    waiting = [board for board in boards if board.status is PlanStatus.RUNNING and running[board.id] < board.capacity]
    queues = {board.id: _best_ready(board, free) for board in waiting} if free > 0 else {}
    served = {board.id: board.served for board in boards}
    chosen: list[tuple[int, str]] = []
    while len(chosen) < free and (waiting := [board for board in waiting if queues[board.id]]):
        board = min(waiting, key=lambda board: (running[board.id], served[board.id], board.id))
        task = queues[board.id].popleft()
        if needs_new_agent(task) and left[hosts[board.id]] <= 0:
            continue
        left[hosts[board.id]] -= needs_new_agent(task)
        chosen.append((board.id, task.key))
        running[board.id] += 1
        served[board.id] = max(served.values()) + 1
        if running[board.id] >= board.capacity:
            queues[board.id].clear()
    return chosen


def ready_tasks(board: Board) -> list[Task]:
    tasks = board.tasks
    return [
        task
        for task in board.having(TaskStatus.PENDING)
        if all(tasks[key].status is TaskStatus.COMPLETED for key in task.depends_on)
    ]


def is_stuck(board: Board) -> bool:
    """The rules have no move: nothing runs, nothing can, and no question is waiting for its answer."""
    is_moving = board.having(TaskStatus.IN_PROGRESS) or board.having(TaskStatus.BLOCKED) or ready_tasks(board)
    return board.status is PlanStatus.RUNNING and not is_moving


def needs_new_agent(task: Task) -> bool:
    return task.role is None and not task.keeps_agent


def _best_ready(board: Board, most: int) -> deque[Task]:
    """By priority, and then the head of the longest chain, which is what keeps a plan short."""

    def rank(task: Task) -> tuple[int, int]:
        return -task.priority, -task.height

    ready = ready_tasks(board)
    # The best of each kind, since there may be no room for a new agent.
    best = (
        heapq.nsmallest(most, (task for task in ready if needs_new_agent(task) == kind), rank) for kind in (False, True)
    )
    return deque(heapq.merge(*best, key=rank))
