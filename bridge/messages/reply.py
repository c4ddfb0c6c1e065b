"""A reply is data. Each channel renders it in its own way."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import IntEnum
from typing import Any, Literal

LONGEST_DETAIL = 12_000


class Priority(IntEnum):
    BLOCKING = 0
    ANSWER = 1
    VOICE = 2
    UPDATE = 3
    COSMETIC = 4


@dataclass(frozen=True)
class Call:
    """The name of a tap's or an answer's handler, and its arguments. It is stored, so it works after a restart."""

    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Button:
    label: str
    call: Call
    closes: bool = False
    """It works only while its message's question is open, and closes that question."""


@dataclass(frozen=True)
class Attachment:
    name: str
    content: bytes
    is_screen: bool = False
    """The content is a terminal's text with colour codes, which a channel may draw."""


@dataclass(frozen=True)
class Reply:
    headline: str
    """At most 25 words, fit to be spoken."""
    detail: str = ""
    form: Literal["plain", "markdown", "code"] = "plain"
    footer: str = ""
    buttons: tuple[Button, ...] = ()
    attachment: Attachment | None = None
    question: Call | None = None
    """Handles words that may answer this reply."""
    expires_at: float | None = None
    card: str | None = None
    """A later reply with the same card takes this one's place."""
    agent_id: int | None = None
    """Replying to this reaches that agent."""
    turn_id: int | None = None
    priority: Priority = Priority.ANSWER
    silent: bool = False
    aloud: bool = False
    """Spoken, whatever the setting for other replies."""
    brief: bool = False
    """After a tap, a passing note is enough."""
    reaction: str | None = None
    """To typed words, this emoji is enough."""
    shares: bool = False
    """Many like it can come at once, so those that are waiting may go in one message."""
    heard: str | None = None
    origin: str | None = None


def with_long_detail_as_file(reply: Reply, name: str) -> Reply:
    if len(reply.detail) <= LONGEST_DETAIL or reply.attachment:
        return reply
    return replace(reply, detail="", attachment=Attachment(name, reply.detail.encode(errors="replace")))


def encode(reply: Reply) -> str:
    """Without the attachment's content, which is stored beside it."""
    attachment = reply.attachment and {"name": reply.attachment.name, "is_screen": reply.attachment.is_screen}
    return json.dumps(asdict(replace(reply, attachment=None)) | {"attachment": attachment})


def decode(stored: str, content: bytes | None) -> Reply:
    try:
        return _decode(json.loads(stored), content)
    except (ValueError, LookupError, TypeError):
        return Reply("One of my replies was damaged in my database, and can't be shown.")


def _decode(fields: Any, content: bytes | None) -> Reply:
    nested = {
        "buttons": tuple(map(decode_button, fields["buttons"])),
        "attachment": fields["attachment"] and Attachment(content=content or b"", **fields["attachment"]),
        "question": fields["question"] and Call(**fields["question"]),
        "priority": Priority(fields["priority"]),
    }
    return Reply(**fields | nested)


def decode_button(fields: Mapping[str, Any]) -> Button:
    return Button(fields["label"], Call(**fields["call"]), fields["closes"])
