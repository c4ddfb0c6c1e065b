"""Interrupting, compacting, clearing, switching model, and the slash commands of the agent's own program."""

import re

from bridge.commands.screens import screen_reply
from bridge.commands.telling import order_of
from bridge.conversation import roll_calls
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.conversation.roll_calls import Fate
from bridge.messages.reply import Reply
from bridge.wording.phrases import clipped
from bridge.wording.prose import ended
from core import events
from intents import Command, Intent

handlers = Handlers()


@handlers.command(
    Intent.INTERRUPT, help="Stop the current turn, and keep the agent", describe="interrupt {agent}", also=("all",)
)
def interrupt(ctx: Context, command: Command) -> None:
    ctx.agents.interrupt(ctx.agent(command), ctx.origin)


@handlers.command(Intent.COMPACT, help="Compact an agent's conversation", describe="compact {agent}", also=("all",))
def compact(ctx: Context, command: Command) -> None:
    ctx.agents.run_slash_command(ctx.agent(command), "/compact", ctx.origin)


@handlers.command(
    Intent.CLEAR,
    help="Give an agent a fresh start",
    describe="clear {agent}",
    concern=lambda ctx, command: f"{command.agent} will forget the whole conversation.",
)
def clear(ctx: Context, command: Command) -> None:
    ctx.agents.run_slash_command(ctx.agent(command), "/clear", ctx.origin)


@handlers.command(Intent.MODEL, help="Change an agent's model", describe="switch {agent} to this model")
def model(ctx: Context, command: Command) -> None:
    ctx.agents.switch_model(ctx.agent(command), command.text or "", ctx.origin)


@handlers.slash("cc", help="One of an agent's own commands: /cc NAME /COMMAND")
def program_command(ctx: Context, words: str) -> Reply | None:
    found = re.fullmatch(r"(?:([A-Za-z]+)[,:]?\s+)?(/?\w.*)", words.strip(), re.DOTALL)
    if found is None or not (found[1] or found[2].startswith("/")):
        usage = "Send /cc, the agent's name and its program's own command: /cc Alex /context"
        return Reply("Which agent, and which command?", usage)
    agent = ctx.agent_named(found[1] or "")
    ctx.agents.run_slash_command(agent, found[2], ctx.origin)
    ctx.note_mention(agent)
    return None


@handlers.event(events.InterruptTried)
def _interrupted(ctx: Context, event: events.InterruptTried) -> None:
    agent = ctx.agent_of(event)
    fate = Fate.GOES_ON if event.goes_on else Fate.INTERRUPTED if event.interrupted else Fate.IDLE
    going_on = f"{agent.name} is interrupted, and goes on to the next message."
    if roll_calls.takes_order(ctx, event, going_on if event.has_more else fate):
        return
    if event.has_more:
        headline = going_on
    elif event.goes_on:
        headline = f"I tried to interrupt {agent.name}, but the turn has not ended."
    else:
        headline = f"{agent.name} is interrupted." if event.interrupted else f"{agent.name} wasn't working on anything."
    ctx.answer(Reply(headline, agent_id=agent.id))


@handlers.event(events.ModelSwitched)
def _switched(ctx: Context, event: events.ModelSwitched) -> None:
    ctx.answer(Reply(f"{ctx.agent_of(event).name} is now on {event.model}.", agent_id=event.agent_id))


@handlers.event(events.CommandTyped)
def _typed(ctx: Context, event: events.CommandTyped) -> None:
    agent, order = order_of(ctx, event)
    if order.text == "/compact" and roll_calls.takes_order(
        ctx, event, Fate.COMPACTING if event.reacted else Fate.UNSURE
    ):
        return
    if order.text == "/clear" and event.cleared:
        ctx.answer(Reply(f"{agent.name} is cleared, and has a fresh start.", agent_id=agent.id))
    elif order.text != "/compact" or not event.reacted:
        command = clipped(order.text[1:], 1, 30).rstrip("…")
        headline = f"I sent {agent.name} the {command} command. This is the screen."
        ctx.answer(screen_reply(ctx, agent, headline, event.screen, f"screen:{event.id}"))
    elif agent.is_mid_task:
        ctx.answer(Reply(f"{agent.name} is compacting.", agent_id=agent.id))


@handlers.event(events.AgentCompacted)
def _compacted(ctx: Context, event: events.AgentCompacted) -> None:
    if event.manual and not event.at_desk and not roll_calls.takes(ctx, event, Intent.COMPACT, Fate.COMPACTED):
        agent = ctx.agent_of(event)
        ctx.announce(Reply(f"{agent.name}'s conversation is compacted.", agent_id=agent.id))


@handlers.event(events.AgentNotCompacted)
def _not_compacted(ctx: Context, event: events.AgentNotCompacted) -> None:
    agent = ctx.agent_of(event)
    headline = f"{agent.name}'s conversation was not compacted."
    if not roll_calls.takes(ctx, event, Intent.COMPACT, f"{headline} {ended(clipped(event.reason, 12))}"):
        ctx.announce(Reply(headline, event.reason, agent_id=agent.id))
