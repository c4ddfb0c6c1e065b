"""The typed commands that a message can mean, and the names that it can refer to."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

ALL = "all"
NEW = "new"
"""In a hand-over's `to`: an agent that is started for it."""


@dataclass(frozen=True)
class KnownAgent:
    name: str
    project: str
    task: str | None = None
    """What it was asked to do, in a few words: see `task_title`."""
    host: str = "local"


@dataclass(frozen=True)
class World:
    """The names as they stand at one moment."""

    projects: tuple[str, ...] = ()
    agents: tuple[KnownAgent, ...] = ()
    ended: tuple[KnownAgent, ...] = ()
    last_agent: str | None = None
    pending: tuple[str, ...] = ()
    """The agents with a request that waits for an answer."""
    speaker: str | None = None
    """The agent that has just spoken. What is not a command is a follow-up to it."""
    hosts: tuple[str, ...] = ()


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
    READ_ON = "read_on"
    REPEAT = "repeat"
    VOICE = "voice"
    AWAY = "away"
    AT_DESK = "at_desk"
    MODE = "mode"
    TRUST = "trust"
    UNTRUST = "untrust"
    COMMIT = "commit"
    PUSH = "push"
    PULL_REQUEST = "pull_request"
    MERGE = "merge"
    CHECK = "check"
    CI = "ci"
    UNDO = "undo"
    DISCARD = "discard"
    HISTORY = "history"
    ADD_PROJECT = "add_project"
    HANDOVER = "handover"
    NOTIFY = "notify"
    REMIND = "remind"
    QUEUE = "queue"
    UNQUEUE = "unqueue"
    BUDGET = "budget"
    HOSTS = "hosts"


RISKY = frozenset(
    {Intent.KILL, Intent.STOP, Intent.APPROVE, Intent.PLAN_CANCEL, Intent.TRUST}
    | {Intent.PUSH, Intent.PULL_REQUEST, Intent.MERGE, Intent.UNDO, Intent.DISCARD}
)
FOR_EVERYONE = (Intent.TELL, Intent.INTERRUPT, Intent.COMPACT, Intent.RESUME)
PERMISSION_ANSWERS = (Intent.APPROVE, Intent.DENY)
TIMED = (Intent.SCHEDULE, Intent.MUTE, Intent.UNMUTE)
"""Their `text` is a time, which `intents.times` reads."""

Slot = Literal["agent", "project", "role", "text", "to", "kind", "host", "when", "awaited"]


class Trigger(StrEnum):
    """What a command's `when` waits for."""

    TIME = "time"
    """A time of day, a delay or a recurrence."""
    AGENT = "agent"
    PLAN = "plan"
    LIMIT = "limit"
    OTHER = "other"
    """Something that only a person could judge: "when the client replies"."""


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
    when: str | None = None
    """The words that put it off: "at 5pm", "once Cleo is done"."""
    to: str | None = None
    kind: str | None = None
    host: str | None = None
    trigger: Trigger | None = None
    awaited: str | None = None
    """The agent that `when` waits for (or `ALL`), or the project of the plan, if one was named."""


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
    """With outcome `none`: a sentence that says the `suggestion`."""
    certain: bool = False
    """Every word was accounted for, with no slip forgiven: the message is a command as a whole."""
    later_gaps: tuple[Gap, ...] = ()
    """With outcome `clarify`: what is to be asked once `gap` is filled."""
    doubtful: bool = False
    """It needs a yes, now or once its gaps are filled."""
    follow_up: bool = False
    """The whole message is a `tell` to the speaker. With outcome `confirm`, it may be a mistyped `suggestion`."""
    suggestion: tuple[Command, ...] = ()
    """The next likeliest reading of this message, complete and never risky."""
    uncarried: tuple[str, ...] = ()
    """Words that may change the meaning, and that no command holds. The outcome is then never `run`."""
    needs_encoder: bool = False
    """It was read without the sentence encoder, and may be read better with it."""
