"""The four kinds of handler: for a command, a button, the answer to a question, and an event.

A command's or a button's handler runs in the message's transaction. It returns a reply, or None if an event will bring
one. To look at a host first, make it `async`: it then runs outside any transaction, and again after a crash, so it
must only read. It returns a reply, or a function that acts. That function runs once, in the transaction of its reply.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from bridge.messages.reply import Call, Reply
from core.events import Event
from intents import ALL, Command, Intent

if TYPE_CHECKING:
    from bridge.conversation.context import Context

T = TypeVar("T")
Arguments = Mapping[str, Any]
Part = Literal["to", "kind", "all"]
Act = Callable[[], Reply | None]
Handler = Callable[["Context", T], Reply | Awaitable[Reply | Act] | None]
AboutCommand = Callable[["Context", Command], T]


@dataclass(frozen=True)
class OpenQuestion:
    """A question of the bot's, as it stands to the message in hand."""

    arguments: Arguments
    is_replied_to: bool
    is_fresh: bool
    """The message replies to it, or is the first that does anything since it was asked."""


@dataclass(frozen=True)
class Proposal:
    """What a command would do as things stand on the host. See `Handlers.proposal`."""

    deed: str
    """For the question: "merge Betty's 2 commits into main"."""
    detail: str
    shown: Sequence[str | None]
    """What a yes is bound to, such as the ids of commits."""
    act: Act


Proposer = Callable[["Context", Command], Awaitable[Proposal | Reply]]


def _the_named_agent(ctx: "Context", command: Command) -> list[str]:
    return [] if command.agent in (None, ALL) else [ctx.agent(command).tag]


@dataclass(frozen=True)
class CommandHandler:
    run: Handler[Command]
    help: str
    describe: str | AboutCommand[str]
    reads_only: bool
    concern: AboutCommand[str | None] | None
    details: AboutCommand[str] | None
    targets: AboutCommand[list[str]]
    stakes: AboutCommand[list[str]] | None
    also: tuple[Part, ...]


@dataclass(frozen=True)
class SlashHandler:
    run: Handler[str]
    help: str
    reads_only: bool


@dataclass(frozen=True)
class ButtonHandler:
    run: Handler[Arguments]
    repeatable: bool | Callable[["Context", Arguments], bool]


AnswerHandler = Callable[["Context", OpenQuestion], Call | None]
C = TypeVar("C", bound=Handler[Command])
S = TypeVar("S", bound=Handler[str])
B = TypeVar("B", bound=Handler[Arguments])
E = TypeVar("E", bound=Event)
EventHandler = Callable[["Context", E], None]


@dataclass(frozen=True)
class Handlers:
    """Each module has its own, and `include` joins them. The names of buttons and questions are stored with the
    messages that carry them, so a released one must keep its name and its arguments."""

    commands: dict[Intent, CommandHandler] = field(default_factory=dict)
    slashes: dict[str, SlashHandler] = field(default_factory=dict)
    buttons: dict[str, ButtonHandler] = field(default_factory=dict)
    answers: dict[str, AnswerHandler] = field(default_factory=dict)
    proposers: dict[Intent, Proposer] = field(default_factory=dict)
    events: list[tuple[type[Event], EventHandler[Any]]] = field(default_factory=list)

    def command(
        self,
        intent: Intent,
        *,
        help: str,
        describe: str | AboutCommand[str],
        reads_only: bool = False,
        concern: AboutCommand[str | None] | None = None,
        details: AboutCommand[str] | None = None,
        targets: AboutCommand[list[str]] = _the_named_agent,
        stakes: AboutCommand[list[str]] | None = None,
        also: tuple[Part, ...] = (),
    ) -> Callable[[C], C]:
        """For a command that can be spoken, typed, sent with a slash or put on a button.

        help: its line on the help page.
        describe: what it would do, for a confirmation: "kill {agent}".
        reads_only: it changes nothing, so it goes ahead of commands that wait.
        concern: why to ask first, even when it was understood for certain.
        details: what a confirmation shows in full, if not the command's text.
        targets: a confirmation or a button holds only while these stay the same.
        stakes: what else would be lost. A yes then holds while targets and stakes only shrink.
        also: the parts of a command that it can honour. One with any other part is refused before it gets here.
        """
        options = (help, describe, reads_only, concern, details, targets, stakes, also)
        return _decorator(lambda run: _add(self.commands, {intent: CommandHandler(run, *options)}))

    def proposal(
        self,
        intent: Intent,
        *,
        help: str,
        describe: str | AboutCommand[str],
        targets: AboutCommand[list[str]] = _the_named_agent,
    ) -> Callable[[Proposer], Proposer]:
        """For a command that looks at a host to say exactly what it will do, and then always asks, once.

        The handler only reads. It runs for the question and again for the yes, and its `act` is called only if `shown`
        is the same both times. It returns a reply instead when there is nothing to ask.
        """

        def register(propose: Proposer) -> None:
            self.command(intent, help=help, describe=describe, targets=targets)(_never_run_unasked)
            _add(self.proposers, {intent: propose})

        return _decorator(register)

    def slash(self, name: str, *, help: str, reads_only: bool = False) -> Callable[[S], S]:
        """For a command with no spoken form. It gets the words after its name."""
        return _decorator(lambda run: _add(self.slashes, {name: SlashHandler(run, help, reads_only)}))

    def button(
        self, name: str, *, repeatable: bool | Callable[["Context", Arguments], bool] = False
    ) -> Callable[[B], B]:
        """For `Button(label, Call(name, arguments))`. A button works once, unless a repeat is harmless."""
        return _decorator(lambda run: _add(self.buttons, {name: ButtonHandler(run, repeatable)}))

    def answer(self, name: str) -> Callable[[AnswerHandler], AnswerHandler]:
        """For `Reply(question=Call(name, arguments))`. It changes nothing: it returns the button's call that the
        message's words amount to, or None if they do not answer this question."""
        return _decorator(lambda run: _add(self.answers, {name: run}))

    def event(self, *kinds: type[E]) -> Callable[[EventHandler[E]], EventHandler[E]]:
        """It runs in the event's transaction, so what it says is said once."""
        return _decorator(lambda run: self.events.extend((kind, run) for kind in kinds))

    def include(self, other: "Handlers") -> None:
        _add(self.commands, other.commands)
        _add(self.proposers, other.proposers)
        _add(self.slashes, other.slashes)
        _add(self.buttons, other.buttons)
        _add(self.answers, other.answers)
        self.events.extend(other.events)


def _never_run_unasked(ctx: "Context", command: Command) -> None:
    raise AssertionError(f"{command.intent} acts only through its proposal")


def _decorator(register: Callable[[Any], None]) -> Callable[[T], T]:
    def decorate(function: T) -> T:
        register(function)
        return function

    return decorate


def _add(known: dict[Any, T], more: Mapping[Any, T]) -> None:
    if taken := known.keys() & more.keys():
        raise ValueError(f"There are two handlers for {taken}")
    known.update(more)
