"""One agent, as the store has it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from core.hosts import Pane
from core.kinds.gauges import Context, Gauges
from core.kinds.kind import FIRST_KIND, Session

READING_SECONDS = 1.5


class State(StrEnum):
    STARTING = "starting"
    IDLE = "idle"
    WORKING = "working"
    WAITING = "waiting"
    ENDED = "ended"


class Reason(StrEnum):
    """Why an agent waits, or why it ended."""

    TRUST = "trust"
    REQUEST = "request"
    DIALOG = "dialog"

    RELAUNCHING = "relaunching"
    KILLED = "killed"
    STOPPED = "stopped"
    UNTRUSTED = "untrusted"
    FAILED = "failed"
    EXITED = "exited"
    DIED = "died"
    HOST_REMOVED = "host_removed"


@dataclass(frozen=True)
class Profile:
    """How an agent is launched, and launched again when it is resumed."""

    glm: bool = False
    permission_mode: str | None = None
    managed: bool = False
    """A plan started it, hears from it and will end it."""
    worktree: bool = False
    """It works in a git worktree of its own."""
    branch: str | None = None
    """That worktree's, where the usual name could not be had."""
    adopted: bool = False
    """The person started it, in their own tmux and without our hooks."""
    arguments: Sequence[str] = ()
    """The person's own, for the first launch. They may choose a conversation or hold a prompt, so a resume has none."""
    kind: str | None = None
    """None asks for the default, which is stored in its place."""


@dataclass(frozen=True)
class Agent:
    id: int
    name: str
    project_id: int
    project: str
    host: str
    folder: Path
    """Where it is started."""
    moved_to: Path | None
    tag: str
    """Marks its pane and names its mailbox. A resumed agent gets a new one."""
    socket: str
    pane: Pane | None
    pid: int | None
    session_id: str
    transcript: Path | None
    cursor: Mapping[str, Any]
    state: State
    since: float
    reason: Reason | None
    launched_at: float
    ready_at: float | None
    ending: Reason | None
    turn_started_at: float | None
    active_at: float | None
    """When a hook last showed it at work."""
    activity: str | None
    """The tool that is running."""
    at_desk: bool
    """The running or last turn was typed in the terminal."""
    origin: str | None
    """Whatever last started it, prompted it or asked for its end."""
    gauges: Gauges
    profile: Profile
    task: str | None
    """A few words for what it was asked to do."""
    out_of_reach: bool = False
    """It is live and the link to its host is down, so its state is only the last that was seen."""

    @property
    def kind(self) -> str:
        return self.profile.kind or FIRST_KIND

    @property
    def is_live(self) -> bool:
        return self.state is not State.ENDED

    @property
    def works_in(self) -> Path:
        """It can enter a worktree by itself, and its folder can be renamed under it."""
        return self.moved_to or self.folder

    @property
    def session(self) -> Session:
        known = (self.pane, self.pid, self.session_id, self.transcript, self.cursor)
        return Session(self.name, self.tag, self.folder, *known, self.profile.adopted)

    @property
    def branch(self) -> str | None:
        return self.profile.branch or f"crewcall/{self.name.lower()}-{self.id}" if self.profile.worktree else None

    @property
    def is_mid_task(self) -> bool:
        return self.state is State.WORKING or (self.state is State.WAITING and self.turn_started_at is not None)

    @property
    def context(self) -> Context | None:
        return self.gauges.context

    @property
    def is_reading_due(self) -> bool:
        """The gauges follow a moment after a turn has ended."""
        active_at = self.active_at or 0
        return not self.is_mid_task and self.gauges.at < active_at and time.time() - active_at < READING_SECONDS
