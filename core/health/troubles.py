"""What is wrong now, and whether the person has been told. What began and ended untold is never mentioned."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from core import events
from core.store import EventLog, Row, Store


class TroubleKind(StrEnum):
    """The most pressing first."""

    DIED = "died"
    OUT_OF_REACH = "out_of_reach"
    WAITING = "waiting"
    STALLED = "stalled"
    LIMIT_HIT = "limit_hit"
    DISK = "disk"
    CONTEXT = "context"
    LIMIT_NEAR = "limit_near"
    GLM = "glm"


@dataclass(frozen=True)
class Trouble:
    key: str
    """The same for as long as it is the same trouble."""
    kind: TroubleKind
    since: float
    agent_id: int | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
    supersedes: str | None = None
    """The key of a milder trouble that goes without saying."""
    is_known: bool = False
    """The person has heard of it in some other way."""


HOUR = 3600
# How long an agent has waited at each reminder. After the last there are no more.
REMINDERS = (1 * HOUR, 4 * HOUR, 12 * HOUR, 24 * HOUR, 72 * HOUR)


@dataclass(frozen=True)
class TroubleNews:
    current: list[Trouble]
    """Newly begun, or due a reminder."""
    cleared: list[Trouble]

    def __bool__(self) -> bool:
        return bool(self.current or self.cleared)


@dataclass(frozen=True)
class Troubles:
    _store: Store
    _events: EventLog

    def current(self) -> list[Trouble]:
        return _in_order(self._store.all("SELECT * FROM troubles WHERE NOT cleared"))

    def update(self, found: Sequence[Trouble], now: float, end_is_news: Callable[[Trouble], bool]) -> None:
        with self._store.transaction():
            known = {row["key"]: row for row in self._store.all("SELECT * FROM troubles")}
            for trouble in found:
                self._keep(trouble, known.pop(trouble.key, None), now)
            for trouble in found:
                if trouble.supersedes:
                    self._count_as_told(trouble.supersedes, now)
            for key, row in known.items():
                if not row["cleared"]:
                    self._events.record(events.TroubleCleared(agent_id=row["agent_id"], trouble=row["kind"]))
                if row["told_at"] is None or not end_is_news(_trouble(row)):
                    self._store.execute("DELETE FROM troubles WHERE key = ?", key)
                elif not row["cleared"]:
                    self._store.execute("UPDATE troubles SET cleared = 1 WHERE key = ?", key)

    def news(self, now: float) -> TroubleNews:
        rows = self._store.all("SELECT * FROM troubles")
        return TroubleNews(
            _in_order([row for row in rows if not row["cleared"] and _is_due(row, now)]),
            _in_order([row for row in rows if row["cleared"]]),
        )

    def mark_told(self, news: TroubleNews, now: float) -> None:
        """Call it in the transaction that stores the message."""
        for trouble in news.current:
            self._store.execute("UPDATE troubles SET told_at = ? WHERE key = ?", now, trouble.key)
        for trouble in news.cleared:
            self._store.execute("DELETE FROM troubles WHERE key = ?", trouble.key)

    def _keep(self, trouble: Trouble, row: Row | None, now: float) -> None:
        data = json.dumps(trouble.data)
        if row is None:
            columns = {"key": trouble.key, "kind": trouble.kind, "agent_id": trouble.agent_id, "since": trouble.since}
            self._store.insert("troubles", **columns, data=data)
            self._events.record(events.TroubleBegan(agent_id=trouble.agent_id, trouble=trouble.kind))
        elif row["cleared"] or row["data"] != data:
            self._store.execute("UPDATE troubles SET cleared = 0, data = ? WHERE key = ?", data, trouble.key)
        if trouble.is_known:
            self._count_as_told(trouble.key, now)

    def _count_as_told(self, key: str, now: float) -> None:
        self._store.execute("UPDATE troubles SET told_at = ? WHERE key = ? AND told_at IS NULL", now, key)


def _is_due(row: Row, now: float) -> bool:
    if row["told_at"] is None:
        return True
    reminders = (row["since"] + waited for waited in REMINDERS if row["kind"] == TroubleKind.WAITING)
    return any(row["told_at"] + HOUR / 2 < at <= now for at in reminders)


def _trouble(row: Row) -> Trouble:
    return Trouble(row["key"], TroubleKind(row["kind"]), row["since"], row["agent_id"], json.loads(row["data"]))


def _in_order(rows: list[Row]) -> list[Trouble]:
    return sorted(
        map(_trouble, rows), key=lambda trouble: (list(TroubleKind).index(trouble.kind), trouble.agent_id or 0)
    )
