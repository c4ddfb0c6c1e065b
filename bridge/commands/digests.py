"""Digests on demand, and their schedule."""

import time
from dataclasses import replace

from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Step, Subject
from bridge.conversation.time_questions import ask_again, asked_again
from bridge.messages.reply import Reply
from bridge.schedule.digest_wording import digest_reply
from bridge.schedule.rounds import digest_timetable
from bridge.timing import UnreadableTime, read_schedule, spoken_time
from core import events
from intents import Command, Intent


async def digest(scene: Scene, command: Command) -> Step:
    gathered = await scene.crew.digests.gather(time.time())

    def tell() -> Reply:
        scene.crew.digests.mark_told(gathered)
        return replace(digest_reply(scene, gathered), silent=False, aloud=scene.settings.voice_digests)

    return tell


def schedule(scene: Scene, command: Command) -> Reply:
    now, zone, timetable = time.time(), scene.settings.zone, digest_timetable(scene)
    try:
        wanted = read_schedule(command.text or "", now, zone)
    except UnreadableTime as question:
        return ask_again(Intent.SCHEDULE, question)
    scene.crew.events.record(events.ScheduleChanged())
    if wanted is None:
        timetable.clear()
        return Reply("No more scheduled digests. Say “catch me up” for one at any time.")
    due_at = timetable.set(wanted, now, scene.origin)
    return Reply(
        f"Digests come {wanted.description}. The next is {spoken_time(due_at, now, zone)}.", f"Time zone: {zone.key}"
    )


SUBJECT = Subject(
    actions={
        Intent.DIGEST: Action(digest, "What has happened since the last digest", "catch you up", reads_only=True),
        Intent.SCHEDULE: Action(schedule, "Set or stop the digest schedule", "change the digest schedule"),
    },
    answers=asked_again(Intent.SCHEDULE, read_schedule),
)
