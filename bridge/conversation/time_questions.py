"""A time that could not be read gets a question, and the next message can answer it."""

import time
from collections.abc import Callable
from zoneinfo import ZoneInfo

from bridge.conversation.confirming import bound_call
from bridge.conversation.context import Context
from bridge.conversation.handlers import OpenQuestion
from bridge.conversation.questions import DECLINE, QUESTION_SECONDS
from bridge.messages.reply import Call, Reply
from bridge.times import read_schedule
from intents import Command, Intent, Outcome, understand, yes_or_no
from intents.times import UnreadableTime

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


def time_given(ctx: Context, question: OpenQuestion, intent: Intent, read: Reader) -> Call | None:
    words = ctx.message.text
    if not question.is_fresh:
        return None
    if yes_or_no(words) is False:
        return Call(DECLINE.name, {"say": "All right, nothing changed."})
    if not _is_read_by(read, ctx) and (ctx.memory.focus or understand(words, ctx.world()).outcome is not Outcome.NONE):
        return None
    return bound_call(ctx, [Command(intent, text=words)])
