"""Leaving the desk and coming back, and the news that was held while the person was there."""

import time
from dataclasses import replace

from bridge.commands import permissions, screens, turns, usage
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.message import Message
from bridge.messages.reply import Reply
from bridge.wording.phrases import duration
from core import events
from intents import Command, Intent

handlers = Handlers()


@handlers.command(Intent.AWAY, help="Send everything to the phone", describe="send everything to your phone")
def away(ctx: Context, command: Command) -> Reply:
    ctx.agents.desk.leave(ctx.origin)
    is_quiet = ctx.notifier.quiet.ends_after(time.time())
    return Reply(
        "Every answer and request comes to your phone, until you say “I'm back at my desk”."
        + (" Pings are muted: say “unmute” for those." if is_quiet else "")
    )


@handlers.command(Intent.AT_DESK, help="Keep what you type to off the phone", describe="note that you are at your desk")
def at_desk(ctx: Context, command: Command) -> Reply:
    ctx.agents.desk.come_back()
    wait = duration(ctx.agents.desk.options.wait)
    return Reply(f"Welcome back. An agent that you type to stays off your phone, unless it waits {wait} for you.")


@handlers.event(events.DeskNewsDue)
def _due(ctx: Context, event: events.DeskNewsDue) -> None:
    if (news := ctx.agents.desk.news(event.event_id)) is None:
        return
    # What was typed at the desk goes to a phone, since the person may have left the machine.
    is_for_phone = ctx.agents.desk.is_away or getattr(news, "at_desk", ctx.agent_of(news).at_desk)
    own = ctx.inbox.of_origin(news.origin)
    _tell(replace(ctx, cause=_on_a_phone(ctx, own) if is_for_phone else own), news)


@handlers.event(events.TurnFinished, events.TurnFailed)
def _also_on_the_phone(ctx: Context, event: events.AgentEvent) -> None:
    """What was begun on the dashboard would otherwise stay there."""
    if ctx.agents.desk.is_away and ctx.cause and ctx.features.keeps_history and not ctx.features.plays_voice:
        _tell(replace(ctx, cause=_on_a_phone(ctx, None)), event)


def _tell(ctx: Context, news: events.AgentEvent) -> None:
    match news:
        case events.TurnFinished():
            turns.tell_finished(ctx, news)
        case events.TurnFailed():
            turns.tell_failed(ctx, news)
        case events.LimitStopped():
            usage.tell_stopped(ctx, news)
        case events.RequestOpened():
            permissions.tell_opened(ctx, news)
        case events.AgentWaiting():
            screens.tell_of_dialog(ctx, news)


def _on_a_phone(ctx: Context, own: Message | None) -> Message | None:
    """The message in whose chat to tell it. None tells everyone."""
    causes = filter(None, [ctx.inbox.of_origin(ctx.agents.desk.away_origin), own])
    return next((one for one in causes if ctx.notifier.features(one.chat).plays_voice), None)
