"""How full each agent's context is, how much of the subscription is spent, and agents that a limit has stopped."""

import time
from collections.abc import Callable
from dataclasses import replace

from bridge.commands.turns import retry_button
from bridge.conversation import roll_calls
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.questions import yes_no_question
from bridge.conversation.running import perform
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.agents import WINDOWS, failure, on_task
from bridge.wording.phrases import (
    capitalised,
    clock_time,
    count,
    dollars,
    duration,
    first_that_fits,
    listed,
    some_of,
    spoken_time,
    tokens,
)
from core import events
from core.agents import Agent
from core.agents.agent import READING_SECONDS
from core.agents.orders import Kind
from core.agents.roster import Roster
from core.errors import RequestClosed
from core.health.limit_stops import RETRY_SECONDS
from core.origins import CARRY_ON
from intents import Command, Intent
from intents.commands import NEW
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
    kinds = [kind for kind in agents.kinds if kind is agents.kinds.default or agents.limits(kind.name)]
    limits = {
        f"the {'' if kinds == [kind] else kind.title + ' '}{WINDOWS[limit.window]} limit": limit
        for kind in kinds
        for limit in agents.limits(kind.name)
        if not limit.resets_at or limit.resets_at > time.time()
    }
    spent = [f"{limit.percent_used:.0f} percent of {name}" for name, limit in limits.items()]
    resets = [
        f"{capitalised(name)} resets {clock_time(limit.resets_at, ctx.settings.zone)}."
        for name, limit in limits.items()
        if limit.resets_at
    ]
    costs = [f"{agent.name}: {_cost(ctx, agent)}{on_task(agent, ', on')}" for agent in agents.roster.live()]
    opening = f"You have used {listed(spent)}." if spent else "I have no reading of subscription limits."
    notes = resets or ["An agent that reports limits does so after a reply, and never with an API key."]
    total, at_hand = agents.dollars_spent(), [agents.kinds.default, *ctx.crew.machines.installed_kinds()]
    if not total and not any(kind.reports_cost for kind in at_hand):
        return Reply(f"{opening} I have no reading of cost.", "\n".join([*notes, *costs]))
    estimators = listed([kind.title for kind in agents.kinds if kind.reports_cost])
    in_use = {agent.kind for agent in agents.roster.live()}
    uncounted = [kind.title for kind in agents.kinds if kind.name in in_use and not kind.reports_cost]
    return Reply(
        f"{opening} Cost so far: {dollars(total)}{f', not counting {listed(uncounted)}' if uncounted else ''}.",
        "\n".join([*notes, *costs, f"Cost is {estimators}'s estimate at API prices, over all its agents so far."]),
    )


def _cost(ctx: Context, agent: Agent) -> str:
    kind = ctx.agents.kind_of(agent)
    return dollars(agent.gauges.dollars) if kind.reports_cost else f"{kind.title} reports no cost"


def means_carry_on_at_reset(ctx: Context, agent: Agent, words: str) -> bool:
    """Sent as a prompt, "carry on when the limit resets" would only hit the same limit."""
    return ctx.crew.health.limit_stops.of(agent) is not None and asks_to_carry_on_at_reset(words)


def carry_on(ctx: Context, *agents: Agent, for_all: bool = False) -> Reply:
    stops = [ctx.crew.health.limit_stops.carry_on_at_reset(agent, for_all=for_all) for agent in agents]
    names = some_of([agent.name for agent in agents], "agent")
    if not (resets_at := max(stop.resets_at or 0 for stop in stops)):
        return Reply(f"I don't know when it resets, so {names} will try again every {duration(RETRY_SECONDS)}.")
    return Reply(
        f"{names} will carry on when the limit resets, {spoken_time(resets_at, time.time(), ctx.settings.zone)}."
    )


def _served(ctx: Context, arguments: Arguments) -> list[Agent]:
    """An answer about a limit serves all that it has stopped by now."""
    asked_about = ctx.roster.tagged(arguments["agent"])
    return (asked_about and ctx.crew.health.limit_stops.sharing(asked_about)) or [ctx.agent_of_button(arguments)]


@handlers.button("move_to_glm")
def _move_to_glm(ctx: Context, arguments: Arguments) -> None:
    agents = _served(ctx, arguments)
    if not (stopped := [one for one in agents if ctx.crew.health.limit_stops.of(one) and not one.is_mid_task]):
        raise RequestClosed(f"{agents[0].name} is no longer stopped by a limit.")
    for agent in [one for one in stopped if ctx.agents.kind_of(one).can_use_glm] or stopped:
        ctx.agents.move_to_glm(agent, "Carry on where you left off.", ctx.origin)


@handlers.button("hand_to_kind")
def _hand_to_kind(ctx: Context, arguments: Arguments) -> None:
    """Each is kept from carrying on at the reset, or two would do the same work."""
    agents, stops = _served(ctx, arguments), ctx.crew.health.limit_stops
    if not (stopped := [one for one in agents if stops.of(one) and not (one.is_mid_task or one.profile.managed)]):
        raise RequestClosed(f"{agents[0].name} is no longer stopped by a limit.")
    for agent in stopped:
        stops.stay_stopped(agent, ctx.origin)
    perform(ctx, [Command(Intent.HANDOVER, agent.name, to=NEW, kind=arguments["kind"]) for agent in stopped])


@handlers.event(events.LimitStopped)
def tell_stopped(ctx: Context, event: events.LimitStopped) -> None:
    agent, stops = ctx.agent_of(event), ctx.crew.health.limit_stops
    if event.origin == CARRY_ON or (stop := stops.of(agent)) is None or ctx.agents.desk.holds_back(event):
        return
    agents = stops.sharing(agent) or [agent]
    if stop.for_all and agents[1:]:
        headline = f"{agent.name} hit the same limit, and will also carry on when it resets."
        ctx.announce(Reply(headline, agent_id=agent.id, silent=True))
        return
    question, is_shown = _limit_question(ctx, agents, event), False
    here = ctx.cause.chat.main if ctx.cause and ctx.features.keeps_history else None
    for entry in ctx.outbox.open_cards(f"{_limit_card(agent)}:*"):
        # A turn that was asked for after the question needs an answer of its own, and an edit would go unnoticed.
        if event.began < entry.created_at or (entry.reply.origin == ctx.origin and entry.reply.agent_id != agent.id):
            revised = replace(question, card=entry.reply.card, origin=entry.reply.origin)
            ctx.outbox.revise(entry, ctx.notifier.without_secrets(revised))
            is_shown |= here in (None, entry.chat.main)
        else:
            ctx.outbox.close(entry, "Asked again below.")
    if not is_shown:
        ctx.announce(replace(question, card=f"{_limit_card(agent)}:{event.id}"))


def _limit_card(agent: Agent) -> str:
    return f"limit:{'glm' if agent.profile.glm else agent.kind}"


def _limit_question(ctx: Context, agents: list[Agent], event: events.LimitStopped) -> Reply:
    agent, kind = agents[0], ctx.agents.kind_of(agents[0])
    resets_at = max(stop.resets_at or 0 for one in agents if (stop := ctx.crew.health.limit_stops.of(one)))
    resets = f" It resets {spoken_time(resets_at, event.at, ctx.settings.zone)}." if resets_at else ""
    hit = failure(ctx.crew, agent, "rate_limit").removeprefix(agent.name)
    reply = Reply(
        f"{some_of([one.name for one in agents], 'agent')}{hit}{resets} Carry on when it resets?",
        event.said,
        footer=f"Unless you say no, {kind.title} may carry on by itself."
        if resets_at and kind.carries_on_at_reset
        else "",
    )
    question = yes_no_question(
        reply,
        ("Yes, carry on at the reset", Call("carry_on", {"agent": agent.tag})),
        ("No", Call("stay_stopped", {"agent": agent.tag})),
    )
    buttons = [*question.buttons, retry_button(ctx, *agents)]
    if any(ctx.agents.kind_of(one).can_use_glm for one in agents) and not agent.profile.glm:
        buttons.append(Button("Carry on with GLM", Call("move_to_glm", {"agent": agent.tag}), closes=True))
    # A plan waits for its own agents.
    own = [one for one in agents if not one.profile.managed]
    installed = [{other.name for other in ctx.crew.machines.of(one).kinds.installed} - {kind.name} for one in own]
    if others := [other for other in ctx.agents.kinds if own and all(other.name in names for names in installed)]:
        calls = {other.title: Call("hand_to_kind", {"agent": agent.tag, "kind": other.name}) for other in others}
        buttons += [Button(f"Hand over to {title}", call, closes=True) for title, call in calls.items()]
        offer = f"Or say “hand {own[0].name}'s work over to a new {others[0].name.title()} agent”."
        question = replace(question, footer=f"{question.footer} {offer}".strip())
    return replace(question, buttons=tuple(buttons), agent_id=None if agents[1:] else agent.id)


@handlers.event(events.StaysStopped)
def _stays_stopped(ctx: Context, event: events.StaysStopped) -> None:
    if not roll_calls.takes_order(ctx, event, roll_calls.Fate.STAYS):
        headline = f"All right, {ctx.agent_of(event).name} stays stopped when the limit resets."
        ctx.answer(Reply(headline, agent_id=event.agent_id))


@handlers.slash("carryon", help="Carry on when the usage limit resets: /carryon NAME")
def _carry_on_typed(ctx: Context, words: str) -> Reply:
    return carry_on(ctx, ctx.agent_named(words))


@handlers.button("carry_on")
def _carry_on_tapped(ctx: Context, arguments: Arguments) -> Reply:
    return carry_on(ctx, *_served(ctx, arguments), for_all=True)


@handlers.button("stay_stopped")
def _stay_stopped(ctx: Context, arguments: Arguments) -> None:
    def stay(name: str) -> None:
        ctx.crew.health.limit_stops.stay_stopped(ctx.roster.named(name), ctx.origin)

    if len(names := [agent.name for agent in _served(ctx, arguments)]) == 1:
        return stay(names[0])
    return roll_calls.begin(ctx, Kind.STAY, roll_calls.attempt(ctx, names, stay))
