"""The other hosts that the person has added."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from core.errors import UnknownHost
from core.projects.registry import as_spoken
from core.store import Store


@dataclass(frozen=True)
class HostRecord:
    name: str
    destination: str
    """As `ssh` takes it."""
    home: Path
    """crewcall's own folder there."""
    socket: str
    """Of its tmux server there."""
    limit: int
    """On its agents."""
    roots: tuple[Path, ...] = ()
    commands: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """What starts a kind's program there, where that is not just the kind's name."""
    is_removed: bool = False
    """Its row stays, for the agents that worked there."""


_RECORD = TypeAdapter(HostRecord)


class HostRecords:
    def __init__(self, store: Store) -> None:
        self._store = store

    def all(self) -> list[HostRecord]:
        return [_RECORD.validate_json(row["record"]) for row in self._store.all("SELECT * FROM hosts ORDER BY name")]

    def listed(self) -> list[HostRecord]:
        return [record for record in self.all() if not record.is_removed]

    def find(self, name: str) -> HostRecord | None:
        """Even one that was removed."""
        return next((record for record in self.all() if as_spoken(record.name) == as_spoken(name)), None)

    def named(self, name: str) -> HostRecord:
        if (record := self.find(name)) is None or record.is_removed:
            raise UnknownHost(f"There is no host called {name[:40]}.", "`crewcall host list` shows them.")
        return record

    def save(self, record: HostRecord) -> None:
        self._store.execute(
            "INSERT OR REPLACE INTO hosts VALUES (?, ?)", record.name, _RECORD.dump_json(record).decode()
        )
