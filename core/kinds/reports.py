"""What an agent's program can report, in words that fit any of them. A kind reports only what the program showed."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from core.errors import CrewError
from core.kinds.gauges import Gauges

Role = Literal["user", "assistant"]


@dataclass(frozen=True)
class Report:
    at: float


@dataclass(frozen=True)
class SessionStarted(Report):
    """Also when it has begun another conversation, or moved its transcript."""

    session_id: str
    transcript: Path | None
    pid: int | None


@dataclass(frozen=True)
class PromptSubmitted(Report):
    """It has left the input box. The person's own hooks may still refuse it."""

    text: str


@dataclass(frozen=True)
class PromptQueued(Report):
    """It is accepted, and waits in the program's own queue."""

    text: str


@dataclass(frozen=True)
class PromptPulledBack(Report):
    """Out of the program's own queue and into the input box, by someone at the terminal."""

    text: str


@dataclass(frozen=True)
class PromptRefused(Report):
    text: str
    """It may be cut short, or left out."""
    reason: str


@dataclass(frozen=True)
class PromptTaken(Report):
    """It is part of the conversation."""

    text: str
    is_typed: bool
    """It came through the input box, and not from a timer, a background task or another session."""
    starts_turn: bool
    """Of several that leave the queue together, the first does."""


@dataclass(frozen=True)
class Said(Report):
    """A message of the conversation, or one block of it, exactly as the transcript has it."""

    role: Role
    text: str
    hash: str
    message_id: str | None
    """A reply's blocks share it."""
    starts_turn: bool = False


@dataclass(frozen=True)
class TokensUsed(Report):
    message_id: str
    """A reply can be counted more than once. The last count stands."""
    tokens_in: int
    tokens_out: int


@dataclass(frozen=True)
class Working(Report):
    tool: str | None = None
    """Under Claude Code's name for it, if it has one like it."""
    is_subagent: bool = False
    call: str = ""
    can_write: bool = False
    file: str | None = None
    """If that is the only one that the tool can write."""


@dataclass(frozen=True)
class ToolFinished(Report):
    call: str


@dataclass(frozen=True)
class Asked(Report):
    key: str
    """The kind's own name for it, by which it is answered."""
    payload: Mapping[str, Any]


@dataclass(frozen=True)
class DecidedByHook(Report):
    """A hook settled the latest request. It may have been ours."""


@dataclass(frozen=True)
class TurnEnded(Report):
    """The program has finished with the turn: no hook is still running, and none has sent it back to work."""

    text: str | None
    """The end of its answer. None where only `Said` has it."""
    background_tasks: int = 0


@dataclass(frozen=True)
class TurnFailed(Report):
    error: str
    said: str


@dataclass(frozen=True)
class TurnInterrupted(Report):
    pass


@dataclass(frozen=True)
class Compacting(Report):
    manual: bool


@dataclass(frozen=True)
class Compacted(Report):
    manual: bool


@dataclass(frozen=True)
class NotCompacted(Report):
    reason: str


@dataclass(frozen=True)
class GaugesRead(Report):
    gauges: Gauges


@dataclass(frozen=True)
class TeamNews(Report):
    """From the program's own subagents and teams."""

    name: str
    payload: Mapping[str, Any]


@dataclass(frozen=True)
class Exited(Report):
    is_clean: bool
    explanation: CrewError
    """For the case that it had not finished starting."""
