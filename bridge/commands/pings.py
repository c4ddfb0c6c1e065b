"""Digests and their schedule, muting, and quiet hours."""

import time
from dataclasses import replace

from bridge.conversation.clarifying import ask_for_time, time_given
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Handlers, OpenQuestion
from bridge.messages.do_not_disturb import UNTIL_UNMUTED
from bridge.messages.reply import Call, Reply
from bridge.schedule.digests import digest_reply, digest_timetable
from bridge.times import QuietHours, read_quiet, read_schedule
from bridge.wording.phrases import spoken_time
from core import events
from intents import Command, Intent
from intents.times import NoQuietHours, UnreadableTime

handlers = Handlers()
WHAT_STILL_COMES = (
    "Pings and digests wait. Requests that block an agent still arrive, silently, and so do your answers."
)


@handlers.command(
    Intent.DIGEST, help="What has happened since the last digest", describe="catch you up", reads_only=True
)
async def digest(ctx: Context, command: Command) -> Act:
    unlanded = await ctx.crew.works.unlanded()
    gathered = await ctx.crew.digests.gather(time.time())

    def tell() -> Reply:
        ctx.crew.digests.mark_told(gathered)
        return replace(digest_reply(ctx, gathered, unlanded), silent=False)

    return tell


@handlers.command(Intent.SCHEDULE, help="Set or stop the digest schedule", describe="change the digest schedule")
def schedule(ctx: Context, command: Command) -> Reply:
    now, zone, timetable = time.time(), ctx.settings.zone, digest_timetable(ctx)
    try:
        wanted = read_schedule(command.text or "", now, zone)
    except UnreadableTime as question:
        return ask_for_time(Intent.SCHEDULE, question)
    ctx.crew.events.record(events.ScheduleChanged())
    if wanted is None:
        timetable.clear()
        return Reply("No more scheduled digests. Say “catch me up” for one at any time.")
    due_at = timetable.set(wanted, now, ctx.origin)
    return Reply(
        f"Digests come {wanted.description}. The next is {spoken_time(due_at, now, zone)}.", f"Time zone: {zone.key}"
    )


@handlers.answer("time.schedule")
def _schedule_given(ctx: Context, question: OpenQuestion) -> Call | None:
    return time_given(ctx, question, Intent.SCHEDULE, read_schedule)


@handlers.command(Intent.MUTE, help="Hold pings for a while, or set quiet hours", describe="hold pings")
def mute(ctx: Context, command: Command) -> Reply:
    now, zone, quiet = time.time(), ctx.settings.zone, ctx.notifier.quiet
    try:
        wanted = read_quiet(command.text or "", now, zone)
    except UnreadableTime as question:
        return ask_for_time(Intent.MUTE, question)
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
def _quiet_time_given(ctx: Context, question: OpenQuestion) -> Call | None:
    return time_given(ctx, question, Intent.MUTE, read_quiet)
