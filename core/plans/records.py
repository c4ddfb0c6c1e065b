"""Plans, with their tasks, runs and worktrees, as the store has them."""

import asyncio
import hashlib
import json
import secrets
import sys
import time
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from pydantic import TypeAdapter

from core.errors import CrewError
from core.plans.board import Board, PlanStatus, Task
from core.plans.history import History
from core.store import Repair, Store

ENDED_BOARDS_KEPT = 4


class UnknownPlan(CrewError):
    pass


class Phase(StrEnum):
    PREPARING = "preparing"
    WORKING = "working"
    WAITING = "waiting"
    """Its agent is kept for an answer, or for a limit to reset."""
    FINISHING = "finishing"
    LANDING = "landing"
    WAITING_TO_LAND = "stranded"
    """Its work is done, and could not be merged. It is tried again when the plan is resumed."""
    OVER = "over"


@dataclass(frozen=True)
class Plan:
    id: int
    project_id: int
    file: str
    context: str
    branch: str
    origin: str | None
    status: PlanStatus
    started_at: float
    resumes_at: float | None
    waits_for_quota: bool
    """It was paused by GLM's quota, and not by the person."""
    evaluation: str | None
    """One that is due: "stuck", or the origin that asked for it."""
    tag: str | None
    reads_headings: bool
    why: str
    """What paused it, unless the person did."""


@dataclass(frozen=True)
class Run:
    """One attempt at a task."""

    id: int
    plan_id: int
    key: str
    phase: Phase
    agent_id: int | None
    teammate_id: int | None
    reminded: bool
    report: str

    @property
    def origin(self) -> str:
        return f"plan:{self.plan_id}:{self.id}"


@dataclass(frozen=True)
class WorktreeRecord:
    """A task's worktree, until it has been removed."""

    id: int
    is_set_up: bool
    generated: str
    """JSON, which `GeneratedFiles` reads."""


_PLAN, _RUN, _TASK = TypeAdapter(Plan), TypeAdapter(Run), TypeAdapter(Task)


class PlanRecords:
    REPAIRS = (Repair("UPDATE plans SET status = 'paused' WHERE status = 'running'", after_loss_in="plan"),)

    def __init__(self, store: Store) -> None:
        self._store = store
        self.history = History(store)
        self._boards: dict[int, tuple[int, Board]] = {}
        """Decoded, each with the revision that it is of. A transaction that is undone takes its revision with it."""

    def plan(self, plan_id: int) -> Plan:
        if not (found := self._plans("id = ?", plan_id)):
            raise UnknownPlan("There is no such plan.")
        return found[0]

    def open_plans(self) -> list[Plan]:
        return self._plans("status IN ('running', 'paused') ORDER BY +id")

    def latest(self, limit: int = 20) -> list[Plan]:
        return self._plans("NOT pruned ORDER BY id DESC LIMIT ?", limit)

    def changed_last(self, limit: int) -> list[Plan]:
        """Of those that have ended."""
        return self._plans(
            "NOT pruned AND +status IN ('completed', 'cancelled') ORDER BY changed_at DESC LIMIT ?", limit
        )

    def last_with(self, project_id: int, file: str, content: bytes, tag: str | None) -> Plan | None:
        same = """project_id = ? AND file = ? AND coalesce(tag, 'master') = ?
                  AND (SELECT content FROM plan_contents WHERE plan_id = id) IN (?, ?) ORDER BY id DESC LIMIT 1"""
        found = self._plans(same, project_id, file, tag or "master", content, hashlib.sha256(content).digest())
        return next(iter(found), None)

    def content(self, plan: Plan) -> bytes:
        if (row := self._store.one("SELECT content FROM plan_contents WHERE plan_id = ?", plan.id)) is None:
            raise UnknownPlan("The plan's text was lost when the database was damaged.", "Cancel it, and run it anew.")
        return bytes(row[0])

    def add(self, tasks: dict[str, Task], content: bytes, *, capacity: int, **columns: object) -> Plan:
        status = PlanStatus.RUNNING
        plan_id = self._store.insert(
            "plans", status=status, started_at=time.time(), content=b"", capacity=capacity, **columns
        )
        self._store.insert("plan_contents", plan_id=plan_id, content=content)
        self.save(Board(plan_id, status, capacity, {}), Board(plan_id, status, capacity, tasks))
        return self.plan(plan_id)

    async def prune(self, before: float, still_in_events: Collection[int]) -> None:
        """Those that have ended, and whose last event and worktrees are gone."""
        old = """SELECT id FROM plans WHERE NOT pruned AND status IN ('completed', 'cancelled') AND started_at < ?
                 AND id NOT IN (SELECT plan_id FROM plan_benches)"""
        for row in self._store.all(old, before):
            if row["id"] not in still_in_events:
                self._prune(self.plan(row["id"]))
                await asyncio.sleep(0)

    def _prune(self, plan: Plan) -> None:
        """Enough stays to know the same file again, and its branch."""
        with self._store.transaction():
            if row := self._store.one("SELECT content FROM plan_contents WHERE plan_id = ?", plan.id):
                digest = hashlib.sha256(row[0]).digest()
                self._store.execute("UPDATE plan_contents SET content = ? WHERE plan_id = ?", digest, plan.id)
            for table in ("plan_tasks", "plan_task_definitions", "plan_runs"):
                self._store.execute(f"DELETE FROM {table} WHERE plan_id = ?", plan.id)
            self.history.forget(plan.id)
            self.note(plan, pruned=True, context="")

    def note(self, plan: Plan, **columns: object) -> None:
        self._store.update("plans", plan.id, **columns)

    def note_pause(self, plan: Plan, *, until: float | None = None, for_quota: bool = False) -> None:
        """What will end a pause by itself. With neither, only the person does."""
        self.note(plan, resumes_at=until, waits_for_quota=for_quota)

    def board(self, plan_id: int) -> Board:
        plan = self._store.one("SELECT * FROM plans WHERE id = ? AND NOT pruned", plan_id)
        if plan is None:
            raise UnknownPlan("That plan ended long ago, and I no longer have its tasks.")
        revision, known = self._boards.get(plan_id, (None, None))
        if known and revision == plan["revision"]:
            tasks = known.tasks
        else:
            rows = self._store.all(
                """SELECT definition, task FROM plan_tasks JOIN plan_task_definitions USING (plan_id, key)
                   WHERE plan_id = ? ORDER BY plan_tasks.rowid""",
                plan_id,
            )
            tasks = {task.key: task for task in (_task(*row) for row in rows)}
        board = Board(plan_id, PlanStatus(plan["status"]), plan["capacity"], tasks, plan["served"])
        self._remember(plan["revision"], board)
        return board

    def results(self, plan: Plan) -> dict[str, str]:
        rows = self._store.all("SELECT key, json_extract(task, '$.result') FROM plan_tasks WHERE plan_id = ?", plan.id)
        return {row[0]: row[1] for row in rows}

    def save(self, before: Board, after: Board) -> None:
        revision = secrets.randbits(62)
        with self._store.transaction():
            self._store.update("plans", after.id, status=after.status, served=after.served, revision=revision)
            for key, task in after.tasks.items():
                if before.tasks.get(key) is not task:
                    self._save_task(after.id, task, is_new=key not in before.tasks)
        self._remember(revision, after)

    def open_runs(self, plan_id: int | None = None) -> list[Run]:
        return [run for run in self._runs("phase != 'over'") if plan_id in (None, run.plan_id)]

    def run(self, run_id: int) -> Run:
        return self._runs("id = ?", run_id)[0]

    def add_run(self, plan_id: int, key: str) -> None:
        self._store.insert("plan_runs", plan_id=plan_id, key=key, phase=Phase.PREPARING)

    def note_run(self, run: Run, **columns: object) -> None:
        self._store.update("plan_runs", run.id, **columns)

    def agent_ids(self, plan: Plan) -> set[int]:
        return {run.agent_id for run in self._runs("plan_id = ?", plan.id) if run.agent_id}

    def runs_of_agents(self, agent_ids: list[int]) -> list[Run]:
        return self._runs("agent_id IN (SELECT value FROM json_each(?))", json.dumps(agent_ids))

    def title_for_teammate(self, teammate_id: int) -> str | None:
        """Of the task that it was given, if a plan started it."""
        row = self._store.one(
            """SELECT json_extract(definition, '$.title') FROM plan_runs JOIN plan_task_definitions USING (plan_id, key)
               WHERE teammate_id = ?""",
            teammate_id,
        )
        return row[0] if row else None

    def tasks_with_worktrees(self) -> list[tuple[int, str]]:
        return [(row["plan_id"], row["key"]) for row in self._store.all("SELECT plan_id, key FROM plan_benches")]

    def worktree(self, plan_id: int, key: str) -> WorktreeRecord:
        """It is added if the task has none."""
        self._store.execute("INSERT OR IGNORE INTO plan_benches (plan_id, key) VALUES (?, ?)", plan_id, key)
        select = "SELECT id, is_set_up, leftovers FROM plan_benches WHERE plan_id = ? AND key = ?"
        return WorktreeRecord(*self._store.all(select, plan_id, key)[0])

    def note_set_up(self, worktree: WorktreeRecord, *, is_set_up: bool) -> None:
        self._store.update("plan_benches", worktree.id, is_set_up=is_set_up)

    def note_generated(self, worktree: WorktreeRecord, generated: str) -> None:
        self._store.update("plan_benches", worktree.id, leftovers=generated)

    def forget_worktree(self, worktree: WorktreeRecord) -> None:
        self._store.execute("DELETE FROM plan_benches WHERE id = ?", worktree.id)

    def _remember(self, revision: int, board: Board) -> None:
        self._boards.pop(board.id, None)
        self._boards[board.id] = revision, board
        for _, ended in [known for known in self._boards.values() if known[1].is_over][:-ENDED_BOARDS_KEPT]:
            del self._boards[ended.id]

    def _save_task(self, plan_id: int, task: Task, *, is_new: bool) -> None:
        """What never changes about a task can be long, so it has a row of its own, written once."""
        state = vars(task).copy()
        definition = {name: state.pop(name) for name in ("title", "details", "depends_on")}
        if is_new:
            insert = "INSERT OR REPLACE INTO plan_task_definitions VALUES (?, ?, ?)"
            self._store.execute(insert, plan_id, task.key, json.dumps(definition))
        upsert = "INSERT INTO plan_tasks VALUES (?, ?, ?) ON CONFLICT (plan_id, key) DO UPDATE SET task = excluded.task"
        self._store.execute(upsert, plan_id, task.key, json.dumps(state))

    def _plans(self, condition: str, *values: object) -> list[Plan]:
        rows = self._store.all(f"SELECT * FROM plans WHERE {condition}", *values)
        return [_PLAN.validate_python(dict(row)) for row in rows]

    def _runs(self, condition: str, *values: object) -> list[Run]:
        rows = self._store.all(f"SELECT * FROM plan_runs WHERE {condition}", *values)
        return [_RUN.validate_python(dict(row)) for row in rows]


def _task(definition: str, state: str) -> Task:
    fields = json.loads(definition) | json.loads(state)
    # A plan can have a million dependencies, on a few thousand keys.
    return _TASK.validate_python(fields | {"depends_on": tuple(map(sys.intern, fields["depends_on"]))})
