"""The other hosts that the person has added."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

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

    def save(self, record: HostRecord) -> None:
        self._store.execute(
            "INSERT OR REPLACE INTO hosts VALUES (?, ?)", record.name, _RECORD.dump_json(record).decode()
        )
