"""Something that recurs. The time that it is next due is stored, so one that was missed comes once, late."""

from dataclasses import asdict, dataclass, replace
from typing import Any
from zoneinfo import ZoneInfo

from bridge.times import Schedule
from core.store import Store


@dataclass(frozen=True)
class Entry:
    schedule: dict[str, Any]
    zone: str
    due_at: float
    source: str | None
    """The origin of the message that set it, or the words of the setting."""


class Timetable:
    def __init__(self, store: Store, name: str, zone: ZoneInfo) -> None:
        self._store = store
        self._key = f"timetable:{name}"
        self._zone = zone

    @property
    def entry(self) -> Entry | None:
        return Entry(**stored) if (stored := self._store.fact(self._key)) else None

    def set(self, schedule: Schedule, now: float, source: str | None) -> float:
        due_at = schedule.next_after(now, self._zone)
        self._store.set_fact(self._key, asdict(Entry(schedule.to_json(), self._zone.key, due_at, source)))
        return due_at

    def clear(self) -> None:
        self._store.set_fact(self._key, None)

    def is_due(self, now: float) -> bool:
        if (entry := self.entry) and entry.zone != self._zone.key and entry.due_at > now:
            self.advance(now)
        return bool((entry := self.entry) and entry.due_at <= now)

    def advance(self, now: float) -> None:
        """Call it in the transaction that stores what was due."""
        if entry := self.entry:
            due_at = Schedule.from_json(entry.schedule).next_after(now, self._zone)
            self._store.set_fact(self._key, asdict(replace(entry, zone=self._zone.key, due_at=due_at)))
