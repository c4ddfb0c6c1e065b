"""Sends what is said unasked, in rounds: on the health interval, when something falls due, and after some events."""

import asyncio
import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

import httpx
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bridge.conversation import roll_calls
from bridge.conversation.context import Context
from bridge.later.firing import REASONS_TO_LOOK, run_due
from bridge.schedule.digests import digest_timetable, send_digest_if_due
from bridge.schedule.health_pings import all_well_reply, all_well_timetable, send_health_ping
from bridge.schedule.housekeeping import PRUNE_SECONDS, prune
from bridge.schedule.progress import PROGRESS_SECONDS, show_long_turns
from core import events
from core.agents import Reason
from core.agents.agents import WATCH_SECONDS
from core.background import Background
from core.events import Event
from core.health import TroubleKind
from core.network import NETWORK_ERRORS

log = logging.getLogger(__name__)
# The scheduler's own timer stands still while the machine sleeps.
WAKE_SECONDS = 20
GATHER_SECONDS = 2.5
# Agents that die of one cause, such as their tmux, do not go at the same moment, and can be found two looks apart.
GATHER_DEATHS_SECONDS = 2 * WATCH_SECONDS + 1
HEARTBEAT_SECONDS = 10
_CALL_FOR_A_ROUND = (
    events.ScheduleChanged,
    events.QuietChanged,
    events.LimitAwaited,
    events.LimitStopped,
    events.HostEvent,
)


class Scheduler:
    def __init__(self, ctx: Context, background: Background, can_reach_person: Callable[[], bool]) -> None:
        self._ctx = ctx
        self._background = background
        self._can_reach_person = can_reach_person
        # A job is run however late it is. By default one that is a second late is dropped.
        self._scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})
        self._heartbeat_failing = False
        self._round_failed = False
        self._gathering_until = 0.0

    def open(self) -> None:
        self._scheduler.add_job(self._regular_round, "interval", seconds=self._ctx.settings.health_interval)
        self._scheduler.start()
        self._background.every(WAKE_SECONDS, self._wake)
        self._background.every(PROGRESS_SECONDS, partial(show_long_turns, self._ctx))
        self._background.every(PRUNE_SECONDS, partial(prune, self._ctx))
        self._ctx.crew.events.subscribe(self._on_event)
        self._round_at("start", time.time() + GATHER_SECONDS)
        self._look_at_deferrals(time.time() + GATHER_SECONDS)

    def close(self) -> None:
        if self._scheduler.running:
            self._scheduler.shutdown(wait=False)

    async def _wake(self) -> None:
        self._scheduler.wakeup()

    def _on_event(self, event: Event) -> None:
        if isinstance(event, REASONS_TO_LOOK):
            self._ctx.crew.store.after_commit(self._kick_deferrals)
        if isinstance(event, _CALL_FOR_A_ROUND):
            self._ctx.crew.store.after_commit(lambda: self._round_at("soon", time.time()))
        elif isinstance(event, events.CrewAddressed):
            self._round_at(f"roll call {event.id}", event.at + roll_calls.PATIENCE_SECONDS + 0.01)
        elif isinstance(event, events.AgentEnded) and event.reason == Reason.DIED:
            self._gathering_until = time.time() + GATHER_DEATHS_SECONDS
            self._round_at("gathered", self._gathering_until + 0.01)

    def _round_at(self, job: str, at: float) -> None:
        when = datetime.fromtimestamp(min(at, time.time() + 86400), UTC)
        self._scheduler.add_job(self._start_round, "date", run_date=when, id=job, replace_existing=True)

    def _look_at_deferrals(self, at: float) -> None:
        async def look() -> None:
            self._kick_deferrals()

        when = datetime.fromtimestamp(at, UTC)
        self._scheduler.add_job(look, "date", run_date=when, id="deferrals", replace_existing=True)

    def _kick_deferrals(self) -> None:
        async def look() -> None:
            if next_at := run_due(self._ctx, time.time()):
                self._look_at_deferrals(next_at + 0.01)

        self._background.kick("deferrals", look)

    async def _regular_round(self) -> None:
        await self._start_round()
        if self._ctx.settings.heartbeat_url:
            self._background.kick("heartbeat", self._beat)

    async def _start_round(self) -> None:
        self._background.kick("round", self._round)

    async def _round(self) -> None:
        now = time.time()
        if now < self._gathering_until:
            return
        try:
            await send_what_is_due(self._ctx, now)
        except Exception:
            self._round_failed = True
            raise
        self._round_failed = False
        if due_at := next_due(self._ctx, now):
            self._round_at("due", due_at + 0.01)

    async def _beat(self) -> None:
        """The monitor raises the alarm when these stop, so none is sent while crewcall could not raise one itself."""
        url = self._ctx.settings.heartbeat_url
        troubles = self._ctx.crew.health.troubles.current()
        disk_is_full = any(trouble.kind is TroubleKind.DISK and "host" not in trouble.data for trouble in troubles)
        if url is None or disk_is_full or self._round_failed or not self._can_reach_person():
            return
        try:
            async with (
                asyncio.timeout(HEARTBEAT_SECONDS),
                httpx.AsyncClient(timeout=None, follow_redirects=True) as client,
            ):
                (await client.get(url.get_secret_value())).raise_for_status()
            self._heartbeat_failing = False
        except NETWORK_ERRORS as error:
            if not self._heartbeat_failing:
                log.warning("CREWCALL_HEARTBEAT_URL could not be pinged: %s", type(error).__name__)
            self._heartbeat_failing = True


async def send_what_is_due(ctx: Context, now: float) -> None:
    """One round. It goes by the store and by `now` alone, so an extra one says nothing."""
    roll_calls.tell_overdue(ctx, now)
    await ctx.crew.health.check(now)
    ctx.crew.health.limit_stops.release_due(now)
    is_quiet = ctx.notifier.quiet.ends_after(now) is not None
    send_health_ping(ctx, now, is_quiet=is_quiet)
    if not is_quiet:
        await send_digest_if_due(ctx, now)
    if (all_well := all_well_timetable(ctx, now)).is_due(now):
        with ctx.crew.store.transaction():
            all_well.advance(now)
            if not is_quiet:
                ctx.announce(all_well_reply(ctx, now))


def next_due(ctx: Context, now: float) -> float | None:
    """When something next falls due, apart from the regular health check."""
    timetables = (digest_timetable(ctx), all_well_timetable(ctx, now))
    times = [
        *(entry.due_at for timetable in timetables if (entry := timetable.entry)),
        *(stoppage.retry_at for stoppage in ctx.crew.health.limit_stops.all() if stoppage.carries_on),
        ctx.notifier.quiet.ends_after(now) or 0,
        *roll_calls.deadlines(ctx),
        *ctx.crew.links.news_times(),
    ]
    return min((at for at in times if at > now), default=None)
