"""Sending prompts, and saying what became of each order."""

from bridge.commands.permissions import held_by_request
from bridge.commands.usage import carry_on, means_carry_on_at_reset
from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import QUEUED, RECEIVED, Button, Reply
from core import events
from core.agents import Agent
from core.agents.orders import Kind, Order
from core.kinds.kind import Hold
from intents import Command, Intent

handlers = Handlers()
_HOLDS = {
    Hold.DIALOG: "{} is waiting on a dialog. I'm holding your message, and will deliver it when that closes.",
    Hold.TYPING: "Someone is typing at {}'s terminal. I'm holding your message until they pause.",
    Hold.DRAFT: "{}'s input box has a draft that I can't stash without losing text. I'm holding your message.",
    Hold.UNRESPONSIVE: "{}'s terminal is not responding. I'm holding your message, and will deliver it when it does.",
}


@handlers.command(Intent.TELL, help="Send an agent a prompt", describe="send this to {agent}")
def tell(ctx: Context, command: Command) -> Reply | None:
    agent, words = ctx.agent(command), command.text or ""
    if means_carry_on_at_reset(ctx, agent, words):
        return carry_on(ctx, agent)
    ctx.agents.tell(agent, words, ctx.origin)
    return None


def order_of(ctx: Context, event: events.OrderEvent) -> tuple[Agent, Order]:
    return ctx.agent_of(event), ctx.agents.orders.get(event.order_id)


@handlers.event(events.OrderReceived)
def _received(ctx: Context, event: events.OrderReceived) -> None:
    agent, _ = order_of(ctx, event)
    if event.late:
        ctx.answer(Reply(f"Your message did reach {agent.name} after all.", agent_id=agent.id))
    elif ctx.cause:
        ctx.answer(Reply(f"Sent to {agent.name}.", agent_id=agent.id, reaction=RECEIVED, silent=not ctx.cause.spoken))


@handlers.event(events.OrderHeld)
def _held(ctx: Context, event: events.OrderHeld) -> None:
    agent, order = order_of(ctx, event)
    if ctx.cause is None:
        return
    if event.why == Hold.DIALOG and (
        asking := held_by_request(ctx, agent, "I'm holding your message until you answer.")
    ):
        ctx.answer(asking)
    elif headline := _HOLDS.get(Hold(event.why)):
        ctx.answer(Reply(headline.format(agent.name), buttons=_screen_button(ctx, agent), agent_id=agent.id))
    elif order.kind is Kind.PROMPT:
        ctx.answer(Reply(f"Queued for {agent.name}.", agent_id=agent.id, reaction=QUEUED))
    else:
        ctx.answer(Reply(f"{agent.name} is busy. I'll do that when the turn ends.", agent_id=agent.id))


@handlers.event(events.OrderUnsure)
def _unsure(ctx: Context, event: events.OrderUnsure) -> None:
    agent, order = order_of(ctx, event)
    if order.kind is Kind.TRUST:
        # What became of the agent says it all.
        return
    headline = f"I'm not sure it arrived: {agent.name} gave no receipt. I won't repeat it."
    what = order.text if order.kind in (Kind.PROMPT, Kind.SLASH) else str(order.kind)
    ctx.answer(Reply(headline, what, buttons=_screen_button(ctx, agent), agent_id=agent.id, shares=True))


@handlers.event(events.OrderFailed)
def _failed(ctx: Context, event: events.OrderFailed) -> None:
    _, order = order_of(ctx, event)
    if order.kind is Kind.PROMPT:
        cure = event.cure or ""
        detail = f"{cure}\n\nYour message: {order.text}" if cure else order.text
        ctx.answer(Reply(event.cause + ("" if cure else " This was not delivered:"), detail, shares=True))
    else:
        ctx.answer(Reply(event.cause, event.cure or ""))


def _screen_button(ctx: Context, agent: Agent) -> tuple[Button, ...]:
    return (command_button(ctx, "Screen", Command(Intent.SCREEN, agent.name)),) if agent.is_live else ()
