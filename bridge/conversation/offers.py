"""What is offered for words that are no command: sending them to an agent, or the command that they came close to."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from bridge.conversation.confirming import bound_call, describe
from bridge.conversation.context import Context
from bridge.conversation.dictation import with_quote
from bridge.conversation.handlers import Handlers, OpenQuestion
from bridge.conversation.questions import DECLINE, yes_no_question
from bridge.conversation.unsupported import cannot_do_yet
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import capitalised, clipped
from bridge.wording.voice_notes import quoting
from core.agents import Agent
from core.errors import CrewError
from intents import Command, Intent, Reading, yes_or_no
from intents.replies import agent_meant

handlers = Handlers()
MOST_OFFERS = 4


def offer_to_send(ctx: Context, reply: Reply, agent: Agent | None = None) -> Reply:
    """To the agent given, or else to any, with the one last spoken of first."""
    agents = [agent] if agent and agent.is_live else _likeliest_agents(ctx)
    if not agents or not (ctx.message.text.strip() or ctx.message.saved):
        return reply
    return ask_whom_to_send(ctx, replace(reply, headline=f"{reply.headline} Send it to {agents[0].name}?"), agents)


def ask_whom_to_send(
    ctx: Context, asking: Reply, agents: Sequence[Agent], *, has_default: bool = True, also: Button | None = None
) -> Reply:
    """An agent's name answers it. With `has_default`, a yes means the first."""
    calls = {agent.name: call_to_send(ctx, agent) for agent in agents}
    sends = [Button(f"Send to {name}", call, closes=True) for name, call in calls.items()]
    stored = {"calls": {name: asdict(call) for name, call in calls.items()}, "has_default": has_default, "closes": True}
    buttons = (*sends, *filter(None, [also]), Button("No", DECLINE, closes=True))
    return replace(saying_back(ctx, asking), buttons=buttons, question=Call("send.whom", stored))


def saying_back(ctx: Context, asking: Reply) -> Reply:
    """Someone who cannot see the transcript must hear the words that a yes would send."""
    heard = ctx.message.heard
    return replace(asking, spoken=f"{quoting('I heard:', heard)} {asking.headline}") if heard else asking


@handlers.answer("send.whom")
def _whom(ctx: Context, question: OpenQuestion) -> Call | None:
    calls, words = question.arguments["calls"], ctx.message.text
    if not question.is_fresh:
        return None
    if name := agent_meant(words, list(calls), ctx.world(), spoken=ctx.message.spoken):
        return Call(**calls[name])
    if (said := yes_or_no(words)) and question.arguments["has_default"]:
        return Call(**next(iter(calls.values())))
    return DECLINE if said is False else None


def call_to_send(ctx: Context, agent: Agent) -> Call:
    return bound_call(ctx, [Command(Intent.TELL, agent.name, text=with_quote(ctx, ctx.message.text))])


def offer_suggestion(ctx: Context, reading: Reading) -> Reply | None:
    """One question, about the message's own likeliest reading. The words can still be sent on by a button."""
    if (button := suggestion_button(ctx, reading)) is None:
        return None
    asking = Reply(f"I'm not sure I understood. {capitalised(describe(ctx, reading.suggestion))}?")
    question = yes_no_question(saying_back(ctx, asking), ("Yes", button.call))
    told = {command.agent for command in reading.suggestion if command.intent is Intent.TELL}
    others = [agent for agent in _likeliest_agents(ctx)[:2] if agent.name not in told]
    sends = (Button(f"Send to {agent.name}", call_to_send(ctx, agent), closes=True) for agent in others)
    return replace(question, buttons=(*question.buttons, *sends))


def suggestion_button(ctx: Context, reading: Reading) -> Button | None:
    commands = reading.suggestion
    if not commands or cannot_do_yet(ctx.handlers, commands):
        return None
    try:
        label = clipped(capitalised(describe(ctx, commands)), 6, 40)
        return Button(label, bound_call(ctx, commands, "propose"), closes=True)
    except CrewError:
        return None


def _likeliest_agents(ctx: Context) -> list[Agent]:
    return sorted(ctx.roster.live(), key=lambda agent: agent.id != ctx.memory.last_agent)[:MOST_OFFERS]
