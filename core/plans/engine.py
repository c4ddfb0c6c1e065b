"""Applies each input to its plan, and starts the tasks that are next. A task's status changes here and nowhere else."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from core import events
from core.plans.board import Board, PlanStatus, TaskStatus
from core.plans.records import Phase, PlanRecords, Run
from core.plans.scheduling import decide, is_stuck, ready_tasks
from core.plans.transitions import PlanInput, Trigger, apply, start
from core.store import EventLog, Store

MOST_TOLD_SINGLY = 100
_WAITING = (TaskStatus.CREATED, TaskStatus.PENDING, TaskStatus.PAUSED)
_ENDS_OF_A_RUN = (Trigger.WORKFLOW_COMPLETED, Trigger.WORKFLOW_FAILED, Trigger.WORKFLOW_BLOCKED, Trigger.BUILD_ERROR)


@dataclass
class Engine:
    store: Store
    log: EventLog
    records: PlanRecords
    pool: int
    host_of_project: Callable[[int], str]
    room_on: Callable[[str], int | None]
    """None while that host is out of reach. Its plans then start nothing, and take no place in the pool."""
    dismiss: Callable[[Run], None]

    def handle(self, plan_id: int, given: PlanInput, origin: str | None = None, reasoning: str = "") -> bool:
        """Whether it changed its plan. `origin` is whoever caused it, if that was a person."""
        with self.store.transaction():
            before = self.records.board(plan_id)
            after = apply(before, given)
            if after is not before:
                self.records.save(before, after)
                self._close_runs(after)
                if given.trigger in _ENDS_OF_A_RUN and (key := given.key):
                    success, label = given.trigger is Trigger.WORKFLOW_COMPLETED, before.tasks[key].label
                    self.records.history.record_outcome(plan_id, key, success, f"{label}: {given.trigger}.")
            started = self._dispatch()
            for other_id in started.keys() - {plan_id}:
                board = self.records.board(other_id)
                freed = PlanInput(Trigger.AGENT_AVAILABLE)
                self.records.history.add(board, board, freed, started[other_id], _reasoning(board, started[other_id]))
            if after is not before or plan_id in started or reasoning:
                now, mine = self.records.board(plan_id), started.get(plan_id, [])
                self.records.history.add(before, now, given, mine, f"{reasoning} {_reasoning(now, mine)}".strip())
                self._record_events(before, now, given, origin)
            for board_id, keys in started.items():
                for key in keys:
                    self._record(board_id, events.TaskDispatched(task=key))
            return after is not before

    def move_run(self, run: Run, phase: Phase, **columns: object) -> None:
        """For a step that shows in the plan's progress, and leaves its task's status as it is."""
        self.records.note_run(run, phase=phase, **columns)
        self._record(run.plan_id, events.PlanChanged())

    def note_outcome(self, plan_id: int, key: str, **fields: Any) -> None:
        """What is known of a task's work before it has landed."""
        board = self.records.board(plan_id)
        self.records.save(board, board.with_tasks(replace(board.tasks[key], **fields)))

    def mark_evaluated(self, plan_id: int) -> None:
        board = self.records.board(plan_id)
        failed = (replace(task, evaluated=True) for task in board.having(TaskStatus.FAILED))
        self.records.save(board, board.with_tasks(*failed))

    def _close_runs(self, board: Board) -> None:
        for run in self.records.open_runs(board.id):
            task = board.tasks[run.key]
            if task.keeps_agent and not board.is_over:
                self.records.note_run(run, phase=Phase.WAITING)
            elif task.status is not TaskStatus.IN_PROGRESS:
                self.records.note_run(run, phase=Phase.OVER)
                self.dismiss(run)

    def _dispatch(self) -> dict[int, list[str]]:
        hosts = {plan.id: self.host_of_project(plan.project_id) for plan in self.records.open_plans()}
        room = {host: free for host in set(hosts.values()) if (free := self.room_on(host)) is not None}
        boards = {plan_id: self.records.board(plan_id) for plan_id, host in hosts.items() if host in room}
        runs = {(run.plan_id, run.key): run for run in self.records.open_runs() if run.plan_id in boards}
        for run in runs.values():
            if run.phase is Phase.PREPARING and run.agent_id is None and not boards[run.plan_id].tasks[run.key].role:
                room[hosts[run.plan_id]] -= 1
        started: dict[int, list[str]] = {}
        for plan_id, key in decide(list(boards.values()), self.pool, room, hosts):
            before = boards[plan_id]
            boards[plan_id] = replace(start(before, key), served=max(board.served for board in boards.values()) + 1)
            self.records.save(before, boards[plan_id])
            if kept := runs.get((plan_id, key)):
                self.records.note_run(kept, phase=Phase.PREPARING)
            else:
                self.records.add_run(plan_id, key)
            started.setdefault(plan_id, []).append(key)
        return started

    def _record_events(self, before: Board, after: Board, given: PlanInput, origin: str | None) -> None:
        plan_id = after.id
        if given.trigger is Trigger.EXECUTION_STARTED:
            self._record(plan_id, events.PlanStarted())
        moves = [
            (task, old.status)
            for task in after.tasks.values()
            if (old := before.tasks.get(task.key)) and old.status is not task.status
        ]
        if len(moves) > MOST_TOLD_SINGLY:
            # A start or a failure can move thousands from one way of waiting to another. `plan.changed` covers them.
            uneventful = (*_WAITING, TaskStatus.COMPLETED)
            moves = [(task, was) for task, was in moves if task.status not in _WAITING or was not in uneventful]
        for task, was in moves:
            self._record(plan_id, events.TaskChanged(task=task.key, status=task.status, was=was))
            if task.status is TaskStatus.COMPLETED and not (task.skipped or task.fixes):
                self._record(plan_id, events.TaskMerged(task=task.key))
            if task.status is TaskStatus.FAILED and task.fixes is None:
                self._record(plan_id, events.TaskGivenUp(origin=origin, task=task.key))
        if after.status is not before.status:
            why = given.text if after.status is PlanStatus.PAUSED else ""
            self.records.note(self.records.plan(plan_id), why=why, changed_at=time.time())
            self._record(plan_id, events.PlanStatusChanged(origin=origin, status=after.status, why=given.text))
        if after.status is PlanStatus.COMPLETED and before.status is not PlanStatus.COMPLETED:
            self._record(plan_id, events.PlanCompleted())
        if is_stuck(after) and any(not task.evaluated for task in after.having(TaskStatus.FAILED) if not task.fixes):
            plan = self.records.plan(plan_id)
            self.records.note(plan, evaluation=plan.evaluation or "stuck")
        self._record(plan_id, events.PlanChanged())

    def _record(self, plan_id: int, event: events.PlanEvent) -> None:
        self.log.record(replace(event, plan_id=plan_id, origin=event.origin or self.records.plan(plan_id).origin))


def _reasoning(board: Board, started: list[str]) -> str:
    if started:
        return f"Started {', '.join(board.tasks[key].label for key in started)}: ready, and first by priority."
    if board.status is not PlanStatus.RUNNING:
        return f"The plan is {board.status}."
    if ready_tasks(board):
        return "Tasks are ready, but no place is free."
    return "Waiting for running tasks." if board.having(TaskStatus.IN_PROGRESS) else "Waiting for the person."
