"""Runs commands, after asking where there is any doubt."""

import inspect
import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from bridge.conversation import late
from bridge.conversation.context import Context
from bridge.conversation.handlers import Action, Arguments, Handlers, Step, on
from bridge.conversation.ordering import LONGEST_WAIT, must_wait
from bridge.conversation.yes_no import DECLINE, yes_no_question
from bridge.messages.message import Kind, Message, main_chat
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, capitalised, first_that_fits, listed
from core import events
from core.errors import CrewError
from core.store.failures import is_store_failure
from intents import RISKY, Command, Intent

log = logging.getLogger(__name__)
BROKEN = Reply("That failed on my side, and was not done.", "The cause is in crewcall.log, in crewcall's home folder.")
CHANGED = "Things have changed since I asked, so I did nothing."


def propose(ctx: Context, commands: Sequence[Command], *, doubtful: bool = False, why: str = "") -> None:
    actions = [action_for(ctx, command) for command in commands]
    if all(action.reads_only for action in actions) and not doubtful:
        return perform(ctx, commands)
    pairs = list(zip(actions, commands, strict=True))
    concerns = [concern for action, command in pairs if action.concern and (concern := action.concern(ctx, command))]
    is_plain_prompt = [command.intent for command in commands] == [Intent.TELL] and not (doubtful or why or concerns)
    if is_plain_prompt and late.hold_if_late(ctx, commands[0], lambda: bound_call(ctx, commands)):
        return None
    why = late.lateness(ctx) or why
    if not (doubtful or why or concerns):
        return perform(ctx, commands)
    question = capitalised(listed([describe(ctx, command) for command in commands])) + "?"
    preface = " ".join(filter(None, [why, *concerns]))
    particulars = [
        action.particulars(ctx, command) if action.particulars else command.text for action, command in pairs
    ]
    headline = first_that_fits(f"{preface} {question}".strip(), question)
    left_out = "" if headline.startswith(preface) and headline.endswith(question) else f"{preface} {question}".strip()
    is_risky = any(command.intent in RISKY or command.intent is Intent.CLEAR for command in commands)
    return ctx.answer(
        yes_no_question(
            Reply(headline, "\n\n".join(filter(None, [left_out, *particulars]))),
            ("Yes", bound_call(ctx, commands)),
            ("No", DECLINE),
            expires_at=time.time() + ctx.settings.confirm_seconds if is_risky else None,
        )
    )


def perform(ctx: Context, commands: Sequence[Command]) -> None:
    for command in commands:
        try:
            with ctx.crew.store.transaction():
                if _is_slow(ctx, command) or must_wait(ctx, command) or _has_yet_to_act(ctx, ctx.message):
                    ctx.inbox.set_deferred(ctx.message, [*ctx.inbox.deferred(ctx.message), asdict(command)])
                    start_lookups(ctx)
                else:
                    _act(ctx, command)
                _speak_of_its_agent(ctx, command)
        except CrewError as error:
            if len(commands) == 1 and ctx.message.kind is Kind.TAP:
                raise  # The whole tap is undone, so its button is not spent.
            ctx.refuse(error)


def is_behind(ctx: Context, chat: str) -> bool:
    """Whether a command that was given in this chat, or a topic of it, has yet to act."""
    unfinished = (message for message in ctx.inbox.with_deferred() if main_chat(message.chat) == main_chat(chat))
    return any(_has_yet_to_act(ctx, message) for message in unfinished)


def describe(ctx: Context, command: Command) -> str:
    wording = action_for(ctx, command).wording
    if callable(wording):
        return wording(ctx, command)
    return wording.format(agent=command.agent or "everyone", project=aloud(command.project or ""), role=command.role)


def action_for(ctx: Context, command: Command) -> Action:
    return ctx.handlers.actions[command.intent]


def bound_call(ctx: Context, commands: Sequence[Command], name: str = "perform") -> Call:
    return Call(
        name,
        {
            "commands": [asdict(command) for command in commands],
            "targets": [action_for(ctx, command).targets(ctx, command) for command in commands],
            "stakes": [_stakes(ctx, command) for command in commands],
        },
    )


def command_button(ctx: Context, label: str, command: Command) -> Button:
    """As if the person had typed the command, for this very agent."""
    return Button(label, bound_call(ctx, [command], "propose"))


def decode_command(fields: Mapping[str, Any]) -> Command:
    return Command(**{**fields, "intent": Intent(fields["intent"])})


def start_lookups(ctx: Context) -> None:
    """Takes, in order, the message's commands that could not be done at once."""

    async def look_up() -> None:
        while lookups := ctx.inbox.deferred(ctx.message):
            step = await _look_up(ctx, decode_command(lookups[0]))
            with ctx.crew.store.transaction():
                ctx.inbox.set_deferred(ctx.message, ctx.inbox.deferred(ctx.message)[1:])
                answer_with(ctx, step)

    ctx.crew.store.after_commit(lambda: ctx.background.kick(("lookups", ctx.message.id), look_up))


def answer_with(ctx: Context, step: Step) -> None:
    """A step that fails is undone, and the person is told so."""
    try:
        with ctx.crew.store.transaction():
            if reply := step():
                ctx.answer(reply)
    except CrewError as error:
        ctx.refuse(error)
    except Exception as error:
        if is_store_failure(error):
            raise
        log.exception("A message could not be handled")
        ctx.answer(BROKEN)


def _is_slow(ctx: Context, command: Command) -> bool:
    return inspect.iscoroutinefunction(action_for(ctx, command).act)


def _has_yet_to_act(ctx: Context, message: Message) -> bool:
    return not all(action_for(ctx, decode_command(fields)).reads_only for fields in ctx.inbox.deferred(message))


def _act(ctx: Context, command: Command) -> None:
    if isinstance(reply := action_for(ctx, command).act(ctx, command), Reply):
        ctx.answer(reply)


def _speak_of_its_agent(ctx: Context, command: Command) -> None:
    for agent in ctx.crew.agents.roster.live():
        if agent.name == command.agent:
            ctx.speak_of(agent)


async def _look_up(ctx: Context, command: Command) -> Step:
    try:
        # Past the limit it is tried all the same, and says for itself what is in its way.
        deadline = time.monotonic() + LONGEST_WAIT
        while must_wait(ctx, command) and time.monotonic() < deadline:
            await ctx.crew.agents.roster.changed.wait(0.05)
        if not _is_slow(ctx, command):
            return lambda: _act(ctx, command)
        looking = action_for(ctx, command).act(ctx, command)
        assert inspect.isawaitable(looking)
        found = await looking
    except CrewError as error:
        found = Reply(error.cause, error.cure)
    except Exception:
        log.exception("%s failed", command.intent)
        found = BROKEN
    return found if callable(found) else lambda: found


def _stakes(ctx: Context, command: Command) -> list[str]:
    stakes = action_for(ctx, command).stakes
    return stakes(ctx, command) if stakes else []


def _still_meant(ctx: Context, arguments: Arguments) -> tuple[list[Command], bool]:
    """The commands that can still be done, and whether more is at stake in them than the person was shown."""
    commands, refusals, has_grown = [], [], False
    for number, command in enumerate(map(decode_command, arguments["commands"])):
        action, agreed = action_for(ctx, command), arguments["targets"][number]
        try:
            targets, stakes = action.targets(ctx, command), _stakes(ctx, command)
        except CrewError as error:
            refusals.append(error)
            continue
        if action.stakes is None and targets != agreed:
            raise CrewError(CHANGED, "Say it again if you still want it.")
        # Older buttons hold no stakes.
        known = arguments["stakes"][number] if "stakes" in arguments else stakes
        has_grown |= not {*targets, *stakes} <= {*agreed, *known}
        commands.append(command)
    if not commands:
        raise refusals[0]
    for refusal in refusals:
        ctx.refuse(refusal)
    return commands, has_grown


def _go_on(ctx: Context, arguments: Arguments, *, is_confirmed: bool) -> None:
    commands, has_grown = _still_meant(ctx, arguments)
    if is_confirmed and not has_grown:
        return perform(ctx, commands)
    return propose(ctx, commands, why=CHANGED if has_grown else "")


def _only_look(ctx: Context, arguments: Arguments) -> bool:
    return all(action_for(ctx, decode_command(fields)).reads_only for fields in arguments["commands"])


def _came_to_nothing(ctx: Context, event: events.OrderFailed) -> None:
    if ctx.cause and ctx.cause.kind is Kind.TAP:
        ctx.outbox.unspend(ctx.cause.text)


HANDLERS = Handlers(
    taps={
        **late.HANDLERS.taps,
        "perform": partial(_go_on, is_confirmed=True),
        "propose": partial(_go_on, is_confirmed=False),
    },
    repeatable={"propose": _only_look},
    notices=(on(events.OrderFailed, _came_to_nothing),),
)
