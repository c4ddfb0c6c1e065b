"""All that is said unasked. A round does whatever is due at the time it is given, so an extra one says nothing."""

from dataclasses import replace
from datetime import datetime

from bridge.conversation.context import Context
from bridge.messages.reply import Reply
from bridge.schedule.digest_wording import digest_reply
from bridge.schedule.timetable import Timetable
from bridge.schedule.trouble_wording import began, ping
from bridge.times import read_schedule
from bridge.wording.phrases import count, first_that_fits
from core.agents import State
from core.health import TroubleKind


def digest_timetable(ctx: Context) -> Timetable:
    return Timetable(ctx.crew.store, "digest", ctx.settings.zone)


async def make_round(ctx: Context, now: float) -> None:
    health, store = ctx.crew.health, ctx.crew.store
    await health.check(now)
    health.limit_stops.release_due(now)
    news = health.troubles.news(now)
    if ctx.notifier.quiet.ends_after(now):
        if news and not store.fact("pings_held"):
            store.set_fact("pings_held", True)
        if (all_well := _all_well_timetable(ctx, now)).is_due(now):
            all_well.advance(now)
        return
    with store.transaction():
        was_held = store.fact("pings_held", False)
        if news:
            ctx.announce(ping(ctx, news, now, was_held=was_held))
            health.troubles.mark_told(news, now)
        if was_held:
            store.set_fact("pings_held", False)
    await _send_digest_if_due(ctx, now)
    if (all_well := _all_well_timetable(ctx, now)).is_due(now):
        with store.transaction():
            all_well.advance(now)
            ctx.announce(_all_well(ctx, now))


def next_round(ctx: Context, now: float) -> float | None:
    """When something next falls due, apart from the regular health check."""
    timetables = (digest_timetable(ctx), _all_well_timetable(ctx, now))
    times = [
        *(standing.due_at for timetable in timetables if (standing := timetable.standing)),
        *(stoppage.retry_at for stoppage in ctx.crew.health.limit_stops.all() if stoppage.carries_on),
        ctx.notifier.quiet.ends_after(now) or 0,
    ]
    return min((at for at in times if at > now), default=None)


async def _send_digest_if_due(ctx: Context, now: float) -> None:
    timetable = digest_timetable(ctx)
    if not timetable.is_due(now):
        return
    digest = await ctx.crew.digests.gather(now)
    with ctx.crew.store.transaction():
        if (standing := timetable.standing) and timetable.is_due(now):
            reply = replace(digest_reply(ctx, digest), aloud=ctx.settings.voice_digests)
            cause = ctx.inbox.of_origin(standing.source)
            # It goes to the chat that asked for it. How the asking was done says nothing of where the person is now.
            replace(ctx, cause=cause and replace(cause, audio=None)).announce(reply)
            ctx.crew.digests.mark_told(digest)
            timetable.advance(now)


def _all_well_timetable(ctx: Context, now: float) -> Timetable:
    timetable, words = Timetable(ctx.crew.store, "all_well", ctx.settings.zone), ctx.settings.all_well
    if (timetable.standing.source if timetable.standing else None) != words:
        schedule = read_schedule(words, now, ctx.settings.zone) if words else None
        if schedule:
            timetable.set(schedule, now, words)
        elif timetable.standing:
            timetable.clear()
    return timetable


def _all_well(ctx: Context, now: float) -> Reply:
    local = datetime.fromtimestamp(now, ctx.settings.zone)
    at = f"{local.hour % 12 or 12}:{local:%M} {'am' if local.hour < 12 else 'pm'} on {local:%A}"
    # A death has been told, and is over.
    troubles = [trouble for trouble in ctx.crew.health.troubles.current() if trouble.kind is not TroubleKind.DIED]
    if troubles:
        detail = "\n".join(began(ctx, trouble, now) for trouble in troubles)
        return Reply(f"I'm running at {at}, with {count(len(troubles), 'trouble')} still open.", detail, silent=True)
    agents = ctx.crew.agents.roster.live()
    working = sum(agent.state is State.WORKING for agent in agents)
    return Reply(
        first_that_fits(f"All is well at {at}: {count(len(agents), 'agent')}, {working} working."), silent=True
    )
