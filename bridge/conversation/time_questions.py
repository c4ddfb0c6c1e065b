"""A time that could not be read gets a question, and the next message can answer it."""

import time
from collections.abc import Callable, Mapping
from zoneinfo import ZoneInfo

from bridge.conversation.commands import perform
from bridge.conversation.context import Context
from bridge.conversation.handlers import Answer, Arguments, Relation, Step
from bridge.messages.reply import Call, Reply
from bridge.times import read_schedule
from intents import Command, Intent, Outcome, understand, yes_or_no
from intents.times import UnreadableTime

QUESTION_SECONDS = 3600
Reader = Callable[[str, float, ZoneInfo], object]


def ask_again(intent: Intent, question: UnreadableTime) -> Reply:
    return Reply(
        str(question), question=Call(f"time.{intent}", {"closes": True}), expires_at=time.time() + QUESTION_SECONDS
    )


def is_a_schedule(ctx: Context) -> bool:
    return _is_read_by(read_schedule, ctx)


def _is_read_by(read: Reader, ctx: Context) -> bool:
    try:
        return read(ctx.message.text, time.time(), ctx.settings.zone) is not None
    except UnreadableTime:
        return False


def asked_again(intent: Intent, read: Reader) -> Mapping[str, Answer]:
    def answer(ctx: Context, arguments: Arguments, relation: Relation) -> Step | None:
        words = ctx.message.text
        if relation is Relation.LATER:
            return None
        if yes_or_no(words) is False:
            return lambda: Reply("All right, nothing changed.")
        is_a_time = _is_read_by(read, ctx)
        if not is_a_time and (ctx.memory.focus or understand(words, ctx.world()).outcome is not Outcome.NONE):
            return None
        return lambda: perform(ctx, [Command(intent, text=words)])

    return {f"time.{intent}": answer}
