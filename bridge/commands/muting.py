"""Muting, and quiet hours."""

import time

from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers, OpenQuestion
from bridge.conversation.time_questions import ask_again, time_given
from bridge.messages.do_not_disturb import UNTIL_UNMUTED
from bridge.messages.reply import Call, Reply
from bridge.times import QuietHours, read_quiet
from bridge.wording.phrases import spoken_time
from core import events
from intents import Command, Intent
from intents.times import NoQuietHours, UnreadableTime

handlers = Handlers()
WHAT_STILL_COMES = (
    "Pings and digests wait. Requests that block an agent still arrive, silently, and so do your answers."
)


@handlers.command(Intent.MUTE, help="Hold pings for a while, or set quiet hours", describe="hold pings")
def mute(ctx: Context, command: Command) -> Reply:
    now, zone, quiet = time.time(), ctx.settings.zone, ctx.notifier.quiet
    try:
        wanted = read_quiet(command.text or "", now, zone)
    except UnreadableTime as question:
        return ask_again(Intent.MUTE, question)
    ctx.crew.events.record(events.QuietChanged())
    if isinstance(wanted, NoQuietHours):
        quiet.set_hours(None)
        return Reply("There are no quiet hours now.")
    if isinstance(wanted, QuietHours):
        quiet.set_hours(wanted)
        return Reply(f"Quiet hours are {wanted.description}.", WHAT_STILL_COMES)
    quiet.mute(wanted or UNTIL_UNMUTED)
    until = f"Pings start again {spoken_time(wanted, now, zone)}." if wanted else "Say “unmute” for pings again."
    return Reply(f"I'll be quiet. {until}", WHAT_STILL_COMES)


@handlers.command(Intent.UNMUTE, help="Release them", describe="turn pings on again")
def unmute(ctx: Context, command: Command) -> Reply:
    now, quiet = time.time(), ctx.notifier.quiet
    if "quiet hours" in (command.text or "").casefold():
        return mute(ctx, Command(Intent.MUTE, text="no quiet hours"))
    was_quiet = quiet.ends_after(now) is not None
    quiet.unmute(now)
    ctx.crew.events.record(events.QuietChanged())
    standing = f"Quiet hours are still {quiet.hours.description}." if quiet.hours else ""
    return Reply("Pings are on again." if was_quiet else "Pings were on already.", standing)


@handlers.answer("time.mute")
def _time_given(ctx: Context, question: OpenQuestion) -> Call | None:
    return time_given(ctx, question, Intent.MUTE, read_quiet)
