"""How full each agent's context is, how much of the subscription is spent, and agents that a limit has stopped."""

import time
from collections.abc import Callable
from dataclasses import replace

from bridge.commands.turns import retry_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.questions import yes_no_question
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.agents import WINDOWS, failure, on_task
from bridge.wording.phrases import clock_time, count, dollars, duration, first_that_fits, listed, spoken_time, tokens
from core import events
from core.agents import Agent
from core.agents.agent import READING_SECONDS
from core.agents.roster import Roster
from core.errors import RequestClosed
from core.health.limit_stops import RETRY_SECONDS
from core.origins import CARRY_ON
from intents import Command, Intent
from intents.replies import asks_to_carry_on_at_reset

handlers = Handlers()


@handlers.command(
    Intent.CONTEXT, help="How full an agent's context is", describe="check context for {agent}", reads_only=True
)
async def context(ctx: Context, command: Command) -> Reply:
    agents = await with_context_read(ctx.roster, lambda: [ctx.agent(command)] if command.agent else ctx.roster.live())
    agents.sort(key=lambda agent: -agent.context.percent_used if agent.context else 1)
    if len(agents) <= 1:
        return Reply(_sentence(agents[0]), agent_id=agents[0].id) if agents else Reply("No agents are running.")
    each = [
        f"{agent.name} {f'{agent.context.percent_used} percent' if agent.context else 'no reading'}" for agent in agents
    ]
    fullest = f"Fullest of {count(len(agents), 'agent')}: {_sentence(agents[0])}"
    lines = (_sentence(agent) + on_task(agent, " On") for agent in agents)
    return Reply(first_that_fits(f"Context used: {listed(each)}.", fullest), "\n".join(lines))


async def with_context_read(roster: Roster, agents: Callable[[], list[Agent]]) -> list[Agent]:
    """Waits a moment for any reading that is on its way."""
    await roster.changed.until(lambda: not any(agent.is_reading_due for agent in agents()), READING_SECONDS)
    return list(agents())


def _sentence(agent: Agent) -> str:
    if agent.profile.adopted:
        return f"{agent.name} is adopted, so I have no context reading until it is reopened."
    if (reading := agent.context) is None:
        return f"{agent.name} has no context reading yet. One comes with the next reply."
    return f"{agent.name} has used {reading.percent_used} percent, {tokens(reading.tokens_left)} left."


@handlers.command(Intent.USAGE, help="Subscription limits and cost", describe="check usage", reads_only=True)
def usage(ctx: Context, command: Command) -> Reply:
    agents = ctx.agents
    limits = [limit for limit in agents.limits() if not limit.resets_at or limit.resets_at > time.time()]
    spent = [f"{limit.percent_used:.0f} percent of the {WINDOWS[limit.window]} limit" for limit in limits]
    resets = [
        f"The {WINDOWS[limit.window]} limit resets {clock_time(limit.resets_at, ctx.settings.zone)}."
        for limit in limits
        if limit.resets_at
    ]
    costs = [f"{agent.name}: {dollars(agent.gauges.dollars)}{on_task(agent, ', on')}" for agent in agents.roster.live()]
    opening = f"You have used {listed(spent)}." if spent else "I have no reading of subscription limits."
    notes = resets or [f"{agents.kinds.default.title} reports limits after a reply, and never with an API key."]
    return Reply(
        f"{opening} Cost so far: {dollars(agents.dollars_spent())}.",
        "\n".join(
            [*notes, *costs, f"Cost is {agents.kinds.default.title}'s estimate at API prices, over all agents so far."]
        ),
    )


def means_carry_on_at_reset(ctx: Context, agent: Agent, words: str) -> bool:
    """Sent as a prompt, "carry on when the limit resets" would only hit the same limit."""
    return ctx.crew.health.limit_stops.of(agent) is not None and asks_to_carry_on_at_reset(words)


def carry_on(ctx: Context, agent: Agent) -> Reply:
    stoppage = ctx.crew.health.limit_stops.carry_on_at_reset(agent)
    if stoppage.resets_at is None:
        return Reply(f"I don't know when it resets, so {agent.name} will try again every {duration(RETRY_SECONDS)}.")
    when = spoken_time(stoppage.resets_at, time.time(), ctx.settings.zone)
    return Reply(f"{agent.name} will carry on when the limit resets, {when}.")


@handlers.button("move_to_glm")
def _move_to_glm(ctx: Context, arguments: Arguments) -> None:
    agent = ctx.agent_of_button(arguments)
    if ctx.crew.health.limit_stops.of(agent) is None or agent.is_mid_task:
        raise RequestClosed(f"{agent.name} is no longer stopped by a limit.")
    ctx.agents.move_to_glm(agent, "Carry on where you left off.", ctx.origin)


@handlers.event(events.LimitStopped)
def tell_stopped(ctx: Context, event: events.LimitStopped) -> None:
    agent = ctx.agent_of(event)
    if event.origin == CARRY_ON or (stoppage := ctx.crew.health.limit_stops.of(agent)) is None:
        return
    if ctx.agents.desk.holds_back(event):
        return
    kind = ctx.agents.kind_of(agent)
    resets = f" It resets {spoken_time(stoppage.resets_at, event.at, ctx.settings.zone)}." if stoppage.resets_at else ""
    reply = Reply(
        f"{failure(ctx.crew, agent, 'rate_limit')}{resets} Carry on when it resets?",
        event.said,
        footer=f"Unless you say no, {kind.title} may carry on by itself." if stoppage.resets_at else "",
    )
    question = yes_no_question(
        reply,
        ("Yes, carry on at the reset", Call("carry_on", {"agent": agent.tag})),
        ("No", Call("stay_stopped", {"agent": agent.tag})),
    )
    buttons = [*question.buttons, retry_button(ctx, agent)]
    if kind.can_use_glm and not agent.profile.glm:
        buttons.append(Button("Carry on with GLM", Call("move_to_glm", {"agent": agent.tag}), closes=True))
    ctx.announce(replace(question, buttons=tuple(buttons), agent_id=agent.id))


@handlers.event(events.StaysStopped)
def _stays_stopped(ctx: Context, event: events.StaysStopped) -> None:
    headline = f"All right, {ctx.agent_of(event).name} stays stopped when the limit resets."
    ctx.answer(Reply(headline, agent_id=event.agent_id))


@handlers.slash("carryon", help="Carry on when the usage limit resets: /carryon NAME")
def _carry_on_typed(ctx: Context, words: str) -> Reply:
    return carry_on(ctx, ctx.agent_named(words))


@handlers.button("carry_on")
def _carry_on_tapped(ctx: Context, arguments: Arguments) -> Reply:
    return carry_on(ctx, ctx.agent_of_button(arguments))


@handlers.button("stay_stopped")
def _stay_stopped(ctx: Context, arguments: Arguments) -> None:
    ctx.crew.health.limit_stops.stay_stopped(ctx.agent_of_button(arguments), ctx.origin)
