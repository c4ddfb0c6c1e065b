"""What a plan's engine decided, why, and how it turned out."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any

from core.lifecycle.state import iso_time
from core.plans.board import Board, TaskStatus
from core.plans.transitions import PlanInput
from core.store import Store

IN_VIEW = 20
_LONGEST_NOTE = 300


class History:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, plan_id: int) -> list[Mapping[str, Any]]:
        """Oldest first."""
        return [entry for _, entry in reversed(self._latest(plan_id))]

    def add(self, before: Board, after: Board, given: PlanInput, started: Sequence[str], reasoning: str) -> None:
        paused_before, paused = ({task.key for task in one.having(TaskStatus.PAUSED)} for one in (before, after))
        newly = [
            task
            for key, task in after.tasks.items()
            if key not in before.tasks or before.tasks[key].status != task.status
        ]
        subject = before.tasks[given.key].label if given.key in before.tasks and given.key else ""
        entry = {
            "timestamp": iso_time(time.time()),
            "event": {
                "type": given.trigger,
                "summary": " ".join(filter(None, [subject, given.choice, given.text[-_LONGEST_NOTE:]])),
            },
            "decision": {
                "dispatchCount": len(started),
                "dispatchedTasks": list(started),
                "askedUser": any(task.status in (TaskStatus.BLOCKED, TaskStatus.FAILED) for task in newly),
                "pausedCount": len(paused - paused_before),
                "resumedCount": len(paused_before - paused),
                "reasoning": reasoning,
            },
        }
        self._store.insert("plan_history", plan_id=after.id, entry=json.dumps(entry))
        if not started:
            self._write_outcome(*self._latest(after.id)[0], True, "Nothing was started.")

    def record_outcome(self, plan_id: int, key: str, success: bool, notes: str) -> None:
        """On the decision that started this task. One failure among its tasks makes it a failure."""
        for row_id, entry in self._latest(plan_id):
            if key in entry["decision"]["dispatchedTasks"]:
                so_far = entry.get("outcome", {"success": True, "notes": ""})
                notes = f"{so_far['notes']} {notes[-_LONGEST_NOTE:]}".strip()
                return self._write_outcome(row_id, entry, success and so_far["success"], notes)
        return None

    def forget(self, plan_id: int) -> None:
        self._store.execute("DELETE FROM plan_history WHERE plan_id = ?", plan_id)

    def _write_outcome(self, row_id: int, entry: Mapping[str, Any], success: bool, notes: str) -> None:
        outcome = {"success": success, "notes": notes, "completedAt": iso_time(time.time())}
        self._store.update("plan_history", row_id, entry=json.dumps({**entry, "outcome": outcome}))

    def _latest(self, plan_id: int) -> list[tuple[int, Mapping[str, Any]]]:
        rows = self._store.all(
            "SELECT * FROM plan_history WHERE plan_id = ? ORDER BY id DESC LIMIT ?", plan_id, IN_VIEW
        )
        return [(row["id"], json.loads(row["entry"])) for row in rows]
