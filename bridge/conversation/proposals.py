"""Asks about commands that first look at a host. A yes holds only while the host is as it was shown."""

import inspect
from collections.abc import Sequence
from dataclasses import replace

from bridge.conversation.confirming import CHANGED, asking, bound_call, describe, details_of, still_meant
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Arguments, Handlers, Proposal
from bridge.conversation.questions import confirmation
from bridge.conversation.running import SAY_IT_AGAIN, commands_in, perform
from bridge.messages.reply import Call, Reply
from bridge.wording.phrases import listed
from intents import Command

handlers = Handlers()
_NOTHING_DONE = "So I did nothing of what that message asked."
Proposals = list[Proposal | None]
"""One for each command of a message. None for a command of the ordinary sort."""


@handlers.button("proposal.ask")
async def _ask(ctx: Context, arguments: Arguments) -> Reply | Act:
    commands = commands_in(arguments)
    if isinstance(proposals := await look(ctx, commands), Reply):
        return proposals
    return lambda: _question(ctx, commands, proposals, arguments["preface"])


@handlers.button("proposal.accept")
async def _accept(ctx: Context, arguments: Arguments) -> Reply | Act:
    commands = commands_in(arguments)
    if isinstance(proposals := await look(ctx, commands), Reply):
        return lambda: proposals
    # One that reads a host would be put off until after those that follow it, so it reads now.
    acts: list[Act | None] = [proposal.act if proposal else None for proposal in proposals]
    for number, command in enumerate(commands):
        handler = ctx.handlers.commands[command.intent]
        if any(proposals[number:]) and inspect.iscoroutinefunction(handler.run) and not handler.reads_only:
            if isinstance(found := await handler.run(ctx, command), Reply):
                return replace(found, detail=f"{found.detail}\n\n{_NOTHING_DONE}".strip())
            acts[number] = found

    def act() -> Reply | None:
        possible, has_grown = still_meant(ctx, arguments)
        if possible != commands:
            return Reply(CHANGED, SAY_IT_AGAIN)
        if has_grown or shown_by(proposals) != arguments["shown"]:
            return _question(ctx, commands, proposals, CHANGED)
        for command, agreed in zip(commands, acts, strict=True):
            if agreed is None:
                perform(ctx, [command])
            elif reply := agreed():
                ctx.answer(reply)
        return None

    return act


async def look(ctx: Context, commands: Sequence[Command]) -> Proposals | Reply:
    """If one has nothing to propose, none is done, since the rest may depend on it."""
    proposals: Proposals = []
    for number, command in enumerate(commands):
        propose = ctx.handlers.proposers.get(command.intent)
        if isinstance(
            found := await propose(replace(ctx, earlier=tuple(commands[:number])), command) if propose else None, Reply
        ):
            if len(commands) == 1:
                return found
            return Reply(found.headline, f"{found.detail}\n\n{_NOTHING_DONE}".strip())
        proposals.append(found)
    return proposals


def _question(ctx: Context, commands: Sequence[Command], proposals: Proposals, preface: str) -> Reply:
    pairs = list(zip(commands, proposals, strict=True))
    deeds = [proposal.deed if proposal else describe(ctx, [command]) for command, proposal in pairs]
    details = [proposal.detail if proposal else details_of(ctx, command) for command, proposal in pairs]
    for agent in ctx.roster.live():
        if agent.name == commands[-1].agent:
            ctx.note_mention(agent)
    accept = Call("proposal.accept", {**bound_call(ctx, commands).arguments, "shown": shown_by(proposals)})
    return confirmation(ctx, asking(listed(deeds), details, preface), accept)


def shown_by(proposals: Proposals) -> list[list[str | None]]:
    return [list(proposal.shown) if proposal else [] for proposal in proposals]
