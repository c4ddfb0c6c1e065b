"""The typed commands that a message can mean, and the names that it can refer to."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

ALL = "all"


@dataclass(frozen=True)
class KnownAgent:
    name: str
    project: str


@dataclass(frozen=True)
class World:
    """The names as they stand at one moment."""

    projects: tuple[str, ...] = ()
    agents: tuple[KnownAgent, ...] = ()
    ended: tuple[KnownAgent, ...] = ()
    last_agent: str | None = None
    pending: tuple[str, ...] = ()
    """The agents with a request that waits for an answer."""


class Intent(StrEnum):
    CREATE = "create"
    KILL = "kill"
    CONTEXT = "context"
    STATUS = "status"
    START = "start"
    STOP = "stop"
    TELL = "tell"
    APPROVE = "approve"
    DENY = "deny"
    INTERRUPT = "interrupt"
    READ = "read"
    SCREEN = "screen"
    DIFF = "diff"
    COMPACT = "compact"
    CLEAR = "clear"
    MODEL = "model"
    USAGE = "usage"
    FOCUS = "focus"
    UNFOCUS = "unfocus"
    ADOPT = "adopt"
    RESUME = "resume"
    PROJECTS = "projects"
    TEAMMATE = "teammate"
    TEAMMATE_CANCEL = "teammate_cancel"
    FETCH = "fetch"
    PLAN_RUN = "plan_run"
    PLAN_WRITE = "plan_write"
    PLAN_EVALUATE = "plan_evaluate"
    PLAN_PAUSE = "plan_pause"
    PLAN_RESUME = "plan_resume"
    PLAN_CANCEL = "plan_cancel"
    PLAN_STATUS = "plan_status"
    DIGEST = "digest"
    SCHEDULE = "schedule"
    MUTE = "mute"
    UNMUTE = "unmute"
    UPDATES = "updates"
    HELP = "help"


RISKY = frozenset({Intent.KILL, Intent.STOP, Intent.APPROVE, Intent.PLAN_CANCEL})
PERMISSION_ANSWERS = (Intent.APPROVE, Intent.DENY)
TIMED = (Intent.SCHEDULE, Intent.MUTE, Intent.UNMUTE)
"""Their `text` is a time, which `intents.times` reads."""

Slot = Literal["agent", "project", "role", "text"]


@dataclass(frozen=True)
class Command:
    """Names are spelt as the world spells them; `text` is the person's own words, untouched."""

    intent: Intent
    agent: str | None = None
    project: str | None = None
    role: str | None = None
    text: str | None = None
    glm: bool = False
    worktree: bool = False


class Outcome(StrEnum):
    RUN = "run"
    CONFIRM = "confirm"
    CLARIFY = "clarify"
    NONE = "none"


@dataclass(frozen=True)
class Gap:
    """The slot of `commands[index]` that a question must fill."""

    index: int
    slot: Slot
    candidates: tuple[str, ...] = ()
    heard: str | None = None


@dataclass(frozen=True)
class Reading:
    outcome: Outcome
    commands: tuple[Command, ...] = ()
    gap: Gap | None = None
    nearest: str | None = None
    """With outcome `none`: a sentence that would have been understood, if one is close."""
    certain: bool = False
    """Every word was accounted for, with no slip forgiven: the message is a command as a whole."""
    later_gaps: tuple[Gap, ...] = ()
    """With outcome `clarify`: what is to be asked once `gap` is filled."""
    doubtful: bool = False
    """It needs a yes, now or once its gaps are filled."""
