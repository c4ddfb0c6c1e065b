"""For someone who cannot look: hearing the last reply again, and when to be spoken to."""

import re
from dataclasses import replace

from bridge.conversation.context import Context
from bridge.conversation.handlers import Arguments, Handlers
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Button, Call, Reply
from bridge.messages.voicing import When
from intents import Command, Intent

handlers = Handlers()
_CHOICES: dict[When, tuple[str, str, str]] = {
    "spoken": (r"when|spoken|auto|default", "When spoken to", "I'll speak when you speak, and write when you type."),
    "never": (r"never|off|no|text", "Never", "Text only from now on. Say “voice on” to have voice notes again."),
    "always": (r"always|on|yes", "Always", "I'll speak every reply from now on, and write it too."),
}


@handlers.command(Intent.REPEAT, help="The last reply again", describe="say that again", reads_only=True)
def repeat(ctx: Context, command: Command) -> Reply:
    """The copy has no buttons and asks nothing, so the first one alone can act."""
    if (entry := ctx.replied_entry or _last_reply(ctx)) is None:
        return Reply("I haven't said anything here yet.")
    said = entry.reply
    is_closed = said.question is not None and not entry.is_open
    notes = (
        said.footer or "That is no longer open." * is_closed,
        "Its buttons are on the first message." * bool(said.buttons and not is_closed and ctx.features.can_edit),
        "Its file is with the first message." * bool(said.attachment),
    )
    again = Reply(said.headline, said.detail, said.form, " ".join(filter(None, notes)), repeats=entry.id)
    spoken = f"{said.voiced} That is no longer open." if is_closed else said.spoken
    return replace(again, spoken=spoken, agent_id=said.agent_id, turn_id=said.turn_id)


def _last_reply(ctx: Context) -> OutboxEntry | None:
    """What came without a sound, such as a turn's progress, counts only if there is nothing else."""
    shown = ctx.outbox.shown_in(ctx.message.chat)
    last = next((entry for entry in shown if not entry.reply.silent or entry.is_open), next(iter(shown), None))
    return last and (ctx.outbox.find(last.reply.repeats or 0) or last)


@handlers.command(Intent.VOICE, help="Voice notes: always, never, or when spoken to", describe="change when I speak")
def voice(ctx: Context, command: Command) -> Reply:
    for when, (words, _, _) in _CHOICES.items():
        if re.search(rf"\b(?:{words})\b", command.text or "", re.IGNORECASE):
            return _choose(ctx, {"when": when})
    buttons = tuple(Button(label, Call("voice", {"when": when})) for when, (_, label, _) in _CHOICES.items())
    return Reply("Say “voice always”, “voice never”, or “only speak when I speak”.", buttons=buttons)


@handlers.button("voice", repeatable=True)
def _choose(ctx: Context, arguments: Arguments) -> Reply:
    if not ctx.features.plays_voice:
        return Reply("I send voice notes only on Telegram. Say that in the chat that it is for.")
    ctx.notifier.voicing.choose(ctx.message.chat, arguments["when"])
    return Reply(_CHOICES[arguments["when"]][2])
