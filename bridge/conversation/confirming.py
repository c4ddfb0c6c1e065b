"""Asks before a command runs, where there is any doubt. A yes, or a button, holds only for what the person saw."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from bridge.conversation import late
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, CommandHandler, Handlers
from bridge.conversation.questions import confirmation, yes_no_question
from bridge.conversation.running import SAY_IT_AGAIN, always_asks, commands_in, grouped, perform, propose, put_off
from bridge.conversation.unsupported import cannot_do_yet
from bridge.messages.message import Kind
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import aloud, capitalised, first_that_fits, listed
from bridge.wording.voice_notes import quoting
from core import events
from core.agents import Agent
from core.errors import CrewError
from intents import ALL, RISKY, Command, Intent
from intents.reviews import as_handover

handlers = Handlers()
CHANGED = "Things have changed since I asked, so I did nothing."


def run_or_confirm(ctx: Context, commands: Sequence[Command], *, doubtful: bool = False, why: str = "") -> None:
    """Runs the commands, or asks whether to."""
    if refusal := cannot_do_yet(ctx.handlers, commands):
        return ctx.answer(refusal)
    commands = [as_handover(command, ctx.world) for command in commands]
    if any(command.when for command in commands):
        return put_off(ctx, commands, doubtful=doubtful, why=f"{late.lateness(ctx)} {why}".strip())
    pairs = [(_handler(ctx, command), command) for command in commands]
    if all(handler.reads_only for handler, _ in pairs) and not doubtful:
        return perform(ctx, commands)
    concerns = [concern for handler, one in pairs if handler.concern and (concern := handler.concern(ctx, one))]
    is_plain_prompt = [command.intent for command in commands] == [Intent.TELL] and not (doubtful or why or concerns)
    if is_plain_prompt and late.hold_if_late(ctx, commands[0], lambda: bound_call(ctx, commands)):
        return None
    why = f"{late.lateness(ctx)} {why}".strip()
    preface = " ".join(filter(None, [why, *concerns]))
    if always_asks(ctx, commands):
        return propose(ctx, commands, preface)
    return ctx.answer(_question(ctx, commands, preface)) if doubtful or preface else perform(ctx, commands)


def details_of(ctx: Context, command: Command) -> str | None:
    return show(ctx, command) if (show := _handler(ctx, command).details) else command.text


def asking(deeds: str, details: Sequence[str | None], preface: str) -> Reply:
    question = capitalised(deeds) + "?"
    whole = f"{preface} {question}".strip()
    headline = first_that_fits(whole, question)
    unshown = "" if headline == whole else whole
    return Reply(headline, "\n\n".join(filter(None, [unshown, *details])), spoken=unshown)


def _question(ctx: Context, commands: Sequence[Command], preface: str) -> Reply:
    distinct = [alike[0] for alike in grouped(commands)]
    reply = asking(describe(ctx, commands), [details_of(ctx, one) for one in distinct], preface)
    if words := " ".join(one.text for one in distinct if one.text and not _handler(ctx, one).details):
        reply = replace(reply, spoken=quoting(reply.voiced, words))
    if any(command.intent in RISKY or command.intent is Intent.CLEAR for command in commands):
        return confirmation(ctx, reply, bound_call(ctx, commands))
    return yes_no_question(reply, ("Yes", bound_call(ctx, commands)))


def describe(ctx: Context, commands: Sequence[Command]) -> str:
    return listed([_describe_one(ctx, _as_one(alike)) for alike in grouped(commands)])


def _as_one(alike: Sequence[Command]) -> Command:
    return replace(alike[0], agent=listed([one.agent or "" for one in alike])) if alike[1:] else alike[0]


def _describe_one(ctx: Context, command: Command) -> str:
    wording = _handler(ctx, command).describe
    if callable(wording):
        return wording(ctx, command)
    agent = "everyone" if command.agent in (None, ALL) else command.agent
    where = f" on {command.host}" if command.host and command.project else ""
    return wording.format(agent=agent, project=aloud(command.project or ""), role=command.role) + where


def command_button(ctx: Context, label: str, *commands: Command) -> Button:
    """As if the person had typed the commands, for these very agents."""
    return Button(label, bound_call(ctx, commands, "propose"))


def bound_call(ctx: Context, commands: Sequence[Command], name: str = "perform") -> Call:
    """Performs the commands, if their targets are still the same by then."""
    return Call(
        name,
        {
            "commands": [asdict(command) for command in commands],
            "targets": [_handler(ctx, command).targets(ctx, command) for command in commands],
            "stakes": [_stakes(ctx, command) for command in commands],
        },
    )


@handlers.button("perform")
def _confirmed(ctx: Context, arguments: Arguments) -> None:
    commands, has_grown = still_meant(ctx, arguments)
    return run_or_confirm(ctx, commands, why=CHANGED) if has_grown else perform(ctx, commands)


def _only_read_or_ask(ctx: Context, arguments: Arguments) -> bool:
    commands = commands_in(arguments)
    return always_asks(ctx, commands) or all(_handler(ctx, command).reads_only for command in commands)


@handlers.button("propose", repeatable=_only_read_or_ask)
def _tapped(ctx: Context, arguments: Arguments) -> None:
    commands, has_grown = still_meant(ctx, arguments)
    run_or_confirm(ctx, commands, why=CHANGED if has_grown else "")


@handlers.event(events.OrderFailed)
def _let_it_be_tapped_again(ctx: Context, event: events.OrderFailed) -> None:
    if ctx.cause and ctx.cause.kind is Kind.TAP:
        ctx.outbox.unspend(ctx.cause.text)


def still_meant(ctx: Context, arguments: Arguments) -> tuple[list[Command], bool]:
    """The commands that can still be done, and whether more is at stake in them than the person was shown."""
    commands, refusals, has_grown = [], [], False
    for number, command in enumerate(commands_in(arguments)):
        handler, agreed = _handler(ctx, command), arguments["targets"][number]
        try:
            targets, stakes = handler.targets(ctx, command), _stakes(ctx, command)
        except CrewError as error:
            refusals.append(error)
            continue
        if handler.stakes is None and targets != agreed:
            raise CrewError(CHANGED, SAY_IT_AGAIN)
        # Older buttons hold no stakes.
        known = arguments["stakes"][number] if "stakes" in arguments else stakes
        has_grown |= not {*targets, *stakes} <= {*agreed, *known}
        commands.append(command)
    if not commands:
        raise refusals[0]
    for refusal in refusals:
        ctx.refuse(refusal)
    return commands, has_grown


def _handler(ctx: Context, command: Command) -> CommandHandler:
    return ctx.handlers.commands[command.intent]


def _stakes(ctx: Context, command: Command) -> list[str]:
    stakes = _handler(ctx, command).stakes
    return stakes(ctx, command) if stakes else []


def way_to_answer(ctx: Context, agent: Agent) -> list[Button]:
    """For an agent that waits for the person. The best comes first."""
    screen = Command(Intent.SCREEN, agent.name)
    if requests := ctx.agents.requests.open(agent):
        again = Button(f"{agent.name}'s request", Call("request.show", {"request": requests[0].id}))
        return [again, command_button(ctx, "Screen", screen)]
    return [command_button(ctx, f"Screen of {agent.name}", screen)]
