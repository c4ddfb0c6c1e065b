"""A private chat or a group with the bot, and the messages in it."""

import time
from dataclasses import dataclass, field

BOT = {"id": 7000000001, "is_bot": True, "first_name": "Crew", "username": "crew_test_bot"}


@dataclass(eq=False, repr=False)
class Message:
    """A message as it is now: edits and reactions change it in place."""

    chat: "Chat"
    from_bot: bool
    user: dict | None = None
    kind: str = "text"
    text: str = ""
    html: str = ""
    entities: list = field(default_factory=list)
    keyboard: list = field(default_factory=list)
    silent: bool = False
    file: bytes | None = None
    file_name: str | None = None
    reply_to: "Message | None" = None
    reactions: list = field(default_factory=list)
    deleted: bool = False
    edits: int = 0
    id: int = 0
    thread: int | None = None
    date: float = field(default_factory=time.time)
    # Further fields of the Bot API's Message, as they go on the wire.
    extra: dict = field(default_factory=dict)
    buttons_ever_shown: list = field(default_factory=list)

    @property
    def buttons(self):
        return [button["text"] for row in self.keyboard for button in row]

    def wire(self, nested=False):
        wire = {
            "message_id": self.id,
            "date": int(self.date),
            "chat": self.chat.wire(),
            "from": BOT if self.from_bot else self.user or self.chat.user,
        }
        optional = {
            "text" if self.kind == "text" else "caption": self.text,
            "entities" if self.kind == "text" else "caption_entities": self.entities,
            "reply_markup": self.keyboard and {"inline_keyboard": self.keyboard},
            "reply_to_message": self.reply_to and not nested and self.reply_to.wire(nested=True),
            "message_thread_id": self.thread,
            "is_topic_message": bool(self.thread),
            "edit_date": self.edits and int(time.time()),
        }
        return wire | {name: value for name, value in optional.items() if value} | self.extra

    def __repr__(self):
        notes = [
            self.kind != "text" and self.kind,
            self.reply_to and f"replying to {self.reply_to.id}",
            self.silent and "silent",
            self.edits and "edited",
            self.deleted and "deleted",
            *self.reactions,
            *(f"[{label}]" for label in self.buttons),
        ]
        return " ".join(filter(None, [f"{self.id} {'bot' if self.from_bot else 'user'}: {self.text!r}", *notes]))


@dataclass(eq=False)
class Appearance:
    """A text that the bot put before the person, by sending a message or by editing one."""

    message: Message
    text: str
    is_edit: bool
    consumed: bool = False

    def __post_init__(self):
        self.unread = self.text


class Chat:
    def __init__(self, user, group_id=None, is_forum=False):
        self.user = user
        self.group_id = group_id
        self.is_forum = is_forum
        self.topics = {}
        # None stands for General.
        self.closed_topics = set()
        self.messages = []
        self.appearances = []
        self.blocked = False
        self.kicked = False
        self.may_write = True
        self.may_react = True
        self.migrated_to = None

    def wire(self):
        if self.is_forum:
            return {"id": self.group_id, "type": "supergroup", "title": "Crew", "is_forum": True}
        if self.group_id:
            return {
                "id": self.group_id,
                "type": "supergroup" if self.group_id < -(10**12) else "group",
                "title": "Crew",
            }
        return {"id": self.user["id"], "type": "private", "first_name": self.user["first_name"]}

    def add(self, message):
        message.id = len(self.messages) + 1
        self.messages.append(message)
        if message.from_bot:
            self.show(message, is_edit=False)
        return message

    def show(self, message, is_edit):
        self.appearances.append(Appearance(message, message.text, is_edit))

    def find(self, message_id):
        if isinstance(message_id, int) and 0 < message_id <= len(self.messages):
            message = self.messages[message_id - 1]
            return None if message.deleted else message
        return None
