"""What each turn, and each undo, did to an agent's files, as the store has it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from core.store import Repair, Row, Store
from core.work.snapshots import Changes, Snapshot

_JSON = ("tools", "before", "after", "changes", "doubted")


class Kind(StrEnum):
    TURN = "turn"
    UNDO = "undo"
    REDO = "redo"


@dataclass(frozen=True)
class ToolRun:
    """Of a tool that can write."""

    call: str
    began_at: float
    ended_at: float | None
    file: str | None
    """The only one that it can write. None if it can write any."""


@dataclass(frozen=True)
class Checkpoint:
    id: int
    agent_id: int
    kind: Kind
    prompt: str
    began_at: float
    ended_at: float | None
    is_late: bool
    """`before` is older than the turn, or `after` newer, so `changes` may hold more than the turn's own."""
    turn_id: int | None
    """The checkpoint that an undo or a redo is about."""
    origin: str | None
    tools: Sequence[ToolRun]
    before: Snapshot | None
    after: Snapshot | None
    changes: Changes | None
    """None until a turn's are known. Empty, with no `after`, if they never could be."""
    doubted: Sequence[str]
    """Among `changes`, what someone else may have changed at the same time."""


class Checkpoints:
    REPAIRS = (Repair("DELETE FROM checkpoints WHERE ended_at IS NULL OR changes IS NULL"),)

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, checkpoint_id: int) -> Checkpoint | None:
        return next(iter(self.where("id = ?", checkpoint_id)), None)

    def of(self, agent_id: int) -> list[Checkpoint]:
        return self.where("agent_id = ?", agent_id)

    def where(self, condition: str, *values: object) -> list[Checkpoint]:
        """Oldest first."""
        rows = self._store.all(f"SELECT * FROM checkpoints WHERE {condition} ORDER BY id", *values)
        return [_checkpoint(row) for row in rows]

    def undos_due(self, agent_id: int) -> list[Checkpoint]:
        return self.where("agent_id = ? AND ended_at IS NULL AND kind != 'turn'", agent_id)

    def trees(self) -> set[str]:
        """With those of each agent's latest snapshot."""
        trees = """SELECT json_extract(before, '$.tree'), json_extract(after, '$.tree') FROM checkpoints
                   UNION SELECT json_extract(value, '$.tree'), NULL FROM facts WHERE key GLOB 'snapshot:*'"""
        return {tree for row in self._store.all(trees) for tree in row}

    def add(self, **columns: object) -> int:
        return self._store.insert("checkpoints", **_encoded(columns))

    def note(self, checkpoint: Checkpoint, **columns: object) -> None:
        self._store.update("checkpoints", checkpoint.id, **_encoded(columns))

    def remove(self, checkpoint: Checkpoint) -> None:
        self._store.execute("DELETE FROM checkpoints WHERE id = ?", checkpoint.id)


def is_own(path: str, committed: str, now: str, checkpoints: Sequence[Checkpoint]) -> bool | None:
    """Whether these, with no gap, lead from the committed entry to the one now. None if none touched the path."""
    touching = [(one, one.changes[path]) for one in checkpoints if one.changes and path in one.changes]
    if not touching or touching[-1][1][1] == committed:
        return None
    for checkpoint, (old, new) in reversed(touching):
        if new != now or checkpoint.is_late or path in checkpoint.doubted:
            return False
        if (now := old) == committed:
            head = checkpoint.before and checkpoint.before.head
            since = [pair for one, pair in touching if (one.before and one.before.head) == head]
            # What the agent found uncommitted, and an undo or a stash has brought back, is still the person's.
            return (found := since[0][0]) == committed or all(entry != found for _, entry in since)
    return False


def moved_from_others(uncommitted: Changes, checkpoints: Sequence[Checkpoint]) -> set[str]:
    """Where these moved a file that was in no commit and that they did not write, such as the person's notes."""
    known, moved = {old for old, _ in uncommitted.values()}, set()
    for changes in (one.changes or {} for one in checkpoints):
        taken = {old for old, new in changes.values() if not new} - known
        moved |= {path for path, (_, new) in changes.items() if new in taken}
        known |= {new for _, new in changes.values()} - taken
    return moved


def _encoded(columns: dict[str, object]) -> dict[str, object]:
    return {
        name: json.dumps(value, default=asdict) if name in _JSON and value is not None else value
        for name, value in columns.items()
    }


def _checkpoint(row: Row) -> Checkpoint:
    fields: dict[str, Any] = {**row, **{name: row[name] and json.loads(row[name]) for name in _JSON}}
    fields |= {name: fields[name] and Snapshot(**fields[name]) for name in ("before", "after")}
    fields |= {"kind": Kind(row["kind"]), "tools": [ToolRun(**run) for run in fields["tools"]]}
    return Checkpoint(**fields)
