"""How full each agent's context is, and how much of the subscription is spent."""

import time

from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Reply
from bridge.wording.phrases import clock_time, count, dollars, first_that_fits, listed, tokens
from core.agents import Agent
from core.agents.agent import READING_SECONDS
from intents import Command, Intent

handlers = Handlers()
WINDOWS = {"five_hour": "five-hour", "seven_day": "weekly"}


@handlers.command(
    Intent.CONTEXT, help="How full an agent's context is", describe="check context for {agent}", reads_only=True
)
async def context(ctx: Context, command: Command) -> Reply:
    roster = ctx.crew.agents.roster

    def asked_about() -> list[Agent]:
        return [ctx.agent(command)] if command.agent else roster.live()

    await roster.changed.until(lambda: not any(agent.is_reading_due for agent in asked_about()), READING_SECONDS)
    agents = sorted(asked_about(), key=lambda agent: -agent.context.percent_used if agent.context else 1)
    if len(agents) <= 1:
        return Reply(_sentence(agents[0]), agent_id=agents[0].id) if agents else Reply("No agents are running.")
    each = [
        f"{agent.name} {f'{agent.context.percent_used} percent' if agent.context else 'no reading'}" for agent in agents
    ]
    fullest = f"Fullest of {count(len(agents), 'agent')}: {_sentence(agents[0])}"
    return Reply(first_that_fits(f"Context used: {listed(each)}.", fullest), "\n".join(map(_sentence, agents)))


def _sentence(agent: Agent) -> str:
    if agent.profile.adopted:
        return f"{agent.name} is adopted, so I have no context reading until it is reopened."
    if (reading := agent.context) is None:
        return f"{agent.name} has no context reading yet. One comes with the next reply."
    return f"{agent.name} has used {reading.percent_used} percent, {tokens(reading.tokens_left)} left."


@handlers.command(Intent.USAGE, help="Subscription limits and cost", describe="check usage", reads_only=True)
def usage(ctx: Context, command: Command) -> Reply:
    agents = ctx.crew.agents
    limits = [limit for limit in agents.limits() if not limit.resets_at or limit.resets_at > time.time()]
    spent = [f"{limit.percent_used:.0f} percent of the {WINDOWS[limit.window]} limit" for limit in limits]
    resets = [
        f"The {WINDOWS[limit.window]} limit resets {clock_time(limit.resets_at, ctx.settings.zone)}."
        for limit in limits
        if limit.resets_at
    ]
    costs = [f"{agent.name}: {dollars(agent.gauges.dollars)}" for agent in agents.roster.live()]
    opening = f"You have used {listed(spent)}." if spent else "I have no reading of subscription limits."
    notes = resets or ["Claude Code reports limits after a reply, and never with an API key."]
    return Reply(
        f"{opening} Cost so far: {dollars(agents.dollars_spent())}.",
        "\n".join([*notes, *costs, "Cost is Claude Code's estimate at API prices, over all agents so far."]),
    )
