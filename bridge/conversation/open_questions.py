"""Matches a tap, or the words of a message, to what the bot has asked."""

from bridge.conversation.scene import Scene
from bridge.conversation.subject import Relation, Step
from bridge.conversation.unasked import offer_to_send
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Reply
from bridge.wording.phrases import clipped
from core.errors import RequestClosed

EXPIRED = "That question has expired, so I did nothing."
NOT_YOURS = Reply("That question is for someone else, so I did nothing.", "Tap its button if you mean to answer it.")


def tap(scene: Scene) -> Reply | None:
    found = scene.outbox.button(scene.message.chat, scene.message.text)
    if found is None or found[1].call.name not in scene.subjects.taps:
        raise RequestClosed("That button no longer works.")
    return _press(scene, *found)


def button_named(scene: Scene, entry: OutboxEntry) -> Step | None:
    """A typed reply that is a button's label is a tap. A spoken one is not, since a button may approve."""
    said = scene.message.text.strip(" .!").casefold()
    named = [button for button in entry.reply.buttons if button.label.partition("…")[0].casefold() == said]
    if len(named) != 1 or scene.message.spoken:
        return None
    return lambda: _press(scene, entry, named[0]) if scene.was_asked(entry) else NOT_YOURS


def _press(scene: Scene, entry: OutboxEntry, button: Button) -> Reply | None:
    if button.closes:
        if not entry.asks:
            raise RequestClosed("That question is no longer open.")
        if not entry.is_open:
            scene.outbox.close(entry, "Expired.")
            return Reply(EXPIRED, "Say it again if you still want it.")
        _close(scene, entry, f"→ {button.label}")
    elif not _is_repeatable(scene, button) and not scene.outbox.spend(entry, button):
        raise RequestClosed("That button has been used already.")
    return scene.subjects.taps[button.call.name](scene, button.call.arguments)


def _is_repeatable(scene: Scene, button: Button) -> bool:
    is_harmless = scene.subjects.repeatable.get(button.call.name)
    return is_harmless is not None and is_harmless(scene, button.call.arguments)


def _close(scene: Scene, entry: OutboxEntry, outcome: str) -> None:
    """In every chat that was asked, or each could answer once."""
    for copy in scene.outbox.copies(entry):
        if copy.asks:
            scene.outbox.close(copy, outcome)


def answer_by_reply(scene: Scene, entry: OutboxEntry) -> Step | None:
    """For a message that replies to a question. It never falls through to another question."""
    if entry.is_open:
        step = _step(scene, entry, Relation.REPLY)
        return step if step is None or scene.was_asked(entry) else lambda: NOT_YOURS
    agent = scene.crew.agents.roster.get(entry.reply.agent_id) if entry.reply.agent_id else None
    closed = Reply(EXPIRED if entry.asks else "That question is no longer open.")
    return lambda: offer_to_send(scene, closed, agent) if agent else closed


def answer_in_turn(scene: Scene) -> Step | None:
    """Only a question that had been shown can be answered, and those since the person last spoke come first."""
    memory = scene.memory
    shown: dict[Relation, list[OutboxEntry]] = {Relation.NEXT: [], Relation.LATER: []}
    for entry in scene.open_questions():
        # Once an agent has asked something in its own words, "yes" and "the second one" may be meant for that.
        if (shown_at := entry.shown_at or 0) > memory.agent_asked_at and scene.outbox.was_seen(entry, scene.message):
            if shown_at > memory.moved_on_at:
                shown[Relation.NEXT].append(entry)
            elif memory.focus in (None, entry.reply.agent_id):
                shown[Relation.LATER].append(entry)
    for relation, entries in shown.items():
        steps = [step for entry in entries if (step := _step(scene, entry, relation))]
        if len(steps) > 1:
            return lambda: Reply(
                "That could answer more than one question. Tap a button, or reply to the one you mean."
            )
        if steps:
            return steps[0]
    return None


def answers_someone_elses(scene: Scene) -> bool:
    others = (entry for entry in scene.outbox.open_questions(scene.message.chat) if not scene.was_asked(entry))
    return any(_step(scene, entry, Relation.NEXT) for entry in others)


def _step(scene: Scene, entry: OutboxEntry, relation: Relation) -> Step | None:
    question = entry.reply.question
    if question is None or (step := scene.subjects.answers[question.name](scene, question.arguments, relation)) is None:
        return None

    def close_and_step() -> Reply | None:
        _close(scene, entry, f"→ {clipped(scene.message.text, 8, 60)}")
        return step()

    return close_and_step if question.arguments.get("closes") else step
