"""Teammates in the store. A status changes here and nowhere else."""

import json
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from core import events
from core.background import Pulse
from core.errors import CrewError
from core.glm.chat import ChatMessage, Completion
from core.store import EventLog, Repair, Row, Store
from core.teammates.teammate import LIVE, STOPPED, Outcome, Patch, PatchState, Status, Teammate, TeamPart

MOST_LISTED = 100
"""In `team-status.json`."""
_IS_LIVE = f"status IN ({', '.join(repr(str(status)) for status in LIVE)})"
_IS_APPLYING = "patch_state IN ('wanted', 'applying')"


class UnknownTeammate(CrewError):
    pass


class TeammateRecords:
    REPAIRS = (
        Repair(f"UPDATE teammates SET status = 'failed', cause = 'Its record was damaged.' WHERE {_IS_LIVE}"),
        Repair(f"UPDATE teammates SET patch_state = 'offered' WHERE {_IS_APPLYING}"),
    )

    def __init__(self, store: Store, events: EventLog, on_move: Callable[[Teammate], None]) -> None:
        """`on_move` is called after the commit."""
        self.store = store
        self.changed = Pulse()
        self._events = events
        self._on_move = on_move

    def get(self, teammate_id: int) -> Teammate:
        if not (found := self._where("id = ?", teammate_id)):
            raise UnknownTeammate("There is no such teammate.")
        return found[0]

    def lead_of(self, teammate: Teammate) -> Teammate:
        """Itself, if it is in no team."""
        return self.get(teammate.lead_id or teammate.id)

    def live(self) -> list[Teammate]:
        return self._where(f"{_IS_LIVE} ORDER BY id")

    def members(self, lead: Teammate, part: TeamPart | None = None) -> list[Teammate]:
        return [member for member in self._where("lead_id = ? ORDER BY id", lead.id) if part in (None, member.part)]

    def paused(self, teammate: Teammate) -> list[Teammate]:
        """Itself, or those of its team, that wait for the quota."""
        return self._where("? IN (id, lead_id) AND status = ?", teammate.id, Status.PAUSED)

    def with_work_left(self) -> list[Teammate]:
        return self._where(f"NOT settled OR {_IS_APPLYING} ORDER BY id")

    def latest(self) -> Teammate | None:
        return next(iter(self._where("lead_id IS NULL ORDER BY id DESC LIMIT 1")), None)

    def offering_patches(self) -> list[Teammate]:
        return self._where("patch_state = ? ORDER BY id DESC", PatchState.OFFERED)

    def recent(self, limit: int) -> list[Teammate]:
        """Newest first, and never without one that is at work, has just ended or offers a patch. A team counts once."""
        newest = "SELECT id FROM teammates WHERE lead_id IS NULL ORDER BY id DESC LIMIT ?1"
        changed = "SELECT id FROM teammates WHERE lead_id IS NULL ORDER BY max(since, patch_moved_at) DESC LIMIT ?1"
        stale = "patch_state = 'stale' AND id IN (SELECT teammate_id FROM teammate_patches)"
        wanted = f"id IN ({newest}) OR id IN ({changed}) OR {_IS_LIVE} OR patch_state = 'offered' OR ({stale})"
        return self._where(f"lead_id IS NULL AND ({wanted}) ORDER BY id DESC", limit)

    def listed_in(self, project_id: int) -> list[Teammate]:
        """For `team-status.json`: the newest, and any other that is at work."""
        newest = f"SELECT id FROM teammates WHERE project_id = ?1 ORDER BY id DESC LIMIT {MOST_LISTED}"
        live = f"SELECT id FROM teammates WHERE {_IS_LIVE} AND +project_id = ?1"
        return self._where(f"id IN ({newest}) OR id IN ({live}) ORDER BY id", project_id)

    def ended_between(self, after_event: int, last_event: int) -> list[Teammate]:
        endings = [events.TeammateMoved.kind.format(status=status) for status in Status if status not in LIVE]
        ids = sorted(self._events.values_of("teammate", endings, after_event, last_event))
        return self._where("id IN (SELECT value FROM json_each(?)) ORDER BY since", json.dumps(ids))

    def with_patch_pending(self, origin: str) -> list[Teammate]:
        """It asked for the patch to be applied, or for the stop that leaves one to offer."""
        return self._where(f"patch_origin = ? AND ({_IS_APPLYING} OR cause = ? AND NOT settled)", origin, STOPPED)

    def applying_patches(self) -> list[Teammate]:
        return self._where(_IS_APPLYING)

    def add(self, *, task: str, folder: Path, **columns: object) -> Teammate:
        now = time.time()
        with self.store.transaction():
            added = self.store.insert(
                "teammates", task=_storable(task), folder=str(folder), created_at=now, since=now, **columns
            )
            if columns.get("part") is not TeamPart.LEAD:
                self._events.record(events.TeammateSpawned(teammate_id=added))
            return self._moved(added, Status.QUEUED)

    def change(self, teammate: Teammate, **columns: object) -> Teammate:
        self.store.update("teammates", teammate.id, **columns)
        return self.get(teammate.id)

    def move(self, teammate: Teammate, status: Status, by: str | None = None, **columns: object) -> bool:
        """False if it had ended already: a cancellation and an answer can cross."""
        with self.store.transaction():
            if not self.get(teammate.id).is_live:
                return False
            self.change(teammate, status=status, since=time.time(), **columns)
            self._moved(teammate.id, status, by)
            return True

    def finish(self, teammate: Teammate, outcome: Outcome) -> None:
        with self.store.transaction():
            if not self.get(teammate.id).is_live:
                return
            if patch := outcome.patch:
                self._store_patch(teammate, patch)
            self.move(
                teammate,
                Status.FAILED if outcome.cause else Status.COMPLETED,
                answer=_storable(outcome.answer),
                cause=_storable(outcome.cause),
                cure=_storable(outcome.cure),
                patch_state=PatchState.OFFERED if patch and teammate.lead_id is None else None,
            )

    def keep_patch(self, teammate: Teammate, patch: Patch) -> None:
        """For one that has ended with no outcome."""
        with self.store.transaction():
            self._store_patch(teammate, patch)
            if teammate.lead_id is None:
                self.move_patch(teammate, PatchState.OFFERED, teammate.patch_origin)
            else:
                self.store.after_commit(lambda: self._on_move(teammate))

    def pause(self, teammate: Teammate, error: CrewError) -> None:
        """One spent quota is told once, however many members and later tries run into it."""
        why = {"cause": error.cause, "cure": _storable(error.cure)}
        with self.store.transaction():
            lead = self.lead_of(teammate)
            if self.move(teammate, Status.PAUSED, **why) and not lead.pause_told:
                self.change(lead, pause_told=True)
                self._events.record(
                    events.TeammatePaused(origin=lead.origin, teammate_id=lead.id, cause=why["cause"], cure=why["cure"])
                )

    def move_patch(self, teammate: Teammate, state: PatchState, origin: str | None, reason: str = "") -> None:
        with self.store.transaction():
            changed = self.change(
                teammate, patch_state=state, patch_failure=_storable(reason), patch_moved_at=time.time()
            )
            self._events.record(events.PatchMoved(origin=origin, teammate_id=teammate.id, state=state, reason=reason))
            self.store.after_commit(lambda: self._on_move(changed))
            self.store.after_commit(self.changed.fire)

    def patch(self, teammate: Teammate) -> Patch | None:
        row = self.store.one("SELECT * FROM teammate_patches WHERE teammate_id = ?", teammate.id)
        return Patch(row["content"], tuple(json.loads(row["files"]))) if row else None

    def messages(self, teammate: Teammate) -> list[ChatMessage]:
        rows = self.store.all("SELECT message FROM teammate_messages WHERE teammate_id = ? ORDER BY id", teammate.id)
        return [json.loads(row["message"]) for row in rows]

    def add_messages(self, teammate: Teammate, *messages: ChatMessage) -> None:
        with self.store.transaction():
            for message in messages:
                stored = _storable(json.dumps(message, ensure_ascii=False))
                self.store.insert("teammate_messages", teammate_id=teammate.id, message=stored)

    def note_reasoning(self, teammate: Teammate) -> None:
        self.store.execute(
            "UPDATE teammates SET has_reasoning = 1 WHERE id IN (?, ?) AND NOT has_reasoning",
            *(teammate.id, teammate.lead_id),
        )

    def add_usage(self, teammate: Teammate, completion: Completion) -> None:
        self.store.execute(
            """UPDATE teammates SET prompt_tokens = prompt_tokens + ?, completion_tokens = completion_tokens + ?,
               model = coalesce(?, model), pause_told = 0 WHERE id IN (?, ?)""",
            *(completion.prompt_tokens, completion.completion_tokens, completion.model, teammate.id, teammate.lead_id),
        )

    def settle(self, teammate: Teammate) -> None:
        with self.store.transaction():
            self.store.execute("DELETE FROM teammate_messages WHERE teammate_id = ?", teammate.id)
            self.change(teammate, settled=True)
        self.changed.fire()

    def add_hooked_task(self, project_id: int, entry: Mapping[str, Any]) -> None:
        self.store.insert("hooked_tasks", project_id=project_id, entry=json.dumps(entry))

    def hooked_tasks(self, project_id: int) -> list[dict[str, Any]]:
        """What agents' own subagents and tasks have finished lately, oldest first."""
        newest = f"SELECT entry FROM hooked_tasks WHERE project_id = ? ORDER BY id DESC LIMIT {MOST_LISTED}"
        return [json.loads(row["entry"]) for row in reversed(self.store.all(newest, project_id))]

    async def prune(self, before: float) -> None:
        old = "SELECT id FROM teammates WHERE since < ?1 AND settled"
        decided = f"""{old} AND coalesce(patch_state, '') NOT IN ('offered', 'wanted', 'applying')
                      AND (lead_id IS NULL OR lead_id IN ({old}))"""
        unlisted = f"""id < (SELECT id FROM hooked_tasks AS own WHERE own.project_id = hooked_tasks.project_id
                       ORDER BY id DESC LIMIT 1 OFFSET {MOST_LISTED - 1})"""
        await self.store.delete_gradually("teammate_messages", f"teammate_id IN ({old})", before)
        await self.store.delete_gradually("teammate_patches", f"teammate_id IN ({decided})", before)
        await self.store.delete_gradually("hooked_tasks", unlisted)

    def _where(self, condition: str, *values: object) -> list[Teammate]:
        return [_teammate(row) for row in self.store.all(f"SELECT * FROM teammates WHERE {condition}", *values)]

    def _store_patch(self, teammate: Teammate, patch: Patch) -> None:
        files = json.dumps(patch.files)
        self.store.insert("teammate_patches", teammate_id=teammate.id, content=patch.content, files=files)

    def _moved(self, teammate_id: int, status: Status, by: str | None = None) -> Teammate:
        teammate = self.get(teammate_id)
        self.store.after_commit(lambda: self._on_move(teammate))
        self.store.after_commit(self.changed.fire)
        if teammate.lead_id is not None:
            self._events.record(events.MemberMoved(teammate_id=teammate_id, status=status))
        elif status is not Status.PAUSED:
            self._events.record(
                events.TeammateMoved(origin=teammate.origin, teammate_id=teammate_id, status=status, by=by)
            )
        return teammate


def _storable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which SQLite refuses."""
    return text.encode(errors="replace").decode()


def _teammate(row: Row) -> Teammate:
    typed = {
        "part": TeamPart(row["part"]),
        "folder": Path(row["folder"]),
        "status": Status(row["status"]),
        "patch_state": row["patch_state"] and PatchState(row["patch_state"]),
        **{flag: bool(row[flag]) for flag in ("in_place", "pause_told", "settled", "has_reasoning")},
    }
    return Teammate(**{**row, **typed})
