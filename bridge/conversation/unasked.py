"""Words that are no command are never typed into an agent unasked. They are offered with a button."""

from dataclasses import replace

from bridge.conversation.confirming import bound_call
from bridge.conversation.context import Context
from bridge.conversation.questions import yes_no_question
from bridge.conversation.quoting import with_quote
from bridge.messages.reply import Button, Reply
from core.agents import Agent
from intents import Command, Intent

MOST_OFFERS = 4


def offer_to_send(ctx: Context, reply: Reply, agent: Agent | None = None) -> Reply:
    last = ctx.memory.last_agent
    agents = sorted(ctx.crew.agents.roster.live(), key=lambda agent: agent.id != last)[:MOST_OFFERS]
    if agent and agent.is_live:
        agents = [agent]
    if not agents or not (ctx.message.text.strip() or ctx.message.saved):
        return reply
    words = with_quote(ctx, ctx.message.text)
    (label, call), *others = [
        (f"Send to {agent.name}", bound_call(ctx, [Command(Intent.TELL, agent.name, text=words)])) for agent in agents
    ]
    asking = replace(reply, headline=f"{reply.headline} Send it to {agents[0].name}?")
    offer = yes_no_question(asking, (label, call))
    yes, no = offer.buttons
    return replace(offer, buttons=(yes, *(Button(*other, closes=True) for other in others), no))
