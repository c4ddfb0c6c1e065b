"""All that is said unasked. A round does whatever is due at the time it is given, so an extra one says nothing."""

from dataclasses import replace
from datetime import datetime

from bridge.conversation.scene import Scene
from bridge.messages.reply import Reply
from bridge.schedule.digest_wording import digest_reply
from bridge.schedule.timetable import Timetable
from bridge.schedule.trouble_wording import began, ping
from bridge.timing import read_schedule
from bridge.wording.phrases import count, first_that_fits
from core.agents import State
from core.health import TroubleKind


def digest_timetable(scene: Scene) -> Timetable:
    return Timetable(scene.crew.store, "digest", scene.settings.zone)


async def make_round(scene: Scene, now: float) -> None:
    health, store = scene.crew.health, scene.crew.store
    await health.check(now)
    health.limit_stops.release_due(now)
    news = health.troubles.news(now)
    if scene.notifier.quiet.ends_after(now):
        if news and not store.fact("pings_held"):
            store.set_fact("pings_held", True)
        if (all_well := _all_well_timetable(scene, now)).is_due(now):
            all_well.advance(now)
        return
    with store.transaction():
        was_held = store.fact("pings_held", False)
        if news:
            scene.announce(ping(scene, news, now, was_held=was_held))
            health.troubles.mark_told(news, now)
        if was_held:
            store.set_fact("pings_held", False)
    await _send_digest_if_due(scene, now)
    if (all_well := _all_well_timetable(scene, now)).is_due(now):
        with store.transaction():
            all_well.advance(now)
            scene.announce(_all_well(scene, now))


def next_round(scene: Scene, now: float) -> float | None:
    """When something next falls due, apart from the regular health check."""
    timetables = (digest_timetable(scene), _all_well_timetable(scene, now))
    times = [
        *(standing.due_at for timetable in timetables if (standing := timetable.standing)),
        *(stoppage.retry_at for stoppage in scene.crew.health.limit_stops.all() if stoppage.carries_on),
        scene.notifier.quiet.ends_after(now) or 0,
    ]
    return min((at for at in times if at > now), default=None)


async def _send_digest_if_due(scene: Scene, now: float) -> None:
    timetable = digest_timetable(scene)
    if not timetable.is_due(now):
        return
    digest = await scene.crew.digests.gather(now)
    with scene.crew.store.transaction():
        if (standing := timetable.standing) and timetable.is_due(now):
            reply = replace(digest_reply(scene, digest), aloud=scene.settings.voice_digests)
            cause = scene.inbox.of_origin(standing.source)
            # It goes to the chat that asked for it. How the asking was done says nothing of where the person is now.
            replace(scene, cause=cause and replace(cause, audio=None)).announce(reply)
            scene.crew.digests.mark_told(digest)
            timetable.advance(now)


def _all_well_timetable(scene: Scene, now: float) -> Timetable:
    timetable, words = Timetable(scene.crew.store, "all_well", scene.settings.zone), scene.settings.all_well
    if (timetable.standing.source if timetable.standing else None) != words:
        schedule = read_schedule(words, now, scene.settings.zone) if words else None
        if schedule:
            timetable.set(schedule, now, words)
        elif timetable.standing:
            timetable.clear()
    return timetable


def _all_well(scene: Scene, now: float) -> Reply:
    local = datetime.fromtimestamp(now, scene.settings.zone)
    at = f"{local.hour % 12 or 12}:{local:%M} {'am' if local.hour < 12 else 'pm'} on {local:%A}"
    # A death has been told, and is over.
    troubles = [trouble for trouble in scene.crew.health.troubles.current() if trouble.kind is not TroubleKind.DIED]
    if troubles:
        detail = "\n".join(began(scene, trouble, now) for trouble in troubles)
        return Reply(f"I'm running at {at}, with {count(len(troubles), 'trouble')} still open.", detail, silent=True)
    agents = scene.crew.agents.roster.live()
    working = sum(agent.state is State.WORKING for agent in agents)
    return Reply(
        first_that_fits(f"All is well at {at}: {count(len(agents), 'agent')}, {working} working."), silent=True
    )
