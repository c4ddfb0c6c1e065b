"""Every reply is stored here, in the transaction that caused it, until its channel has sent it."""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from enum import StrEnum

from bridge.messages.audience import Recipient, Scope
from bridge.messages.message import Message, conversation_of, main_chat
from bridge.messages.reply import Button, Priority, Reply, decode, decode_button, encode
from core.store import Repair, Store

# With a conversation's name, twice. An agent's topic has none of its own, so it matches only itself.
_IN_CONVERSATION = "(+chat = ? OR +chat GLOB ? || ':[0-9]*')"


class Form(StrEnum):
    MESSAGE = "message"
    TOAST = "toast"
    REACTION = "reaction"
    VOICE = "voice"


@dataclass(frozen=True)
class OutboxEntry:
    id: int
    chat: str
    form: Form
    reply: Reply
    ref: str | None
    """The message that it reacts to, the tap that it answers, or the entry that it reads aloud."""
    priority: Priority
    revision: int
    attempts: int
    maybe_sent: bool
    asks: bool
    created_at: float
    due_at: float
    shown_at: float | None
    person: str
    scope: Scope
    copy_of: int | None
    """The first entry of the same news, when that went to several chats."""

    @property
    def recipient(self) -> Recipient:
        return Recipient(self.chat, self.person, self.scope)

    @property
    def is_open(self) -> bool:
        return self.asks and (self.reply.expires_at is None or time.time() < self.reply.expires_at)

    def token(self, button: Button) -> str:
        """The same button keeps its token when the message is edited, and no other has it."""
        identity = json.dumps([self.id, self.created_at, asdict(button.call)], sort_keys=True)
        return hashlib.sha256(identity.encode()).hexdigest()[:24]


class Outbox:
    REPAIRS = (Repair("UPDATE outbox SET maybe_sent = 1 WHERE state = 'waiting'"),)

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: list[Callable[[OutboxEntry], None]] = []

    def subscribe(self, listener: Callable[[OutboxEntry], None]) -> None:
        """It hears of each new or changed entry, after the commit."""
        self._listeners.append(listener)

    def post(self, chat: str, reply: Reply, form: Form = Form.MESSAGE, ref: str | None = None, delay: float = 0) -> int:
        return self.post_to(Recipient(chat), reply, form, ref, delay)

    def post_to(
        self,
        recipient: Recipient,
        reply: Reply,
        form: Form = Form.MESSAGE,
        ref: str | None = None,
        delay: float = 0,
        copy_of: int | None = None,
    ) -> int:
        """Returns the entry's id."""
        if reply.card and (shown := self.cards(reply.card, recipient.chat)):
            self.revise(shown[0], replace(reply, heard=reply.heard or shown[0].reply.heard))
            return shown[0].id
        now = time.time()
        times = {"created_at": now, "due_at": now + delay}
        entry_id = self._store.insert(
            "outbox",
            **asdict(recipient),
            copy_of=copy_of,
            form=form,
            ref=ref,
            card=reply.card,
            priority=reply.priority,
            **times,
            **_content(reply),
        )
        self._posted(entry_id)
        return entry_id

    def revise(self, entry: OutboxEntry, reply: Reply) -> None:
        # An edit gives way to new messages, unless the person is waiting to tap it.
        priority = reply.priority if reply.buttons else _edit_priority(entry, reply)
        self._store.update("outbox", entry.id, priority=priority, revision=entry.revision + 1, **_content(reply))
        self._posted(entry.id)

    def send_again(self, entry: OutboxEntry) -> None:
        self._store.update("outbox", entry.id, state="waiting")
        self._tell_listeners(entry)

    def close(self, entry: OutboxEntry, outcome: str) -> None:
        """Ends its question: the buttons go, and a last line says what became of it."""
        if entry.shown_at is None and entry.due_at > entry.created_at:
            self._store.update("outbox", entry.id, state="dropped", asks=False, revision=entry.revision + 1)
        else:
            self.revise(entry, replace(entry.reply, footer=outcome, buttons=()))
            self._store.update("outbox", entry.id, asks=False)

    def close_cards(self, pattern: str, outcome: str) -> None:
        for entry in self.where("asks AND card GLOB ?", pattern):
            self.close(entry, outcome)

    def give_up_card(self, chat: str, card: str, note: str) -> None:
        """The next reply with this card is a new message, at the foot of the chat."""
        for entry in self.cards(card, chat):
            self.close(entry, note)
            self._store.update("outbox", entry.id, card=None)

    def get(self, entry_id: int) -> OutboxEntry:
        return self.where("id = ?", entry_id)[0]

    def cards(self, card: str, chat: str | None = None) -> list[OutboxEntry]:
        if chat is None:
            return self.where("card = ?", card)
        return self.where(f"card = ? AND {_IN_CONVERSATION}", card, *[conversation_of(chat)] * 2)

    def copies(self, entry: OutboxEntry) -> list[OutboxEntry]:
        """Itself among them."""
        return self.where("id = ? OR copy_of = ?", *[entry.copy_of or entry.id] * 2)

    def open_questions(self, chat: str) -> list[OutboxEntry]:
        asking = self.where(f"asks AND {_IN_CONVERSATION} ORDER BY +id DESC LIMIT 50", *[conversation_of(chat)] * 2)
        return [entry for entry in asking if entry.is_open]

    def was_seen(self, entry: OutboxEntry, message: Message) -> bool:
        """Whether the entry was in the chat when the message was written, which can be long before it arrived."""
        if entry.shown_at is None or entry.shown_at > message.received_at:
            return False
        # Telegram's times are whole seconds, on its own clock. Where they disagree with ours, its numbering decides.
        if entry.shown_at <= message.sent_at + 1 or not (message.ref or "").isdecimal():
            return True
        first = self._store.one("SELECT ref FROM parts WHERE outbox_id = ? AND position = 0", entry.id)
        return first is not None and int(first["ref"]) < int(message.ref or 0)

    def shown_as(self, chat: str, ref: str) -> OutboxEntry | None:
        """A voice note stands for the text that it reads aloud, so replying to either does the same."""
        numbered = self.where("id IN (SELECT outbox_id FROM parts WHERE ref = ?)", ref)
        entries = [entry for entry in numbered if main_chat(entry.chat) == main_chat(chat)]
        if entries and entries[0].form is Form.VOICE:
            entries = self.where("id = ?", entries[0].ref) or entries
        return next(iter(entries), None)

    def is_any_in_flight(self) -> bool:
        return bool(self._store.one("SELECT 1 FROM outbox WHERE state = 'waiting' AND maybe_sent LIMIT 1"))

    def button(self, chat: str, token: str) -> tuple[OutboxEntry, Button] | None:
        row = self._store.one("SELECT * FROM buttons WHERE token = ?", token)
        if row is None or main_chat((entry := self.where("id = ?", row["outbox_id"])[0]).chat) != main_chat(chat):
            return None
        return entry, decode_button(json.loads(row["button"]))

    def is_spent(self, entry: OutboxEntry, button: Button) -> bool:
        """Until it is offered again."""
        return bool(self._store.one("SELECT 1 FROM buttons WHERE token = ? AND spent", entry.token(button)))

    def spend(self, entry: OutboxEntry, button: Button) -> None:
        """In every copy of the entry."""
        for copy in self.copies(entry):
            others = tuple(other for other in copy.reply.buttons if other.call != button.call)
            # A card is redrawn by whatever the button does.
            if others != copy.reply.buttons and not copy.reply.card:
                changes = {"reply": encode(replace(copy.reply, buttons=others)), "revision": copy.revision + 1}
                self._store.update(
                    "outbox", copy.id, state="waiting", priority=_edit_priority(copy, copy.reply), **changes
                )
                self._tell_listeners(self.where("id = ?", copy.id)[0])
            self._store.execute("UPDATE buttons SET spent = 1 WHERE token = ?", copy.token(button))

    def unspend(self, token: str) -> None:
        self._store.execute("UPDATE buttons SET spent = 0 WHERE token = ?", token)

    def prune(self, before: float) -> None:
        # A failed task's question can wait for as long as its plan does.
        is_needed = "state = 'waiting' OR (asks AND card IS NOT NULL)"
        self._store.execute(f"DELETE FROM outbox WHERE created_at < ? AND NOT ({is_needed})", before)

    def where(self, condition: str, *values: object) -> list[OutboxEntry]:
        return [
            OutboxEntry(
                *(row["id"], row["chat"], Form(row["form"]), decode(row["reply"], row["attachment"]), row["ref"]),
                *(Priority(row["priority"]), row["revision"], row["attempts"], bool(row["maybe_sent"])),
                *(bool(row["asks"]), row["created_at"], row["due_at"], row["shown_at"]),
                *(row["person"], Scope(row["scope"]), row["copy_of"]),
            )
            for row in self._store.all(f"SELECT * FROM outbox WHERE {condition}", *values)
        ]

    def _posted(self, entry_id: int) -> None:
        entry = self.where("id = ?", entry_id)[0]
        for button in entry.reply.buttons:
            self._store.execute(
                "INSERT OR REPLACE INTO buttons (token, outbox_id, button) VALUES (?, ?, ?)",
                *(entry.token(button), entry.id, json.dumps(asdict(button))),
            )
        self._tell_listeners(entry)

    def _tell_listeners(self, entry: OutboxEntry) -> None:
        def tell_listeners() -> None:
            for listener in self._listeners:
                listener(entry)

        self._store.after_commit(tell_listeners)


def _edit_priority(entry: OutboxEntry, reply: Reply) -> Priority:
    return max(reply.priority, Priority.UPDATE) if entry.shown_at else reply.priority


def _content(reply: Reply) -> dict[str, object]:
    return {
        "reply": encode(reply),
        "attachment": reply.attachment and reply.attachment.content,
        "asks": reply.question is not None,
        "state": "waiting",
    }
