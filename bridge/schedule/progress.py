"""One quiet message for a long turn, edited in place."""

import time
from dataclasses import replace

from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Priority, Reply
from bridge.wording.agents import activity, on_task
from bridge.wording.phrases import duration
from core import events
from core.agents import Agent

handlers = Handlers()
PROGRESS_SECONDS = 2
EDIT_SECONDS = 15


async def show_long_turns(ctx: Context) -> None:
    store, now = ctx.crew.store, time.time()
    for agent in ctx.roster.working():
        if agent.at_desk or agent.profile.managed or (began := agent.turn_started_at) is None:
            continue
        key = f"progress:{agent.id}"
        shown = store.fact(key)
        if now - began < ctx.settings.progress_after or (shown and now - shown["at"] < EDIT_SECONDS):
            continue
        if agent.out_of_reach and not shown:
            continue
        doing = "is out of reach" if agent.out_of_reach else f"is working: {duration(now - began)} so far"
        reply = _card(agent, f"{agent.name} {doing}.", f"{key}:{began}")
        detail = f"Now {words}{on_task(agent, ', for')}." if (words := activity(agent)) else on_task(agent, "On")
        with store.transaction():
            store.set_fact(key, {"card": reply.card, "at": now, "began": began})
            replace(ctx, cause=ctx.inbox.of_origin(agent.origin)).announce(replace(reply, detail=detail))


@handlers.event(events.AgentIdle, events.AgentEnded)
def _turn_over(ctx: Context, event: events.StateChanged) -> None:
    if shown := ctx.crew.store.fact(f"progress:{event.agent_id}"):
        ctx.crew.store.set_fact(f"progress:{event.agent_id}", None)
        agent = ctx.agent_of(event)
        over = _card(agent, f"{agent.name} worked for {duration(event.at - shown['began'])}.", shown["card"])
        for entry in ctx.outbox.cards(shown["card"]):
            if ctx.notifier.features(entry.chat).can_edit:
                ctx.outbox.revise(entry, over)


def _card(agent: Agent, headline: str, card: str) -> Reply:
    return Reply(headline, card=card, agent_id=agent.id, priority=Priority.COSMETIC, silent=True)
