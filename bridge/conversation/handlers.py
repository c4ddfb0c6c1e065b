"""How a subject (ending agents, say) joins the conversation on every channel."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from bridge.conversation.context import Context
from bridge.messages.reply import Reply
from core.digest import Digest
from core.events import Event
from intents import Command, Intent

E = TypeVar("E", bound=Event)
Arguments = Mapping[str, Any]
Step = Callable[[], Reply | None]


class Relation(Enum):
    """How a message stands to an open question."""

    REPLY = auto()
    NEXT = auto()
    LATER = auto()


Answer = Callable[[Context, Arguments, Relation], Step | None]


@dataclass(frozen=True)
class Section:
    """What a subject adds to the status or to a digest."""

    summary: str
    """A few words for the headline: "2 teammates done"."""
    title: str
    lines: list[str]


def the_named_agent(ctx: Context, command: Command) -> list[str]:
    return [ctx.agent(command).tag] if command.agent else []


@dataclass(frozen=True)
class Action:
    act: Callable[[Context, Command], Reply | Awaitable[Reply | Step] | None]
    """A plain function runs in the message's transaction, and returns None if a notice will answer. A coroutine
    function runs afterwards, and again after a crash, so it must only read; a step that it returns
    runs in the transaction that stores the reply."""
    summary: str
    wording: str | Callable[[Context, Command], str]
    """What it would do, for a confirmation: "kill {agent}"."""
    reads_only: bool = False
    concern: Callable[[Context, Command], str | None] | None = None
    """Why to ask first, even when it was understood for certain."""
    particulars: Callable[[Context, Command], str] | None = None
    """What a confirmation must show in full."""
    targets: Callable[[Context, Command], list[str]] = the_named_agent
    """A confirmation or a button holds only while these stay the same."""
    stakes: Callable[[Context, Command], list[str]] | None = None
    """For a command that ends things: what would be lost besides its targets. A yes then holds while both only
    shrink, and is asked for again if either grows."""


@dataclass(frozen=True)
class Slash:
    """A slash command that has no spoken form."""

    act: Callable[[Context, str], Reply | None]
    summary: str
    reads_only: bool = False


@dataclass(frozen=True)
class Notice(Generic[E]):
    """It runs in the event's transaction, so what it says is said once."""

    event: type[E]
    tell: Callable[[Context, E], None]


def on(event: type[E], tell: Callable[[Context, E], None]) -> Notice[Any]:
    return Notice(event, tell)


@dataclass(frozen=True)
class Handlers:
    actions: Mapping[Intent, Action] = field(default_factory=dict)
    slashes: Mapping[str, Slash] = field(default_factory=dict)
    taps: Mapping[str, Callable[[Context, Arguments], Reply | None]] = field(default_factory=dict)
    repeatable: Mapping[str, Callable[[Context, Arguments], bool]] = field(default_factory=dict)
    """A button is spent by its first tap, unless this says that another is harmless: it only looks, or it refuses a
    repeat in its own words."""
    answers: Mapping[str, Answer] = field(default_factory=dict)
    """Each says, without acting, whether the message answers its question, and if so what to do."""
    notices: tuple[Notice[Any], ...] = ()
    chores: tuple[tuple[float, Callable[[Context], Awaitable[None]]], ...] = ()
    """Each with the seconds between its runs."""
    status_parts: tuple[Callable[[Context], Section | None], ...] = ()
    digest_parts: tuple[Callable[[Context, Digest], Section | None], ...] = ()


def always_repeatable(*taps: str) -> Mapping[str, Callable[[Context, Arguments], bool]]:
    return dict.fromkeys(taps, lambda ctx, arguments: True)


def combine(handlers: Iterable[Handlers]) -> Handlers:
    combined: dict[str, Any] = {part.name: getattr(Handlers(), part.name) for part in fields(Handlers)}
    for subject in handlers:
        for name, so_far in combined.items():
            more = getattr(subject, name)
            if isinstance(so_far, dict) and (clash := so_far.keys() & more.keys()):
                raise ValueError(f"Two subjects define {clash}")
            combined[name] = so_far | more if isinstance(so_far, dict) else so_far + more
    return Handlers(**combined)
