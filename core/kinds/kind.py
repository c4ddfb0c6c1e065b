"""The one door to an agent's program. Its verbs are about meaning, since one program takes keys and another calls."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal

from core.hosts import Pane
from core.kinds.reports import Report


@dataclass(frozen=True)
class Session:
    """What a kind needs to know of one agent."""

    name: str
    tag: str
    folder: Path
    pane: Pane | None
    pid: int | None
    id: str
    transcript: Path | None
    cursor: Mapping[str, Any]
    """The kind's own note of how far its reports have been read."""
    is_adopted: bool


@dataclass(frozen=True)
class Launch:
    resumes: bool
    permission_mode: str | None
    on_glm: bool
    arguments: Sequence[str]
    """The person's own. They come last, since they may end with a prompt."""
    variables: Mapping[str, str]
    uploads: Path
    """Where the files that the person sends are, for the agent to read without asking."""


@dataclass(frozen=True)
class Batch:
    """The cursor is stored in the transaction that applies the reports, so that each is applied once."""

    reports: list[Report] = field(default_factory=list)
    cursor: Mapping[str, Any] = field(default_factory=dict)
    has_more: bool = False
    is_settling: bool = False
    """A report is about to follow, and nothing will announce it."""


@dataclass(frozen=True)
class Activity:
    state: Literal["idle", "working", "waiting"]
    since: float | None = None


class Startup(StrEnum):
    LOADING = "loading"
    ASKS_FOR_TRUST = "asks for trust"
    SHOWS_DIALOG = "shows a dialog"
    READY = "ready"


class Hold(StrEnum):
    """Why something that is to be typed has to wait."""

    BUSY = "busy"
    STARTING = "starting"
    DIALOG = "dialog"
    TYPING = "typing"
    """Someone is typing at the terminal."""
    DRAFT = "draft"
    """The input box holds a draft that cannot be set aside."""
    UNRESPONSIVE = "unresponsive"


class Held(Exception):
    def __init__(self, why: Hold) -> None:
        super().__init__(why)
        self.why = why


class Step(StrEnum):
    TYPING = "typing"
    SUBMITTING = "attempting"
    WITHDRAWN = "queued"
    """What was typed has been taken out again."""


Progress = Callable[[Step], bool]
"""Called before each step that a crash could cut short. False means that the step is no longer wanted."""


def essence(text: str) -> str:
    """What is left to compare after a program has rewrapped the text and removed invisible characters."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(character for character in composed if not character.isspace() and not is_invisible(character))


def is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
