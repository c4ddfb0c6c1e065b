"""Runs the handlers of commands and buttons, in the order given, once each.

Most run in their message's transaction. One that reads from a host first, or has to wait for something slower that
came before it, is left pending: it is stored with its message, and removed in the transaction in which it acts.
"""

import inspect
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any

from bridge.conversation.context import Context
from bridge.conversation.handlers import Act
from bridge.messages.chat import Chat
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Call, Reply, decode_button
from core.agents import Agent, State, orders
from core.errors import CrewError, OutOfReach, RequestClosed
from core.hosts import LOCAL
from core.lifecycle.state import Status
from core.store.failures import is_store_failure
from intents import ALL, Command, Intent
from intents.commands import FOR_EVERYONE

log = logging.getLogger(__name__)
LONGEST_WAIT = 30
# The whole chat waits meanwhile.
LONGEST_WAIT_FOR_A_HOST = 3
BROKEN = Reply("That failed on my side, and was not done.", "The cause is in crewcall.log, in crewcall's home folder.")
EXPIRED = "That question has expired, so I did nothing."
SAY_IT_AGAIN = "Say it again if you still want it."
CLOSED = "That question is no longer open."
TOGETHER = "everyone"
_NEED_THE_COORDINATOR = frozenset(
    {Intent.START, Intent.CREATE, Intent.RESUME, Intent.TEAMMATE, Intent.PLAN_WRITE, Intent.PLAN_RESUME}
)
_CHOOSE_A_HOST = frozenset({Intent.CREATE, Intent.TEAMMATE, Intent.PLAN_RUN, Intent.PLAN_WRITE, Intent.CHECK})


@dataclass(frozen=True)
class Slash:
    name: str
    words: str


@dataclass(frozen=True)
class Press:
    """A tap, or words that amount to one."""

    button: Button
    entry_id: int | None = None
    """The message whose button is used up, or whose question is closed, when the handler acts."""


Task = Command | Slash | Press


def perform(ctx: Context, commands: Sequence[Command]) -> None:
    """Without asking, but for those that always do. One that is refused does not stop the others."""
    if any(command.when for command in commands):
        return put_off(ctx, commands)
    if always_asks(ctx, commands):
        return propose(ctx, commands)
    for alike in grouped(commands):
        try:
            with ctx.crew.store.transaction():
                run(ctx, as_task(alike))
                for agent in ctx.roster.live():
                    if agent.name == alike[-1].agent:
                        ctx.note_mention(agent)
        except CrewError as error:
            if len(commands) == 1 and ctx.message.kind is Kind.TAP:
                raise  # The whole tap is undone, so its button can be used again.
            ctx.refuse(error)
    return None


def grouped(commands: Sequence[Command]) -> list[list[Command]]:
    """Those that differ only in their agent stay together."""
    runs = (list(alike) for _, alike in groupby(commands, lambda one: replace(one, agent=None)))
    return [
        group for alike in runs for group in ([alike] if alike[0].intent in FOR_EVERYONE else [[one] for one in alike])
    ]


def as_task(alike: Sequence[Command]) -> Task:
    """`commands/everyone.py` acts on several agents, with one reply."""
    if alike[0].intent not in FOR_EVERYONE or (len(alike) == 1 and alike[0].agent != ALL):
        return alike[0]
    return Press(Button("", Call(TOGETHER, {"commands": [asdict(command) for command in alike]})))


def always_asks(ctx: Context, commands: Sequence[Command]) -> bool:
    return any(command.intent in ctx.handlers.proposers for command in commands)


def propose(ctx: Context, commands: Sequence[Command], preface: str = "") -> None:
    """`proposals.py` looks at the host, and asks one question about them all."""
    arguments = {"commands": [asdict(command) for command in commands], "preface": preface}
    run(ctx, Press(Button("", Call("proposal.ask", arguments))))


def put_off(ctx: Context, commands: Sequence[Command], *, doubtful: bool = False, why: str = "") -> None:
    """For a message with a `when` in it. `commands/later.py` takes it from here."""
    arguments = {"commands": [asdict(command) for command in commands], "doubtful": doubtful, "why": why}
    run(ctx, Press(Button("", Call("later.give", arguments))))


def run(ctx: Context, task: Task) -> None:
    handler = _handler(ctx, task)
    if inspect.iscoroutinefunction(handler) or must_wait(ctx, task) or _has_yet_to_act(ctx, ctx.message):
        ctx.inbox.set_pending(ctx.message, [*ctx.inbox.pending(ctx.message), asdict(task)])
    else:
        _act(ctx, task, handler)


async def run_pending(ctx: Context) -> None:
    while tasks := _pending(ctx, ctx.message):
        act = await _wait_and_read(ctx, tasks[0])
        with ctx.crew.store.transaction():
            ctx.inbox.set_pending(ctx.message, ctx.inbox.pending(ctx.message)[1:])
            answer_with(ctx, act)


def answer_with(ctx: Context, act: Act) -> None:
    """If it fails, it is undone and the person is told so."""
    try:
        with ctx.crew.store.transaction():
            if reply := act():
                ctx.answer(reply)
    except (CrewError, OutOfReach) as error:
        ctx.refuse(error)
    except Exception as error:
        if is_store_failure(error):
            raise
        log.exception("A message could not be handled")
        ctx.answer(BROKEN)
    # A tap is acknowledged once its handler has acted, and a decision once the agent has taken it.
    if not (_presses(ctx, ctx.message) or ctx.agents.requests.is_answer_due(ctx.message.origin)):
        ctx.notifier.acknowledge(ctx.message)


def _decode_command(fields: Mapping[str, Any]) -> Command:
    return Command(**{**fields, "intent": Intent(fields["intent"])})


def commands_in(stored: Mapping[str, Any]) -> list[Command]:
    """Of a button's arguments, or anything else that keeps them under `commands`."""
    return [_decode_command(fields) for fields in stored["commands"]]


def is_behind(ctx: Context, chat: Chat) -> bool:
    """Whether something that was asked in this chat, or a topic of it, has yet to act."""
    return bool(_next_to_act(ctx, chat))


def is_behind_a_read(ctx: Context, chat: Chat) -> bool:
    return any(inspect.iscoroutinefunction(_handler(ctx, task)) for task in _next_to_act(ctx, chat))


def hosts_awaited(ctx: Context, chat: Chat) -> set[str]:
    """Of the agents that the chat's pending commands are about. Anything else counts as this machine's."""
    hosts = {agent.name: agent.host for agent in ctx.roster.live()}

    def hosts_of(task: Task) -> set[str]:
        if isinstance(task, Press) and "commands" in task.button.call.arguments:
            return set().union(*map(hosts_of, commands_in(task.button.call.arguments)))
        return {hosts.get(task.agent or "", LOCAL) if isinstance(task, Command) and not task.to else LOCAL}

    return set().union(*(hosts_of(task) for one in _yet_to_act(ctx, chat) for task in _pending(ctx, one)))


def _yet_to_act(ctx: Context, chat: Chat) -> list[Message]:
    return [one for one in ctx.inbox.with_pending() if one.chat.main == chat.main and _has_yet_to_act(ctx, one)]


def _next_to_act(ctx: Context, chat: Chat) -> list[Task]:
    return [_pending(ctx, message)[0] for message in _yet_to_act(ctx, chat)]


def must_wait(ctx: Context, task: Task) -> bool:
    """Most commands have taken effect once they are stored. These depend on something slower."""
    crew = ctx.crew
    match task:
        case Command(intent) if intent in _NEED_THE_COORDINATOR and crew.coordinator.is_about_to_stop():
            return True
        case Command(intent, project=str(name), host=host) if intent in _CHOOSE_A_HOST and crew.placement.is_undecided(
            name, host
        ):
            return True
        case Command(Intent.STOP):
            return crew.coordinator.session.status is Status.STARTING
        case Command(Intent.CREATE | Intent.RESUME, name):
            # One that is ending still has its name, and its place under the limit.
            ending = [agent.name for agent in crew.agents.roster.live() if agent.ending and not agent.out_of_reach]
            return name in ending or (
                bool(ending) and (name == ALL or any(crew.agents.room(one.name) <= 0 for one in crew.machines))
            )
        case Command(Intent.INTERRUPT, name):
            return any(_is_getting_a_prompt(ctx, agent) for agent in crew.agents.roster.live() if agent.name == name)
        case Command(Intent.TEAMMATE | Intent.PLAN_WRITE):
            return crew.teammates.is_applying_a_patch()
        case Press(Button(call=call)) if call.name == TOGETHER:
            return any(must_wait(ctx, command) for command in commands_in(call.arguments))
        case Press():
            return _follows_another_press(ctx, task)
    return False


def _is_getting_a_prompt(ctx: Context, agent: Agent) -> bool:
    """An interruption goes ahead of an agent's queue, so it would miss the turn that it was meant for."""
    unfinished = ctx.agents.orders.unfinished(agent)
    is_on_its_way = any(order.kind is orders.Kind.PROMPT and order.held_for is None for order in unfinished)
    waited = time.time() - max([agent.launched_at, *(order.since for order in unfinished)])
    if agent.host != LOCAL and (agent.out_of_reach or waited > LONGEST_WAIT_FOR_A_HOST):
        return False
    return agent.state is State.STARTING or (is_on_its_way and not agent.ending)


def _follows_another_press(ctx: Context, press: Press) -> bool:
    """One that reads a host waits for the earlier ones of its chat. Any other waits only for those on its message."""
    reads_first, chat = inspect.iscoroutinefunction(_handler(ctx, press)), ctx.message.chat.main
    return any(
        reads_first or other.entry_id == press.entry_id
        for message in ctx.inbox.with_pending()
        if message.id < ctx.message.id and message.chat.main == chat
        for other in _presses(ctx, message)
    )


def _pending(ctx: Context, message: Message) -> list[Task]:
    def decode(fields: Mapping[str, Any]) -> Task:
        if "button" in fields:
            return Press(decode_button(fields["button"]), fields["entry_id"])
        return _decode_command(fields) if "intent" in fields else Slash(**fields)

    return [decode(fields) for fields in ctx.inbox.pending(message)]


def _presses(ctx: Context, message: Message) -> list[Press]:
    return [task for task in _pending(ctx, message) if isinstance(task, Press)]


def _has_yet_to_act(ctx: Context, message: Message) -> bool:
    def reads_only(task: Task) -> bool:
        if isinstance(task, Command):
            return ctx.handlers.commands[task.intent].reads_only
        return isinstance(task, Slash) and ctx.handlers.slashes[task.name].reads_only

    return not all(map(reads_only, _pending(ctx, message)))


def _handler(ctx: Context, task: Task) -> Callable[[], Any]:
    match task:
        case Command():
            return partial(ctx.handlers.commands[task.intent].run, ctx, task)
        case Slash(name, words):
            return partial(ctx.handlers.slashes[name].run, ctx, words)
        case Press(button):
            return partial(ctx.handlers.buttons[button.call.name].run, ctx, button.call.arguments)


async def _wait_and_read(ctx: Context, task: Task) -> Act:
    try:
        # Past the limit it is tried all the same, and says for itself what is in its way.
        deadline = time.monotonic() + LONGEST_WAIT
        while must_wait(ctx, task) and time.monotonic() < deadline:
            await ctx.roster.changed.wait(0.05)
        handler = _handler(ctx, task)
        if not inspect.iscoroutinefunction(handler) or _is_used_up(ctx, task):
            return partial(_act, ctx, task, handler)
        found = await handler()
        return partial(_act, ctx, task, found if callable(found) else lambda: found)
    except (CrewError, OutOfReach) as error:
        return partial(ctx.refuse, error)
    except Exception:
        log.exception("A pending command failed")
        return lambda: BROKEN


def _act(ctx: Context, task: Task, act: Act) -> None:
    """A button is used up together with its effect, so one whose handler refuses can be tapped again."""
    if isinstance(task, Press) and task.entry_id:
        entry, button = ctx.outbox.get(task.entry_id), task.button
        if _is_used_up(ctx, task):
            return _refuse_press(ctx, entry, button)
        if button.closes:
            # In every chat that was asked, or each could answer once.
            for copy in ctx.outbox.copies(entry):
                if copy.asks:
                    ctx.outbox.close(copy, f"→ {button.label}")
        elif not _is_repeatable(ctx, button):
            ctx.outbox.spend(entry, button)
    return ctx.answer(reply) if (reply := act()) else None


def _is_used_up(ctx: Context, task: Task) -> bool:
    if not (isinstance(task, Press) and task.entry_id):
        return False
    entry, button = ctx.outbox.get(task.entry_id), task.button
    if button.closes:
        return not entry.is_open
    return ctx.outbox.is_spent(entry, button) and not _is_repeatable(ctx, button)


def _is_repeatable(ctx: Context, button: Button) -> bool:
    repeatable = ctx.handlers.buttons[button.call.name].repeatable
    return repeatable(ctx, button.call.arguments) if callable(repeatable) else repeatable


def _refuse_press(ctx: Context, entry: OutboxEntry, button: Button) -> None:
    if not (button.closes and entry.asks):
        raise RequestClosed(CLOSED if button.closes else "That button has been used already.")
    ctx.outbox.close(entry, "Expired.")
    ctx.answer(Reply(EXPIRED, SAY_IT_AGAIN))
