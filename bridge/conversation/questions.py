"""The bot's own questions: asking for a yes or a no, and finding the question that a tap or some words answer."""

import time
from collections.abc import Sequence
from dataclasses import asdict, replace

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers, OpenQuestion
from bridge.conversation.running import Press
from bridge.messages.chat import Scope
from bridge.messages.message import Kind
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.phrases import clipped
from core.errors import RequestClosed
from intents import choose, yes_or_no

handlers = Handlers()
DECLINE = Call("decline")
QUESTION_SECONDS = 3600
UNATTENDED_SECONDS = 86400
NOT_YOURS = Reply("That question is for someone else, so I did nothing.", "Tap its button if you mean to answer it.")


def yes_no_question(
    reply: Reply, yes: tuple[str, Call], no: tuple[str, Call] = ("No", DECLINE), *, standing: bool = False
) -> Reply:
    """A bare yes answers only while it is the next thing said, unless the question is `standing`."""
    return replace(
        reply,
        buttons=(Button(*yes, closes=True), Button(*no, closes=True)),
        question=Call("yes_no", {"yes": asdict(yes[1]), "no": asdict(no[1]), "standing": standing, "closes": True}),
    )


def confirmation(ctx: Context, reply: Reply, call: Call) -> Reply:
    """For something that cannot be undone. It soon expires, unless it comes when the person may be away."""
    seconds = UNATTENDED_SECONDS if ctx.message.kind is Kind.DEFERRED else ctx.settings.confirm_seconds
    return yes_no_question(replace(reply, expires_at=time.time() + seconds), ("Yes", call))


def confirmed_if_spoken(ctx: Context, question: str, call: Call) -> Call:
    """For an answer that cannot be undone, since speech can be misheard."""
    return Call("confirm", {"question": question, "call": asdict(call)}) if ctx.message.spoken else call


def chosen(ctx: Context, question: OpenQuestion, labels: Sequence[str]) -> int | None:
    """Which of a list the message picks, by its words or its place."""
    picked = choose(ctx.message.text, labels) if question.is_fresh else ()
    return picked[0] if picked else None


@handlers.button("confirm")
def _confirm(ctx: Context, arguments: Arguments) -> Reply:
    return confirmation(ctx, Reply(arguments["question"]), Call(**arguments["call"]))


@handlers.button(DECLINE.name)
def _decline(ctx: Context, arguments: Arguments) -> Reply:
    return Reply(arguments.get("say", "All right, nothing done."))


@handlers.answer("yes_no")
def _yes_or_no(ctx: Context, question: OpenQuestion) -> Call | None:
    if not (question.is_fresh or question.arguments["standing"]) or (said := yes_or_no(ctx.message.text)) is None:
        return None
    return Call(**question.arguments["yes" if said else "no"])


def open_questions(ctx: Context) -> list[OutboxEntry]:
    return [entry for entry in ctx.outbox.open_questions(ctx.message.chat) if _was_asked(ctx, entry)]


def _was_asked(ctx: Context, entry: OutboxEntry) -> bool:
    """Whether this speaker's words can answer it. News that nobody caused asks everyone."""
    is_for_speaker = entry.scope is Scope.EVERYONE or entry.person in ("", ctx.message.sender)
    return is_for_speaker or not ctx.notifier.audience.allows(entry.person)


def tapped(ctx: Context) -> Press:
    found = ctx.outbox.button(ctx.message.chat, ctx.message.text)
    if found is None or found[1].call.name not in ctx.handlers.buttons:
        raise RequestClosed("That button no longer works.")
    entry, button = found
    return Press(button, entry.id)


def button_named(ctx: Context, entry: OutboxEntry) -> Press | Reply | None:
    """A typed reply that is a button's label is a tap. A spoken one is not, since a button may approve."""
    said = ctx.message.text.strip(" .!").casefold()
    named = [button for button in entry.reply.buttons if button.label.partition("…")[0].casefold() == said]
    if len(named) != 1 or ctx.message.spoken:
        return None
    return Press(named[0], entry.id) if _was_asked(ctx, entry) else NOT_YOURS


def answer_by_reply(ctx: Context, entry: OutboxEntry) -> Press | Reply | None:
    press = _as_answer(ctx, entry, is_replied_to=True)
    return press if press is None or _was_asked(ctx, entry) else NOT_YOURS


def answers_in_turn(ctx: Context) -> list[tuple[OutboxEntry, Press]]:
    """Only a question that had been shown can be answered, and those since the person last spoke come first."""
    memory, fresh, older = ctx.memory, [], []
    for entry in open_questions(ctx):
        # Once an agent has asked something in its own words, "yes" and "the second one" may be meant for that.
        if (shown_at := entry.shown_at or 0) > memory.agent_asked_at and ctx.features.was_seen(entry, ctx.message):
            if shown_at > memory.moved_on_at:
                fresh.append(entry)
            elif memory.focus in (None, entry.reply.agent_id):
                older.append(entry)
    for entries in (fresh, older):
        if found := [(one, press) for one in entries if (press := _as_answer(ctx, one, is_fresh=entries is fresh))]:
            return found
    return []


def answers_one_since(ctx: Context, since: float) -> bool:
    """Whether the message would answer a question of the bot's own, had no agent spoken after it."""
    own = (entry for entry in open_questions(ctx) if not is_a_request(entry) and (entry.shown_at or 0) > since)
    return any(ctx.features.was_seen(entry, ctx.message) and _as_answer(ctx, entry) for entry in own)


def is_a_request(entry: OutboxEntry) -> bool:
    return entry.is_open and (entry.reply.card or "").startswith("request:")


def answers_someone_elses(ctx: Context) -> bool:
    others = (entry for entry in ctx.outbox.open_questions(ctx.message.chat) if not _was_asked(ctx, entry))
    return any(_as_answer(ctx, entry) for entry in others)


def _as_answer(ctx: Context, entry: OutboxEntry, *, is_replied_to: bool = False, is_fresh: bool = True) -> Press | None:
    if (asked := entry.reply.question) is None:
        return None
    if (call := ctx.handlers.answers[asked.name](ctx, OpenQuestion(asked.arguments, is_replied_to, is_fresh))) is None:
        return None
    closes = asked.arguments.get("closes", False)
    return Press(Button(clipped(ctx.message.text, 8, 60), call, closes), entry.id if closes else None)
