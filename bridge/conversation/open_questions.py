"""Matches a tap, or the words of a message, to what the bot has asked."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Relation, Step
from bridge.conversation.unasked import offer_to_send
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Reply
from bridge.wording.phrases import clipped
from core.errors import RequestClosed

EXPIRED = "That question has expired, so I did nothing."
NOT_YOURS = Reply("That question is for someone else, so I did nothing.", "Tap its button if you mean to answer it.")


def tap(ctx: Context) -> Reply | None:
    found = ctx.outbox.button(ctx.message.chat, ctx.message.text)
    if found is None or found[1].call.name not in ctx.handlers.taps:
        raise RequestClosed("That button no longer works.")
    return _press(ctx, *found)


def button_named(ctx: Context, entry: OutboxEntry) -> Step | None:
    """A typed reply that is a button's label is a tap. A spoken one is not, since a button may approve."""
    said = ctx.message.text.strip(" .!").casefold()
    named = [button for button in entry.reply.buttons if button.label.partition("…")[0].casefold() == said]
    if len(named) != 1 or ctx.message.spoken:
        return None
    return lambda: _press(ctx, entry, named[0]) if ctx.was_asked(entry) else NOT_YOURS


def _press(ctx: Context, entry: OutboxEntry, button: Button) -> Reply | None:
    if button.closes:
        if not entry.asks:
            raise RequestClosed("That question is no longer open.")
        if not entry.is_open:
            ctx.outbox.close(entry, "Expired.")
            return Reply(EXPIRED, "Say it again if you still want it.")
        _close(ctx, entry, f"→ {button.label}")
    elif not _is_repeatable(ctx, button) and not ctx.outbox.spend(entry, button):
        raise RequestClosed("That button has been used already.")
    return ctx.handlers.taps[button.call.name](ctx, button.call.arguments)


def _is_repeatable(ctx: Context, button: Button) -> bool:
    is_harmless = ctx.handlers.repeatable.get(button.call.name)
    return is_harmless is not None and is_harmless(ctx, button.call.arguments)


def _close(ctx: Context, entry: OutboxEntry, outcome: str) -> None:
    """In every chat that was asked, or each could answer once."""
    for copy in ctx.outbox.copies(entry):
        if copy.asks:
            ctx.outbox.close(copy, outcome)


def answer_by_reply(ctx: Context, entry: OutboxEntry) -> Step | None:
    """For a message that replies to a question. It never falls through to another question."""
    if entry.is_open:
        step = _step(ctx, entry, Relation.REPLY)
        return step if step is None or ctx.was_asked(entry) else lambda: NOT_YOURS
    agent = ctx.crew.agents.roster.get(entry.reply.agent_id) if entry.reply.agent_id else None
    closed = Reply(EXPIRED if entry.asks else "That question is no longer open.")
    return lambda: offer_to_send(ctx, closed, agent) if agent else closed


def answer_in_turn(ctx: Context) -> Step | None:
    """Only a question that had been shown can be answered, and those since the person last spoke come first."""
    memory = ctx.memory
    shown: dict[Relation, list[OutboxEntry]] = {Relation.NEXT: [], Relation.LATER: []}
    for entry in ctx.open_questions():
        # Once an agent has asked something in its own words, "yes" and "the second one" may be meant for that.
        if (shown_at := entry.shown_at or 0) > memory.agent_asked_at and ctx.outbox.was_seen(entry, ctx.message):
            if shown_at > memory.moved_on_at:
                shown[Relation.NEXT].append(entry)
            elif memory.focus in (None, entry.reply.agent_id):
                shown[Relation.LATER].append(entry)
    for relation, entries in shown.items():
        steps = [step for entry in entries if (step := _step(ctx, entry, relation))]
        if len(steps) > 1:
            return lambda: Reply(
                "That could answer more than one question. Tap a button, or reply to the one you mean."
            )
        if steps:
            return steps[0]
    return None


def answers_someone_elses(ctx: Context) -> bool:
    others = (entry for entry in ctx.outbox.open_questions(ctx.message.chat) if not ctx.was_asked(entry))
    return any(_step(ctx, entry, Relation.NEXT) for entry in others)


def _step(ctx: Context, entry: OutboxEntry, relation: Relation) -> Step | None:
    question = entry.reply.question
    if question is None or (step := ctx.handlers.answers[question.name](ctx, question.arguments, relation)) is None:
        return None

    def close_and_step() -> Reply | None:
        _close(ctx, entry, f"→ {clipped(ctx.message.text, 8, 60)}")
        return step()

    return close_and_step if question.arguments.get("closes") else step
