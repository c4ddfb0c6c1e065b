"""Saying that an answer, a start or a kill waits for its host. `telling.py` says so of prompts and other orders."""

from dataclasses import replace

from bridge.conversation import roll_calls
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.conversation.roll_calls import Fate
from bridge.messages.reply import Reply
from bridge.wording.phrases import some_of
from core import events
from core.agents import Agent, Reason
from core.kinds.request import Request
from intents import Intent

handlers = Handlers()


def held(ctx: Context, agent: Agent, promise: str) -> Reply:
    outage = ctx.crew.links.outage(agent.host)
    why = f"{outage.cause} {outage.cure}".strip() if outage else ""
    return Reply(f"{agent.host} is out of reach. {promise}", why, agent_id=agent.id)


def say_kills_wait(ctx: Context, agents: list[Agent]) -> None:
    agents = [agent for agent in agents if ctx.agents.is_end_held(agent)]
    for host in dict.fromkeys(agent.host for agent in agents):
        there = [agent for agent in agents if agent.host == host]
        promise = f"I'll end {some_of([agent.name for agent in there], 'agent')} when it is back."
        _say_once(ctx, f"kill:{there[0].tag}", held(ctx, there[0], promise))


@handlers.event(events.AgentCreated)
def _created(ctx: Context, event: events.AgentCreated) -> None:
    if (agent := ctx.agent_of(event)).out_of_reach:
        _say_start_waits(ctx, agent)


@handlers.event(events.RequestDecided)
def _decided(ctx: Context, event: events.RequestDecided) -> None:
    if (agent := ctx.agent_of(event)).out_of_reach:
        _say_answer_waits(ctx, agent, ctx.agents.requests.get(event.request_id))


@handlers.event(events.HostLost)
def _lost(ctx: Context, event: events.HostLost) -> None:
    """Of what was under way."""

    def asked_by(origin: str | None) -> Context:
        return replace(ctx, cause=ctx.inbox.of_origin(origin))

    agents = ctx.roster.live_on(event.host)
    killed = [agent for agent in agents if agent.ending is Reason.KILLED]
    for origin in dict.fromkeys(agent.origin for agent in killed):
        say_kills_wait(asked_by(origin), [agent for agent in killed if agent.origin == origin])
    for agent in agents:
        if agent.ready_at is None and not agent.ending:
            _say_start_waits(asked_by(agent.origin), agent)
        for request in ctx.agents.requests.unclosed(agent):
            _say_answer_waits(asked_by(ctx.agents.requests.decided_by(request)), agent, request)


def _say_start_waits(ctx: Context, agent: Agent) -> None:
    if not roll_calls.takes(ctx, events.AgentEvent(agent_id=agent.id, origin=ctx.origin), Intent.RESUME, Fate.CUT_OFF):
        _say_once(ctx, f"start:{agent.tag}", held(ctx, agent, f"{agent.name} will start when it is back."))


def _say_answer_waits(ctx: Context, agent: Agent, request: Request) -> None:
    promise = f"I'm holding your answer, and {agent.name} will get it when the link is back."
    _say_once(ctx, f"answer:{request.id}", held(ctx, agent, promise))


def _say_once(ctx: Context, what: str, reply: Reply) -> None:
    """To whoever asked, however often the link drops."""
    if ctx.cause and not ctx.outbox.cards(card := f"held:{what}"):
        ctx.answer(replace(reply, card=card))
