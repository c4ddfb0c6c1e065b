"""Applies each event to its plan, and starts what the decision says. A task's status changes here and nowhere else."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from core import events
from core.plans.board import Board, PlanStatus, TaskStatus
from core.plans.history import History
from core.plans.records import Phase, Records, Run
from core.plans.scheduling import decide, is_stuck, ready_tasks
from core.plans.transitions import Happening, Trigger, apply, start
from core.store import EventLog, Store

MOST_TOLD_SINGLY = 100
_WAITING = (TaskStatus.CREATED, TaskStatus.PENDING, TaskStatus.PAUSED)
_ENDS_OF_A_RUN = (Trigger.WORKFLOW_COMPLETED, Trigger.WORKFLOW_FAILED, Trigger.WORKFLOW_BLOCKED, Trigger.BUILD_ERROR)


class Engine:
    def __init__(
        self,
        store: Store,
        events: EventLog,
        records: Records,
        pool: int,
        room_for_agents: Callable[[], int],
        dismiss: Callable[[Run], None],
    ) -> None:
        self._store = store
        self._events = events
        self._records = records
        self._pool = pool
        self._room_for_agents = room_for_agents
        self._dismiss = dismiss
        self.history = History(store)

    def handle(self, plan_id: int, happening: Happening, origin: str | None = None, reasoning: str = "") -> bool:
        """Whether the event changed its plan. `origin` is whoever caused it, if that was a person."""
        with self._store.transaction():
            before = self._records.board(plan_id)
            after = apply(before, happening)
            if after is not before:
                self._records.save(before, after)
                self._close_runs(after)
                if happening.trigger in _ENDS_OF_A_RUN and (key := happening.key):
                    success, label = happening.trigger is Trigger.WORKFLOW_COMPLETED, before.tasks[key].label
                    self.history.record_outcome(plan_id, key, success, f"{label}: {happening.trigger}.")
            started = self._dispatch()
            for other_id in started.keys() - {plan_id}:
                board = self._records.board(other_id)
                freed = Happening(Trigger.AGENT_AVAILABLE)
                self.history.add(board, board, freed, started[other_id], _reasoning(board, started[other_id]))
            if after is not before or plan_id in started or reasoning:
                now, mine = self._records.board(plan_id), started.get(plan_id, [])
                self.history.add(before, now, happening, mine, f"{reasoning} {_reasoning(now, mine)}".strip())
                self._broadcast(before, now, happening, origin)
            for board_id, keys in started.items():
                for key in keys:
                    self._tell(board_id, events.TaskDispatched(task=key))
            return after is not before

    def note_outcome(self, plan_id: int, key: str, **fields: Any) -> None:
        """What is known of a task's work before it has landed."""
        board = self._records.board(plan_id)
        self._records.save(board, board.with_tasks(replace(board.tasks[key], **fields)))

    def mark_evaluated(self, plan_id: int) -> None:
        board = self._records.board(plan_id)
        failed = (replace(task, evaluated=True) for task in board.having(TaskStatus.FAILED))
        self._records.save(board, board.with_tasks(*failed))

    def _close_runs(self, board: Board) -> None:
        for run in self._records.open_runs(board.id):
            task = board.tasks[run.key]
            if task.keeps_agent and not board.is_over:
                self._records.note_run(run, phase=Phase.WAITING)
            elif task.status is not TaskStatus.IN_PROGRESS:
                self._records.note_run(run, phase=Phase.OVER)
                self._dismiss(run)

    def _dispatch(self) -> dict[int, list[str]]:
        boards = {plan.id: self._records.board(plan.id) for plan in self._records.open_plans()}
        runs = {(run.plan_id, run.key): run for run in self._records.open_runs()}
        promised = sum(
            run.phase is Phase.PREPARING and run.agent_id is None and boards[run.plan_id].tasks[run.key].role is None
            for run in runs.values()
        )
        started: dict[int, list[str]] = {}
        for plan_id, key in decide(list(boards.values()), self._pool, self._room_for_agents() - promised):
            before = boards[plan_id]
            boards[plan_id] = replace(start(before, key), served=max(board.served for board in boards.values()) + 1)
            self._records.save(before, boards[plan_id])
            if kept := runs.get((plan_id, key)):
                self._records.note_run(kept, phase=Phase.PREPARING)
            else:
                self._records.add_run(plan_id, key)
            started.setdefault(plan_id, []).append(key)
        return started

    def _broadcast(self, before: Board, after: Board, happening: Happening, origin: str | None) -> None:
        plan_id = after.id
        if happening.trigger is Trigger.EXECUTION_STARTED:
            self._tell(plan_id, events.PlanStarted())
        moves = [
            (task, old.status)
            for task in after.tasks.values()
            if (old := before.tasks.get(task.key)) and old.status is not task.status
        ]
        if len(moves) > MOST_TOLD_SINGLY:
            # A start or a failure can move thousands from one way of waiting to another. `plan.changed` covers them.
            calm = (*_WAITING, TaskStatus.COMPLETED)
            moves = [(task, was) for task, was in moves if task.status not in _WAITING or was not in calm]
        for task, was in moves:
            self._tell(plan_id, events.TaskChanged(task=task.key, status=task.status, was=was))
            if task.status is TaskStatus.COMPLETED and not (task.skipped or task.fixes):
                self._tell(plan_id, events.TaskMerged(task=task.key))
            if task.status is TaskStatus.FAILED and task.fixes is None:
                self._tell(plan_id, events.TaskGivenUp(origin=origin, task=task.key))
        if after.status is not before.status:
            self._tell(plan_id, events.PlanStatusChanged(origin=origin, status=after.status, why=happening.text))
        if after.status is PlanStatus.COMPLETED and before.status is not PlanStatus.COMPLETED:
            self._tell(plan_id, events.PlanCompleted())
        if is_stuck(after) and any(not task.evaluated for task in after.having(TaskStatus.FAILED) if not task.fixes):
            plan = self._records.plan(plan_id)
            self._records.note(plan, evaluation=plan.evaluation or "stuck")
        self._tell(plan_id, events.PlanChanged())

    def _tell(self, plan_id: int, event: events.PlanEvent) -> None:
        self._events.record(replace(event, plan_id=plan_id, origin=event.origin or self._records.plan(plan_id).origin))


def _reasoning(board: Board, started: list[str]) -> str:
    if started:
        return f"Started {', '.join(board.tasks[key].label for key in started)}: ready, and first by priority."
    if board.status is not PlanStatus.RUNNING:
        return f"The plan is {board.status}."
    if ready_tasks(board):
        return "Tasks are ready, but no place is free."
    return "Waiting for running tasks." if board.having(TaskStatus.IN_PROGRESS) else "Waiting for the person."
