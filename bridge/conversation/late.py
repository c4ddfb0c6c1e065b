"""Asks before running what arrives late, as after the machine has slept. Late prompts make one question together."""

import time
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.conversation.questions import confirmation, open_questions, yes_no_question
from bridge.conversation.running import Slash, run
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Call, Reply, with_long_detail_as_file
from bridge.wording.phrases import count, duration, numbered, some_of
from core.errors import CrewError
from intents import Command

handlers = Handlers()
STALE_SECONDS = 600
MOST_TOGETHER = 50
# The next of a backlog comes sooner than this, and replaces the question before it is shown.
GATHER_SECONDS = 1
Prompt = dict[str, Any]


def lateness(ctx: Context) -> str:
    """Empty for a message that is fresh."""
    return _age(ctx.message.sent_at) if time.time() - ctx.message.sent_at > STALE_SECONDS else ""


def hold_if_late(ctx: Context, command: Command, bind: Callable[[], Call]) -> bool:
    """A prompt that is fresh, but was written behind a held one for the same agent, is held too: it must not pass."""
    entry, earlier = _open_question(ctx)
    is_behind = any(prompt["agent"] == command.agent for prompt in earlier)
    if not (lateness(ctx) or (entry and is_behind and not ctx.features.was_seen(entry, ctx.message))):
        return False
    if entry and len(earlier) < MOST_TOGETHER:
        ctx.outbox.close(entry, "Asked again below, with more.")
    else:
        earlier = []
    prompt = {"agent": command.agent, "text": command.text, "origin": ctx.origin, "at": ctx.message.sent_at}
    question = _question([*earlier, prompt | {"send": bind().arguments}], gathers=True)
    ctx.notifier.answer(ctx.message, question, GATHER_SECONDS)
    return True


def run_slash(ctx: Context, slash: Slash) -> None:
    if ctx.handlers.slashes[slash.name].reads_only or not (why := lateness(ctx)):
        return run(ctx, slash)
    return ctx.answer(
        confirmation(ctx, Reply(f"{why} Run it now?", ctx.message.text), Call("late.slash", asdict(slash)))
    )


@handlers.button("late.slash")
def _run_slash_anyway(ctx: Context, arguments: Arguments) -> None:
    run(ctx, Slash(**arguments))


def _age(sent_at: float) -> str:
    return f"You sent that {duration(time.time() - sent_at)} ago."


def _open_question(ctx: Context) -> tuple[OutboxEntry | None, list[Prompt]]:
    for entry in open_questions(ctx):
        yes = entry.reply.question.arguments.get("yes") if entry.reply.question else None
        if isinstance(yes, dict) and yes["name"] == "late.send" and yes["arguments"]["gathers"]:
            return entry, yes["arguments"]["prompts"]
    return None, []


def _question(prompts: list[Prompt], *, gathers: bool) -> Reply:
    first, send = prompts[0], Call("late.send", {"prompts": prompts, "gathers": gathers})
    if len(prompts) == 1:
        asking = Reply(f"{_age(first['at'])} Send this to {first['agent']}?", first["text"])
        return yes_no_question(asking, ("Yes", send))
    agents = some_of(list(dict.fromkeys(prompt["agent"] for prompt in prompts)), "agent")
    waited = f"{count(len(prompts), 'message')} for {agents} waited up to {duration(time.time() - first['at'])}."
    listing = numbered(f"{prompt['agent']}: {prompt['text']}" for prompt in prompts)
    asking = with_long_detail_as_file(Reply(f"{waited} Send them all, in order?", listing), "waiting-messages.txt")
    question = yes_no_question(asking, ("Yes, all", send))
    one_by_one = Button("One by one", Call("late.each", {"prompts": prompts}), closes=True)
    return replace(question, buttons=(*question.buttons, one_by_one))


@handlers.button("late.send")
def _send(ctx: Context, arguments: Arguments) -> Reply | None:
    unsent = []
    for prompt in arguments["prompts"]:
        # Each receipt goes to the message that held the words.
        own = replace(ctx, cause=ctx.inbox.of_origin(prompt["origin"]) or ctx.cause)
        try:
            ctx.handlers.buttons["perform"].run(own, prompt["send"])
        except CrewError:
            unsent.append(f"{prompt['agent']}: {prompt['text']}")
    if not unsent:
        return Reply("Sending.", brief=True, reaction="👍")
    refusal = Reply(f"I did not send {count(len(unsent), 'message')}, whose agent has ended since.", "\n".join(unsent))
    return with_long_detail_as_file(refusal, "unsent-messages.txt")


@handlers.button("late.each")
def _ask_each(ctx: Context, arguments: Arguments) -> None:
    for prompt in arguments["prompts"]:
        ctx.answer(replace(_question([prompt], gathers=False), silent=True))
