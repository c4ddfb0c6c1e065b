"""An agent that a usage limit has stopped."""

import time
from dataclasses import replace

from bridge.commands.answers import failure, retry_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.questions import yes_no_question
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import duration, spoken_time
from core import events
from core.agents import Agent
from core.errors import RequestClosed
from core.health.limit_stops import RETRY_SECONDS
from core.origins import CARRY_ON
from intents.replies import asks_to_carry_on_at_reset

handlers = Handlers()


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
    agent = ctx.tagged(arguments)
    if ctx.crew.health.limit_stops.of(agent) is None or agent.is_mid_task:
        raise RequestClosed(f"{agent.name} is no longer stopped by a limit.")
    ctx.crew.agents.move_to_glm(agent, "Carry on where you left off.", ctx.origin)


@handlers.event(events.LimitStopped)
def _stopped(ctx: Context, event: events.LimitStopped) -> None:
    agent = ctx.agent_of(event)
    if event.origin == CARRY_ON or (stoppage := ctx.crew.health.limit_stops.of(agent)) is None:
        return
    resets = f" It resets {spoken_time(stoppage.resets_at, event.at, ctx.settings.zone)}." if stoppage.resets_at else ""
    reply = Reply(
        f"{failure(agent, 'rate_limit')}{resets} Carry on when it resets?",
        event.said,
        footer="Unless you say no, Claude Code may carry on by itself." if stoppage.resets_at else "",
        silent=event.at_desk,
    )
    question = yes_no_question(
        reply,
        ("Yes, carry on at the reset", Call("carry_on", {"agent": agent.tag})),
        ("No", Call("stay_stopped", {"agent": agent.tag})),
    )
    buttons = [*question.buttons, retry_button(ctx, agent)]
    if ctx.crew.agents.kind.can_use_glm and not agent.profile.glm:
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
    return carry_on(ctx, ctx.tagged(arguments))


@handlers.button("stay_stopped")
def _stay_stopped(ctx: Context, arguments: Arguments) -> None:
    ctx.crew.health.limit_stops.stay_stopped(ctx.tagged(arguments), ctx.origin)
