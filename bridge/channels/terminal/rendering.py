"""A reply as plain text."""

import re
from pathlib import Path

from bridge.messages.reply import Reply
from core.files import write_atomically
from core.hosts.tmux import without_colour

# An agent's words must not be able to drive the person's terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_HOW_TO_ANSWER = {"yes_no": "(yes or no)", "request.reply": "(approve or deny)"}


def as_text(reply: Reply, files: Path) -> str:
    attached = ""
    if reply.attachment and reply.attachment.is_screen:
        attached = without_colour(reply.attachment.content.decode(errors="replace")).strip("\n")
    elif reply.attachment:
        write_atomically(files / reply.attachment.name, reply.attachment.content)
        attached = f"Saved as {files / reply.attachment.name}"
    hint = _HOW_TO_ANSWER.get(reply.question.name, "") if reply.question else ""
    if reply.question and reply.question.name == "slot" and not reply.detail:
        hint = " | ".join(button.label for button in reply.buttons)
    parts = (reply.heard and f"Heard: “{reply.heard}”", reply.headline, reply.detail, attached, hint)
    return printable("\n".join(filter(None, parts)))


def printable(text: str) -> str:
    return _CONTROLS.sub("", text)
