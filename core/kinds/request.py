"""Something that an agent has asked, and waits for: a permission, a plan's approval, or answers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from core.errors import AnswerRefused

Action = Literal["run", "write", "edit", "read", "fetch", "search", "use"]
Scope = Literal["session", "own project", "shared project", "user"]


class RequestKind(StrEnum):
    PERMISSION = "permission"
    QUESTION = "question"
    PLAN = "plan"


class Outcome(StrEnum):
    ALLOWED = "allowed"
    ALWAYS = "always"
    UNSAVED = "unsaved"
    """Allowed for always, but the rule was not seen to be saved."""
    DENIED = "denied"
    ANSWERED = "answered"
    INTERRUPTED = "interrupted"
    ELSEWHERE = "elsewhere"
    """Answered or dismissed in the terminal."""
    BY_HOOK = "by_hook"
    """One of the person's own hooks decided it."""
    UNSURE = "unsure"
    """The answer was handed over, and nothing showed that it was taken."""
    ENDED = "ended"


class Hazard(StrEnum):
    """Something in a request that earns a warning. The gravest come first."""

    DELETES = "deletes"
    FORCE_PUSHES = "force_pushes"
    DROPS_DATA = "drops_data"
    DISCARDS = "discards"
    DELETES_REMOTELY = "deletes_remotely"
    RUNS_DOWNLOAD = "runs_download"
    AS_ADMINISTRATOR = "as_administrator"
    SECRETS = "secrets"
    PUBLISHES = "publishes"
    UPLOADS = "uploads"
    ENDS_PROCESSES = "ends_processes"
    CHANGES_ACCESS = "changes_access"
    CHANGES_SETTINGS = "changes_settings"
    WRITES_OUTSIDE = "writes_outside"
    UNSANDBOXED = "unsandboxed"
    UNREADABLE = "unreadable"


@dataclass(frozen=True)
class Option:
    label: str
    description: str = ""


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[Option, ...]
    several: bool = False
    accepts: Literal["words", "options", "number", "integer"] = "words"

    def checked(self, answer: str) -> str:
        """The answer as the agent can take it."""
        labels = [option.label for option in self.options]
        picks = answer.split(", ") if self.several else [answer]
        if self.accepts == "words" or answer in labels or set(picks) <= set(labels):
            return answer
        if self.accepts == "options":
            raise AnswerRefused("That question takes only its own options.", f"They are: {', '.join(labels)}.")
        digits, is_whole = answer.strip().removesuffix("."), self.accepts == "integer"
        if not re.fullmatch(r"-?[0-9]{1,18}" + ("" if is_whole else r"(\.[0-9]+)?"), digits):
            raise AnswerRefused(f"That question needs a {'whole ' if is_whole else ''}number, in digits.")
        return digits


@dataclass(frozen=True)
class Rule:
    """Something that "always allow" would save. It can be much wider than the request."""

    allows: Literal["calls", "folders", "mode"]
    values: tuple[str, ...]
    scope: Scope | str
    prefixes: tuple[str, ...] = ()
    """Those of its values that allow every command that starts so, as those words."""
    commands: tuple[str, ...] = ()
    """Those that allow exactly one command, as that command."""


@dataclass(frozen=True, kw_only=True)
class Ask:
    """What is asked, as the agent's kind reads it."""

    kind: RequestKind
    tool: str
    """The program's own name for it."""
    action: Action = "use"
    target: str = ""
    """The command, the file, or the tool's name in words."""
    other_files: tuple[str, ...] = ()
    """Those that the same request writes too."""
    particulars: str = ""
    """All that a person must see before they allow it."""
    is_diff: bool = False
    hazards: tuple[Hazard, ...] = ()
    """Those that only its kind can know of. `core.permissions.hazards` finds the rest."""
    rules: tuple[Rule, ...] = ()
    mode: str | None = None
    """The mode that the agent was in when it asked."""
    offers_auto: bool = False
    """The program would offer to go on in auto mode."""
    questions: tuple[Question, ...] = ()
    call: str = ""
    """The same as in the `ToolFinished` that shows it was allowed."""
    is_background: bool = False
    """A subagent asks, and the agent's own turn can go on or end meanwhile."""
    takes_reason: bool = True
    """Otherwise the model hears nothing of a refusal, which can end its turn, and the reason follows as a prompt."""
    hides_dialog: bool = False
    """The terminal shows it only once crewcall has let go of it."""


@dataclass(frozen=True, kw_only=True)
class Request(Ask):
    id: int
    agent_id: int
    key: str
    payload: Mapping[str, Any]
    """This and `key` are for the agent's kind alone."""
    asked_at: float
    answers: list[str]
    ticked: list[int]
    """The options chosen so far for the open multi-select question."""
    outcome: Outcome | None
    """Set when it is decided, which is before the agent has the decision."""
    reason: str | None
    """For a denial."""
    is_handed_over: bool
