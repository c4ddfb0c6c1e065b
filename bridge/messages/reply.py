"""A reply is data. Each channel renders it in its own way."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, Literal

from pydantic import TypeAdapter

from bridge.wording.voice_notes import with_detail

RECEIVED, QUEUED = "👍", "👀"
"""The reactions to a prompt."""

LONGEST_DETAIL = 12_000
_OPENS_WITH_PROSE = re.compile(r"(?:[^\W\d]|\d+[^\d.)]|\*\*|`[^`]|[\"“(\[])[^|\n]*(?:\n(?![=-]{3})|$)")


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
    spoken: str = field(default="", kw_only=True)
    """What its voice note says, where that is more than the headline: at most 70 words, with no markup."""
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
    about: str = field(default="", kw_only=True)
    """What the agent is told that such a reply is about."""
    priority: Priority = Priority.ANSWER
    silent: bool = False
    aloud: bool = False
    """Spoken, whatever the setting for other replies, unless the chat has asked for text only."""
    brief: bool = False
    """After a tap, a passing note is enough."""
    reaction: str | None = None
    """To typed words, this emoji is enough, on a channel that has reactions."""
    needs_words: bool = False
    """The reaction is not enough after all, since it would not show whom a message went to."""
    shares: bool = False
    """Many like it can come at once, so those that are waiting may go in one message."""
    heard: str | None = None
    origin: str | None = None
    repeats: int | None = None
    """The outbox entry that this says again. A reply to this is a reply to that one."""
    reads_on: bool = False
    """“Read me the rest” reads its detail, as it does any that is in Markdown."""
    part_of: int | None = None
    """The outbox entry that this reads a part of, or 0 for a part of its turn."""

    @property
    def voiced(self) -> str:
        return self.spoken or with_detail(self.headline, self.detail if self.form == "plain" else "")

    @property
    def runs_on(self) -> bool:
        """The headline only names who is speaking, so the detail goes on in the same line."""
        return self.form == "markdown" and self.headline.endswith(":") and bool(_OPENS_WITH_PROSE.match(self.detail))


def with_long_detail_as_file(reply: Reply, name: str) -> Reply:
    if len(reply.detail) <= LONGEST_DETAIL or reply.attachment:
        return reply
    return replace(reply, detail="", attachment=Attachment(name, reply.detail.encode(errors="replace")))


_REPLY, _BUTTON = TypeAdapter(Reply), TypeAdapter(Button)


def encode(reply: Reply) -> str:
    """Without the attachment's content, which is stored beside it."""
    return json.dumps(_REPLY.dump_python(reply, exclude={"attachment": {"content"}}, warnings=False))


def decode(stored: str, content: bytes | None) -> Reply:
    try:
        fields = json.loads(stored)
        if fields["attachment"]:
            fields["attachment"]["content"] = content or b""
        return _REPLY.validate_python(fields)
    except (ValueError, LookupError, TypeError):
        return Reply("One of my replies was damaged in my database, and can't be shown.")


def decode_button(fields: object) -> Button:
    return _BUTTON.validate_python(fields)
