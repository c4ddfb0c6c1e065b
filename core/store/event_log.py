"""The one log of what happened."""

import json
import logging
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from core.events import Event
from core.store.failures import is_store_failure
from core.store.store import Store

log = logging.getLogger(__name__)
E = TypeVar("E", bound=Event)


@dataclass(frozen=True)
class StoredEvent:
    id: int
    at: float
    kind: str
    agent_id: int | None
    origin: str | None
    data: Mapping[str, Any]

    def as_a(self, wanted: type[E]) -> E | None:
        """For a class whose kind is its own, with nothing to fill in."""
        return wanted.from_stored({**self.data, **vars(self)}) if self.kind == wanted.kind else None


class EventLog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: list[Callable[[Event], None]] = []

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        """Listeners run inside the transaction that records the event, so what they store commits with it, once."""
        self._listeners.append(listener)

    def record(self, event: Event) -> None:
        kind, data = event.stored()
        columns = {"kind": kind, "agent_id": getattr(event, "agent_id", None), "origin": event.origin}
        with self._store.transaction():
            at = time.time()
            event = replace(event, at=at, id=self._store.insert("events", at=at, data=json.dumps(data), **columns))
            for listener in self._listeners:
                try:
                    with self._store.transaction():
                        listener(event)
                except Exception as error:
                    if is_store_failure(error):
                        raise
                    log.exception("A listener failed on %s", kind)

    def last_id(self) -> int:
        return int(self._store.all("SELECT coalesce(max(id), 0) FROM events")[0][0])

    def last_id_at(self, at: float) -> int:
        row = self._store.one("SELECT id FROM events WHERE +at <= ? ORDER BY id DESC LIMIT 1", at)
        return int(row[0]) if row else 0

    def latest_of(self, agent_id: int, kinds: Collection[str], after: int, limit: int) -> list[StoredEvent]:
        """The newest first."""
        rows = self._store.all(
            """SELECT * FROM events WHERE agent_id = ? AND id > ? AND kind IN (SELECT value FROM json_each(?))
               ORDER BY id DESC LIMIT ?""",
            *(agent_id, after, json.dumps(list(kinds)), limit),
        )
        return [StoredEvent(**{**row, "data": json.loads(row["data"])}) for row in rows]

    def after(self, event_id: int, limit: int = 1000) -> list[StoredEvent]:
        rows = self._store.all("SELECT * FROM events WHERE id > ? ORDER BY id LIMIT ?", event_id, limit)
        return [StoredEvent(**{**row, "data": json.loads(row["data"])}) for row in rows]

    def values_of(self, key: str, kinds: Collection[str], after: int = 0, up_to: int = 2**62) -> set[Any]:
        """What the events of these kinds, between these ids, have under `key`."""
        rows = self._store.all(
            """SELECT json_extract(data, ?) FROM events
               WHERE id > ? AND id <= ? AND kind IN (SELECT value FROM json_each(?))""",
            *(f"$.{key}", after, up_to, json.dumps(list(kinds))),
        )
        return {row[0] for row in rows}

    async def prune(self, before: float) -> None:
        await self._store.delete_gradually("events", "at < ?", before)
