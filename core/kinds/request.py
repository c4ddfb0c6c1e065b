"""Something that an agent has asked, and waits for: a permission, a plan's approval, or answers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Literal

from core.errors import AnswerRefused


class RequestKind(StrEnum):
    PERMISSION = "permission"
    QUESTION = "question"
    PLAN = "plan"


class Outcome(StrEnum):
    ALLOWED = "allowed"
    ALWAYS = "always"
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


@dataclass(frozen=True)
class Option:
    label: str
    description: str


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[Option, ...]
    several: bool
    accepts: Literal["words", "options", "number", "integer"]

    def checked(self, answer: str) -> str:
        """The answer as the agent can take it."""
        labels = [option.label for option in self.options]
        picks = answer.split(", ") if self.several else [answer]
        if self.accepts == "words" or answer in labels or set(picks) <= set(labels):
            return answer
        if self.accepts == "options":
            raise AnswerRefused("That question takes only its own options.", f"They are: {', '.join(labels)}.")
        digits = answer.strip().removesuffix(".")
        if not re.fullmatch(r"-?[0-9]{1,18}" + (r"(\.[0-9]+)?" if self.accepts == "number" else ""), digits):
            raise AnswerRefused(
                f"That question needs {'a' if self.accepts == 'number' else 'a whole'} number, in digits."
            )
        return digits


@dataclass(frozen=True)
class Request:
    id: int
    agent_id: int
    hook: str
    payload: Mapping[str, Any]
    asked_at: float
    answers: list[str]
    ticked: list[int]
    """The options chosen so far for the open multi-select question."""
    outcome: Outcome | None
    """Set when it is decided, which is before the agent has the decision."""
    reason: str | None = None
    """For a denial."""

    @property
    def is_form(self) -> bool:
        """From an MCP server. The terminal shows it only once crewcall has let go of it."""
        return "requested_schema" in self.payload

    @property
    def tool(self) -> str:
        return str(self.payload.get("tool_name", ""))

    @property
    def is_subagents(self) -> bool:
        return bool(self.payload.get("agent_id"))

    @property
    def input(self) -> Mapping[str, Any]:
        given = self.payload.get("tool_input")
        return given if isinstance(given, dict) else {}

    @property
    def kind(self) -> RequestKind:
        if self.tool == "AskUserQuestion" and self.questions:
            return RequestKind.QUESTION
        return RequestKind.PLAN if self.tool == "ExitPlanMode" else RequestKind.PERMISSION

    @property
    def diff(self) -> str | None:
        """What a file tool would change, as the file stood when it asked."""
        return self.payload.get("diff")

    @property
    def suggestions(self) -> list[Mapping[str, Any]]:
        """What "always allow" would save. It can be much wider than the request."""
        return list(self.payload.get("permission_suggestions") or ())

    @property
    def questions(self) -> list[Question]:
        return [
            Question(
                asked["question"],
                tuple(Option(option["label"], option.get("description", "")) for option in asked.get("options", ())),
                bool(asked.get("multiSelect")),
                asked.get("accepts", "words") if self.is_form else "words",
            )
            for asked in self.input.get("questions", ())
        ]
