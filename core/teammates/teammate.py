"""A teammate, as the store has it."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

STOPPED = "The coordinator was stopped."
"""The `cause` of a teammate that a stop cancelled. What it had written is kept."""


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"


LIVE = (Status.QUEUED, Status.RUNNING, Status.PAUSED)


class TeamPart(StrEnum):
    ALONE = "alone"
    LEAD = "lead"
    """Stands for a whole team, and calls no model itself."""
    SPLIT = "split"
    SUBTASK = "subtask"
    REPORT = "report"


class PatchState(StrEnum):
    OFFERED = "offered"
    WANTED = "wanted"
    APPLYING = "applying"
    APPLIED = "applied"
    DISCARDED = "discarded"
    STALE = "stale"


@dataclass(frozen=True)
class Patch:
    content: bytes
    files: tuple[str, ...]


@dataclass(frozen=True)
class Teammate:
    id: int
    task_id: str
    project_id: int
    role: str
    task: str
    origin: str | None
    part: TeamPart
    lead_id: int | None
    folder: Path
    """The checkout that it reads, and that its patch is for."""
    in_place: bool
    """It writes straight into `folder`, which is somebody else's worktree."""
    base: str | None
    """The commit that its own worktree starts from."""
    status: Status
    created_at: float
    since: float
    pause_told: bool
    answer: str
    cause: str
    cure: str
    model: str | None
    prompt_tokens: int
    """A lead's include its whole team's."""
    completion_tokens: int
    patch_state: PatchState | None
    patch_origin: str | None
    """What decided on the patch."""
    patch_failure: str
    """Why the last try did not apply it."""
    patch_moved_at: float
    settled: bool
    """It has ended, its files are written and its worktree is gone."""
    has_reasoning: bool
    """Some has been written to `.ralph/`. For a lead, by any of its team."""

    @property
    def is_live(self) -> bool:
        return self.status in LIVE

    @property
    def agent_type(self) -> str:
        return f"glm5-{self.role}"

    @property
    def error(self) -> str:
        return f"{self.cause} {self.cure}".strip()

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens


@dataclass(frozen=True)
class Outcome:
    answer: str
    patch: Patch | None = None
    cause: str = ""
    """Why it failed. Empty if it did not."""
    cure: str = ""


@dataclass(frozen=True)
class TeammateOptions:
    concurrency: int = 4
    thinking: bool = True
    max_steps: int = 40
    max_tokens: int = 2_000_000
    max_seconds: float = 1800
    first_retry_wait: float = 1
    quota_wait: float = 600
