"""Digests on demand, and their schedule."""

import time
from dataclasses import replace

from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Handlers, OpenQuestion
from bridge.conversation.time_questions import ask_again, time_given
from bridge.messages.reply import Call, Reply
from bridge.schedule.digest_wording import digest_reply
from bridge.schedule.rounds import digest_timetable
from bridge.times import read_schedule
from bridge.wording.phrases import spoken_time
from core import events
from intents import Command, Intent
from intents.times import UnreadableTime

handlers = Handlers()


@handlers.command(
    Intent.DIGEST, help="What has happened since the last digest", describe="catch you up", reads_only=True
)
async def digest(ctx: Context, command: Command) -> Act:
    gathered = await ctx.crew.digests.gather(time.time())

    def tell() -> Reply:
        ctx.crew.digests.mark_told(gathered)
        return replace(digest_reply(ctx, gathered), silent=False, aloud=ctx.settings.voice_digests)

    return tell


@handlers.command(Intent.SCHEDULE, help="Set or stop the digest schedule", describe="change the digest schedule")
def schedule(ctx: Context, command: Command) -> Reply:
    now, zone, timetable = time.time(), ctx.settings.zone, digest_timetable(ctx)
    try:
        wanted = read_schedule(command.text or "", now, zone)
    except UnreadableTime as question:
        return ask_again(Intent.SCHEDULE, question)
    ctx.crew.events.record(events.ScheduleChanged())
    if wanted is None:
        timetable.clear()
        return Reply("No more scheduled digests. Say “catch me up” for one at any time.")
    due_at = timetable.set(wanted, now, ctx.origin)
    return Reply(
        f"Digests come {wanted.description}. The next is {spoken_time(due_at, now, zone)}.", f"Time zone: {zone.key}"
    )


@handlers.answer("time.schedule")
def _time_given(ctx: Context, question: OpenQuestion) -> Call | None:
    return time_given(ctx, question, Intent.SCHEDULE, read_schedule)
