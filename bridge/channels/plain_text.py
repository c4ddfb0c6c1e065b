"""Replies for a caller that waits for them and reads plain text: `crewcall say`, the prompt and `POST /api/say`."""

import re
from pathlib import Path

from bridge.conversation.conversation import Conversation
from bridge.messages.message import Message
from bridge.messages.outbox import Listener, OutboxEntry
from bridge.messages.reply import Attachment, Reply
from core.files import write_atomically
from core.hosts.tmux import without_colour

ANSWER_SECONDS = 180
NO_REPLY_YET = "There is no reply yet. The message is stored, so don't send it again; ask for the status."
# An agent's words must not be able to drive the person's terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_HOW_TO_ANSWER = {"yes_no": "(yes or no)", "request.reply": "(approve or deny)"}


async def relay_replies(conversation: Conversation, message: Message, show: Listener) -> bool:
    """Shows each reply to a message that has just been received, up to its last. False if that takes too long."""

    def relay(entry: OutboxEntry) -> None:
        if entry.chat == message.chat and entry.reply.origin == message.origin:
            show(entry)

    with conversation.ctx.outbox.subscribed(relay):
        return await conversation.until_answered(message, ANSWER_SECONDS)


def as_text(reply: Reply, home: Path) -> str:
    """An attachment is saved in the home folder."""
    attached = screen_text(reply.attachment)
    if reply.attachment and not reply.attachment.is_screen:
        write_atomically(file := home / "attachments" / reply.attachment.name, reply.attachment.content)
        attached = f"Saved as {file}"
    hint = _HOW_TO_ANSWER.get(reply.question.name, "") if reply.question else ""
    if reply.question and reply.question.name == "slot" and not reply.detail:
        hint = " | ".join(button.label for button in reply.buttons)
    words = (f"{reply.headline} {reply.detail}",) if reply.runs_on else (reply.headline, reply.detail)
    parts = (reply.heard and f"Heard: “{reply.heard}”", *words, attached, hint)
    return printable("\n".join(filter(None, parts)))


def screen_text(attachment: Attachment | None) -> str:
    """Empty unless it is a screen."""
    if not (attachment and attachment.is_screen):
        return ""
    return without_colour(attachment.content.decode(errors="replace")).strip("\n")


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)
