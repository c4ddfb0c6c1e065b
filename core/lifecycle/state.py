"""The coordinator's state, and `state.json`, which is written from it for other tools to read."""

import json
import logging
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from core.errors import CrewError
from core.files import write_atomically
from core.lifecycle.machine_check import Environment
from core.store import Store

log = logging.getLogger(__name__)
_ENVIRONMENT_KEYS = ("glm_available", "codex_available", "gemini_available", "zai_endpoint")


class FoldersUnwritable(CrewError):
    pass


class Status(StrEnum):
    STOPPED = "STOPPED"
    STARTING = "STARTING"
    ACTIVE = "ACTIVE"
    STOPPING = "STOPPING"


@dataclass(frozen=True)
class Stats:
    tasks_completed: int = 0
    tasks_failed: int = 0
    total_agents_spawned: int = 0


@dataclass(frozen=True)
class CoordinatorState:
    status: Status = Status.STOPPED
    since: float = 0
    origin: str | None = None
    """What asked for the last start or stop."""
    started_at: float | None = None
    environment: Environment = field(default_factory=Environment)
    stats: Stats = field(default_factory=Stats)


def load_state(store: Store) -> CoordinatorState:
    if (saved := store.fact("coordinator")) is None:
        return CoordinatorState()
    nested = {"environment": Environment(**saved["environment"]), "stats": Stats(**saved["stats"])}
    return CoordinatorState(**saved | nested | {"status": Status(saved["status"])})


def describe(
    state: CoordinatorState, version: str, active: list[str], last_update_check: float | None
) -> dict[str, Any]:
    return {
        "status": state.status,
        "started_at": iso_time(state.started_at),
        "version": version,
        "active_agents": active,
        "last_update_check": iso_time(last_update_check),
        "environment": {key: getattr(state.environment, key) for key in _ENVIRONMENT_KEYS},
        "stats": asdict(state.stats),
    }


def iso_time(at: float | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class StateFiles:
    def __init__(self, home: Path) -> None:
        self._runtime = home / ".claude/agent-coordinator/runtime"
        self._agents = home / ".agents"

    def make_folders(self) -> None:
        try:
            for name in ("queue", "output", "coordinated", "logs"):
                (self._agents / name).mkdir(parents=True, exist_ok=True)
            (self._runtime / "logs").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FoldersUnwritable(
                "I can't make my working folders.", f"{error.filename}: {error.strerror}. Check its permissions."
            ) from None

    def publish(self, state: dict[str, Any]) -> None:
        path = self._runtime / "state.json"
        try:
            if json.loads(path.read_bytes()) == state:
                return
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError):
            log.error("%s was damaged, and is being rewritten", path)
        write_atomically(path, json.dumps(state, indent=2) + "\n")

    def archive(self, state: dict[str, Any], stopped_at: float) -> None:
        name = f"session-{datetime.fromtimestamp(stopped_at, UTC):%Y%m%dT%H%M%S.%f}Z.json"
        content = json.dumps(state | {"stopped_at": iso_time(stopped_at)}, indent=2) + "\n"
        for folder in (self._agents, self._runtime):
            write_atomically(folder / "logs" / name, content)
