"""Sending prompts, and saying what became of each order."""

from dataclasses import replace

from bridge.commands.agent_questions import answer_with_a_pick, offer_as_answer
from bridge.commands.out_of_reach import held
from bridge.commands.permissions import held_by_request
from bridge.commands.usage import carry_on, means_carry_on_at_reset
from bridge.conversation import roll_calls
from bridge.conversation.confirming import command_button, run_or_confirm, way_to_answer
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.conversation.roll_calls import Fate
from bridge.messages.message import Kind as MessageKind
from bridge.messages.reply import QUEUED, RECEIVED, Button, Reply
from core import events
from core.agents import Agent, State
from core.agents.orders import Kind, Order, Stage
from core.kinds.kind import Hold, essence
from core.kinds.request import RequestKind
from intents import Command, Intent, yes_or_no

handlers = Handlers()
_UNTIL_ANSWERED = {
    Kind.PROMPT: "I'm holding your message until you answer.",
    Kind.MODE: "I'll change the mode when you answer.",
}
_HOLDS = {
    Hold.DIALOG: "{} is waiting on a dialog. I'm holding your message, and will deliver it when that closes.",
    Hold.TYPING: "Someone is typing at {}'s terminal. I'm holding your message until they pause.",
    Hold.DRAFT: "{}'s input box has a draft that I can't stash without losing text. I'm holding your message.",
    Hold.UNRESPONSIVE: "{}'s terminal is not responding. I'm holding your message, and will deliver it when it does.",
}
_FATES = {
    Hold.DIALOG: Fate.WAITS,
    Hold.TYPING: Fate.AT_DESK,
    Hold.DRAFT: Fate.AT_DESK,
    Hold.UNRESPONSIVE: Fate.UNRESPONSIVE,
    Hold.OUT_OF_REACH: Fate.CUT_OFF,
}


@handlers.command(Intent.TELL, help="Send an agent a prompt", describe="send this to {agent}", also=("all",))
def tell(ctx: Context, command: Command) -> Reply | None:
    return None if answer_with_a_pick(ctx, ctx.agent(command), command.text or "") else send_prompt(ctx, command)


def send_prompt(ctx: Context, command: Command) -> Reply | None:
    agent, words = ctx.agent(command), command.text or ""
    if means_carry_on_at_reset(ctx, agent, words):
        return carry_on(ctx, agent)
    if (said := yes_or_no(words)) is not None and not awaits_an_answer(ctx, agent):
        return _stray_answer(ctx, agent, is_yes=said)
    ctx.agents.tell(agent, words, ctx.origin)
    ctx.crew.links.try_soon(agent.host)
    return None


def awaits_an_answer(ctx: Context, agent: Agent) -> bool:
    """It is idle, nothing is on its way to it, and the person has seen what it said last."""
    turn = ctx.agents.turns.last_reply(agent)
    entries = ctx.outbox.cards(f"turn:{turn.id}", ctx.message.chat) if turn else []
    is_unseen = ctx.features.keeps_history and any(not ctx.features.was_seen(one, ctx.message) for one in entries)
    return agent.state is State.IDLE and not (is_unseen or ctx.agents.orders.unfinished(agent))


def _stray_answer(ctx: Context, agent: Agent, *, is_yes: bool) -> Reply | None:
    """A bare yes or no is never queued, since it would answer whatever the agent asks next."""
    name, requests = agent.name, ctx.agents.requests.open(agent)
    if requests and requests[0].kind is not RequestKind.QUESTION:
        if ctx.message.spoken:
            run_or_confirm(ctx, [Command(Intent.APPROVE if is_yes else Intent.DENY, name)], doubtful=True)
            return None
        headline = f"{name} is waiting for approval, so I didn't send that. Say “approve” or “deny”."
    elif agent.state is State.WAITING:
        headline = f"{name} is waiting for another kind of answer, so I didn't send that."
    elif agent.state is State.IDLE and not ctx.agents.orders.unfinished(agent):
        headline = f"{name} has said more since, so I didn't send that. Say it again if it still holds."
    else:
        hint = "" if is_yes else f" To interrupt, say “stop {name}”."
        headline = f"{name} is busy and has no question open, so I didn't send that.{hint}"
    buttons = way_to_answer(ctx, agent)[:1] if agent.state is State.WAITING else []
    return Reply(headline, buttons=tuple(buttons), agent_id=agent.id)


def _is_a_follow_up(ctx: Context, order: Order) -> bool:
    """Nothing in the chat would show who got it."""
    message = ctx.message
    is_addressed = message.kind is not MessageKind.WORDS or message.replied_to or ctx.memory.focus
    return not is_addressed and essence(message.text) in essence(order.text)


def order_of(ctx: Context, event: events.OrderEvent) -> tuple[Agent, Order]:
    return ctx.agent_of(event), ctx.agents.orders.get(event.order_id)


@handlers.event(events.OrderReceived)
def _received(ctx: Context, event: events.OrderReceived) -> None:
    agent, order = order_of(ctx, event)
    if roll_calls.takes_order(ctx, event, Fate.SENT):
        return
    if event.late:
        ctx.answer(Reply(f"Your message did reach {agent.name} after all.", agent_id=agent.id))
    elif ctx.cause:
        ctx.answer(replace(_receipt(ctx, order, f"Sent to {agent.name}.", RECEIVED), silent=not ctx.cause.spoken))


def _receipt(ctx: Context, order: Order, headline: str, reaction: str) -> Reply:
    return Reply(headline, agent_id=order.agent_id, reaction=reaction, needs_words=_is_a_follow_up(ctx, order))


@handlers.event(events.OrderHeld)
def _held(ctx: Context, event: events.OrderHeld) -> None:
    agent, order = order_of(ctx, event)
    if ctx.cause is None:
        return
    if order.kind is Kind.PROMPT and order.state is Stage.QUEUED and yes_or_no(order.text) is not None:
        cause = f"{agent.name} can't take that now, and later it could answer another question."
        ctx.agents.orders.conclude(order, events.OrderFailed(cause=cause))
    elif roll_calls.takes_order(
        ctx, event, _FATES.get(Hold(event.why), Fate.QUEUED if order.kind is Kind.PROMPT else Fate.AFTER_TURN)
    ):
        return
    elif event.why == Hold.OUT_OF_REACH:
        ctx.answer(_held_for_its_host(ctx, agent, order))
    elif event.why == Hold.DIALOG and (asking := _behind_a_request(ctx, agent, order)):
        ctx.answer(asking)
    elif headline := _HOLDS.get(Hold(event.why)):
        ctx.answer(Reply(headline.format(agent.name), buttons=_screen_button(ctx, agent), agent_id=agent.id))
    elif order.kind is Kind.PROMPT:
        ctx.answer(_receipt(ctx, order, f"Queued for {agent.name}.", QUEUED))
    else:
        ctx.answer(Reply(f"{agent.name} is busy. I'll do that when the turn ends.", agent_id=agent.id))


def _held_for_its_host(ctx: Context, agent: Agent, order: Order) -> Reply:
    if order.state not in (Stage.QUEUED, Stage.TYPING):
        return held(ctx, agent, f"That may have reached {agent.name} already. I'll look when the link is back.")
    if order.kind is not Kind.PROMPT:
        deed = f"interrupt {agent.name}" if order.kind is Kind.INTERRUPT else "do that"
        return held(ctx, agent, f"I'll {deed} when the link is back.")
    earlier = (one for one in ctx.agents.orders.waiting(agent) if one.id < order.id and one.kind is Kind.PROMPT)
    if any(one.held_for == Hold.OUT_OF_REACH for one in earlier):
        return Reply(f"I'm holding that for {agent.name} too, behind your earlier message.", agent_id=agent.id)
    return held(ctx, agent, f"I'm holding your message, and {agent.name} will get it when the link is back.")


def _behind_a_request(ctx: Context, agent: Agent, order: Order) -> Reply | None:
    offer = offer_as_answer(ctx, agent, order) if order.kind is Kind.PROMPT else None
    return offer or held_by_request(ctx, agent, _UNTIL_ANSWERED.get(order.kind, _UNTIL_ANSWERED[Kind.PROMPT]))


@handlers.event(events.OrderUnsure)
def _unsure(ctx: Context, event: events.OrderUnsure) -> None:
    agent, order = order_of(ctx, event)
    if order.kind is Kind.TRUST:
        # What became of the agent says it all.
        return
    if roll_calls.takes_order(ctx, event, Fate.UNSURE):
        return
    headline = f"I'm not sure it arrived: {agent.name} gave no receipt. I won't repeat it."
    what = order.text if order.kind in (Kind.PROMPT, Kind.SLASH) else str(order.kind)
    ctx.answer(Reply(headline, what, buttons=_screen_button(ctx, agent), agent_id=agent.id, shares=True))


@handlers.event(events.OrderFailed)
def _failed(ctx: Context, event: events.OrderFailed) -> None:
    _, order = order_of(ctx, event)
    if roll_calls.takes_order(ctx, event, event.cause) or isinstance(event, events.OrderWithdrawn):
        return
    if order.kind is Kind.PROMPT:
        cure = event.cure or ""
        detail = f"{cure}\n\nYour message: {order.text}" if cure else order.text
        ctx.answer(Reply(event.cause + ("" if cure else " This was not delivered:"), detail, shares=True))
    else:
        ctx.answer(Reply(event.cause, event.cure or ""))


def _screen_button(ctx: Context, agent: Agent) -> tuple[Button, ...]:
    return (command_button(ctx, "Screen", Command(Intent.SCREEN, agent.name)),) if agent.is_live else ()
