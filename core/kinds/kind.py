"""The one door to an agent's program. Its verbs are about meaning, since one program takes keys and another calls."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Literal, Protocol

from core.hosts import LOCAL, Pane
from core.kinds.reports import Report
from core.kinds.request import Ask, Outcome, Request

# What every agent was before there were several kinds.
FIRST_KIND = "claude"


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


class Mode(StrEnum):
    """How much an agent does without asking."""

    DEFAULT = "default"
    ACCEPT_EDITS = "acceptEdits"
    PLAN = "plan"
    AUTO = "auto"
    BYPASS = "bypassPermissions"
    DONT_ASK = "dontAsk"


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
    OUT_OF_REACH = "out_of_reach"
    """The link to its host is down."""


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


@dataclass(frozen=True)
class RunningSession:
    """One that the person has started by hand, in their own tmux."""

    socket: str
    pane: str
    pid: int
    session_id: str
    folder: str
    transcript: str
    title: str
    kind: str = FIRST_KIND
    host: str = LOCAL


@dataclass(frozen=True)
class Screen:
    coloured: str
    text: str
    has_dialog: bool
    """Anything but the agent's own input box has the keyboard."""
    fingerprint: str
    """It changes with all that a person would notice, and not with a spinner or a timer."""
    progress: str | None
    """The conversation alone, for telling a stall. None while the screen shows that no turn is running."""
    has_unsent_text: bool
    has_text_field: bool
    permission_mode: str | None
    context_line: tuple[int, str] | None
    """The percentage used and the tokens left, if crewcall's status line shows them."""


class AgentKind(Protocol):
    """A call raises ToolUnusable when the agent cannot be reached just now, and Refused when it will not do it."""

    name: str
    """In the settings, the store and the API."""
    title: str
    caveat: str
    """Set by `check` for a version that was never tested, with the cure."""
    login_cure: str
    rules_cure: str
    """How the person removes a rule that the program has saved."""
    can_use_glm: bool
    reports_cost: bool
    carries_on_at_reset: bool
    """By itself, after a usage limit."""
    modes: Sequence[Mode]
    """Those that a running agent can be put in."""

    async def listen(self, on_news: Callable[[str], None]) -> None:
        """`on_news` is given the tag of an agent that has something to `read`."""

    def close(self) -> None: ...

    async def is_installed(self) -> bool:
        """Asked before each message, so it starts no program."""

    async def check(self) -> str:
        """Its version, if it can run an agent."""

    async def examine(self) -> str:
        """For the doctor: its version, log-in and place, if all is well."""

    async def ask_once(self, prompt: str, role: str, model: str, folder: Path, seconds: float) -> str:
        """One answer, with no tools and no agent. A model that is another kind's gives way to its own default."""

    # Starting and ending

    async def prepare(self, session: Session, launch: Launch) -> tuple[Path, str | None]:
        """The script that its pane runs, and the id of its conversation if that is a new one."""

    async def startup(self, session: Session, *, on_glm: bool, is_slow: bool) -> tuple[Startup, Screen]: ...

    async def trust(self, session: Session) -> None:
        """Its folder, when it asks."""

    async def running_sessions(self) -> list[RunningSession]: ...

    async def adopt(self, session: Session) -> Session:
        """Finds the running session with this process id, and tags its pane."""

    async def ask_to_exit(self, session: Session) -> bool:
        """Whatever is on its screen, and approving nothing. False if it could not be asked."""

    async def forget(self, tag: str) -> None: ...

    # Following

    async def read(self, session: Session) -> Batch:
        """Until the cursor has been stored, it gives the same reports again."""

    async def acknowledge(self, session: Session, batch: Batch) -> None: ...

    async def activity(self, session: Session, *, may_look: bool) -> Activity | None:
        """None where it cannot be told just now. Looking at the screen costs more."""

    async def is_busy(self, session: Session) -> bool: ...

    async def screen(self, session: Session) -> Screen: ...

    def read_screen(self, coloured: str) -> Screen: ...

    def reset_time(self, said: str, after: float) -> float | None:
        """When a usage limit resets, if its message says."""

    def read_team_news(self, name: str, payload: Mapping[str, Any]) -> tuple[dict[str, Any], str, str] | None:
        """Of a `TeamNews`: the entry for a project's `completed_tasks`, the log's name and its line."""

    # Prompts

    def as_prompt(self, words: str) -> str:
        """The person's words, made safe from being taken for one of the program's own commands."""

    async def deliver(self, session: Session, text: str, progress: Progress) -> bool:
        """A prompt, or a slash command: every kind takes `/compact` and `/clear`.

        Raises Held if it has to wait. Returns whether it was seen to leave; only a report says that it arrived.
        """

    async def deliver_again(self, session: Session, text: str) -> None:
        """Only if it is seen not to have left."""

    async def take_back(self, session: Session, text: str) -> bool:
        """For one that was cut short. Whether it was found undelivered, in whole or in part, and is now gone."""

    async def remove_returned(self, session: Session, text: str, seconds: float = 0) -> bool:
        """A prompt that is refused, or interrupted early, can be given back. Whether it was, within that time."""

    async def pull_back(self, session: Session, text: str) -> bool:
        """Tries to take a prompt out of the program's own queue. `PromptPulledBack` shows that it was still there."""

    async def shows_refusal(self, session: Session, text: str) -> bool:
        """For a refusal that makes no report."""

    # Requests

    def read_ask(self, payload: Mapping[str, Any]) -> Ask: ...

    async def is_asking(self, session: Session, request: Request) -> bool | None:
        """None where it cannot be told just now."""

    async def answer(self, session: Session, request: Request, mode: Mode | None = None) -> Outcome:
        """With its outcome. Returns that, or ELSEWHERE, UNSAVED or UNSURE, as the program shows. Safe to repeat.

        An approval may bring `mode` with it, ahead of the agent's next request.
        """

    # Controls

    def pausing_tools(self, session: Session) -> AbstractAsyncContextManager[None]:
        """Meanwhile a tool waits, for some seconds at most, before it is reported and run, if the kind can do so."""

    async def leave_note(self, session: Session, note: str) -> None:
        """The model reads it with the next prompt, whoever types that. It replaces one that has not been read."""

    async def interrupt(self, session: Session, *, is_stopping: bool) -> bool | None:
        """Whether it was seen to stop. None if it was doing nothing. `is_stopping` if a refusal has told it to."""

    async def stay_stopped(self, session: Session) -> None:
        """Keeps it from carrying on by itself when the usage limit resets."""

    async def switch_model(self, session: Session, model: str, progress: Progress) -> str:
        """For this session only. Returns the model's name."""

    async def switch_mode(self, session: Session, mode: Mode) -> None:
        """For this session only, also in mid-turn. Raises Held if it has to wait. Safe to repeat."""

    async def press(self, session: Session, key: str) -> Screen: ...

    async def fill_form(self, session: Session, words: str) -> Screen | None:
        """None if no field waits for words."""


def essence(text: str) -> str:
    """What is left to compare after a program has rewrapped the text and removed invisible characters."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(character for character in composed if not character.isspace() and not is_invisible(character))


def is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
