"""Every reply is stored here, in the transaction that caused it, until its channel has sent it."""

import asyncio
import contextlib
import hashlib
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Literal

from bridge.messages.chat import Chat, Recipient, Scope
from bridge.messages.reply import Button, Priority, Reply, decode, decode_button, encode
from core.store import Repair, Row, Store

# Each takes a chat twice. An agent's thread has no threads of its own, so as a conversation it matches only itself.
_IN_CONVERSATION = "(+chat = ? OR +chat GLOB ? || ':[0-9]*')"
_IN_ANY_THREAD = "(chat = ? OR chat GLOB ? || ':*')"


class Form(StrEnum):
    """Any channel sends messages. The other forms are stored only for a channel whose features call for them."""

    MESSAGE = "message"
    TOAST = "toast"
    REACTION = "reaction"
    VOICE = "voice"


@dataclass(frozen=True)
class OutboxEntry:
    id: int
    chat: Chat
    person: str
    scope: Scope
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
    original_id: int
    """Of the first entry with this news, when that went to several chats."""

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


@dataclass(frozen=True)
class SentPart:
    """One of the channel's messages. A long entry takes several."""

    ref: str
    digest: str


Listener = Callable[[OutboxEntry], None]


class Outbox:
    REPAIRS = (Repair("UPDATE outbox SET maybe_sent = 1 WHERE state = 'waiting'"),)

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: list[Listener] = []

    def subscribe(self, listener: Listener) -> None:
        """It hears of each new or changed entry, after the commit."""
        self._listeners.append(listener)

    @contextlib.contextmanager
    def subscribed(self, listener: Listener) -> Iterator[None]:
        self.subscribe(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    # Adding and changing entries

    def add(
        self,
        recipient: Recipient,
        reply: Reply,
        form: Form = Form.MESSAGE,
        ref: str | None = None,
        delay: float = 0,
        copy_of: int | None = None,
    ) -> int:
        """Returns the entry's id. A card that is in the chat already is revised instead."""
        if reply.card and (shown := self.cards(reply.card, recipient.chat)):
            self.revise(shown[0], replace(reply, heard=reply.heard or shown[0].reply.heard))
            return shown[0].id
        now = time.time()
        to = {"chat": str(recipient.chat), "person": recipient.person, "scope": recipient.scope, "copy_of": copy_of}
        what = {"form": form, "ref": ref, "card": reply.card, "priority": reply.priority, **_content(reply)}
        entry_id = self._store.insert("outbox", **to, **what, created_at=now, due_at=now + delay)
        self._written(entry_id)
        return entry_id

    def revise(self, entry: OutboxEntry, reply: Reply) -> None:
        # An edit gives way to new messages, unless the person is waiting to tap it.
        priority = reply.priority if reply.buttons else _edit_priority(entry, reply)
        self._store.update("outbox", entry.id, priority=priority, revision=entry.revision + 1, **_content(reply))
        self._written(entry.id)

    def add_buttons(self, entry: OutboxEntry, buttons: tuple[Button, ...]) -> None:
        """As an edit that nobody waits for.

        An entry is left as it is if its file has been sent and dropped here, or if it shares its message with others.
        """
        if not (entry.reply.attachment or self._store.one("SELECT 1 FROM outbox WHERE id = ? AND is_shared", entry.id)):
            reply = replace(entry.reply, buttons=(*entry.reply.buttons, *buttons))
            self.revise(entry, reply)
            self._store.update("outbox", entry.id, priority=_edit_priority(entry, reply))

    def close(self, entry: OutboxEntry, outcome: str) -> None:
        """Ends its question: the buttons go, and a last line says what became of it."""
        if entry.shown_at is None and entry.due_at > entry.created_at:
            self._store.update("outbox", entry.id, state="dropped", asks=False, revision=entry.revision + 1)
        else:
            self.revise(entry, replace(entry.reply, footer=outcome, buttons=()))
            self._store.update("outbox", entry.id, asks=False)

    def close_cards(self, pattern: str, outcome: str) -> None:
        for entry in self.open_cards(pattern):
            self.close(entry, outcome)

    def open_cards(self, pattern: str) -> list[OutboxEntry]:
        return self._where("asks AND card GLOB ?", pattern)

    def give_up_card(self, chat: Chat, card: str, note: str) -> None:
        """The next reply with this card is a new message, at the foot of the chat."""
        for entry in self.cards(card, chat):
            self.close(entry, note)
            self._store.update("outbox", entry.id, card=None)

    def move_chat(self, old: Chat, new: Chat) -> None:
        """The old chat's messages cannot be edited from the new one."""
        self._store.execute("DELETE FROM parts WHERE outbox_id IN (SELECT id FROM outbox WHERE chat = ?)", str(old))
        self._store.execute("UPDATE outbox SET chat = ? WHERE chat = ?", str(new), str(old))

    def prune(self, before: float) -> None:
        # A failed task's question can wait for as long as its plan does.
        is_needed = "state = 'waiting' OR (asks AND card IS NOT NULL)"
        self._store.execute(f"DELETE FROM outbox WHERE created_at < ? AND NOT ({is_needed})", before)

    # Finding entries

    def get(self, entry_id: int) -> OutboxEntry:
        return self._where("id = ?", entry_id)[0]

    def find(self, entry_id: int) -> OutboxEntry | None:
        return next(iter(self._where("id = ?", entry_id)), None)

    def latest(self, chat: Chat, limit: int) -> list[OutboxEntry]:
        """In the chat and its threads, oldest first."""
        return self._where(f"{_IN_ANY_THREAD} ORDER BY id DESC LIMIT ?", *_twice(chat.main), limit)[::-1]

    def shown_in(self, chat: Chat, limit: int = 50) -> list[OutboxEntry]:
        """The last messages of its conversation, newest first. One that is held back counts once it is shown."""
        is_out = "+form = ? AND +state IN ('waiting', 'sent') AND (shown_at IS NOT NULL OR due_at <= created_at)"
        condition = f"{is_out} AND {_IN_CONVERSATION} AND id > (SELECT max(id) FROM outbox) - 2000"
        return self._where(f"{condition} ORDER BY id DESC LIMIT ?", Form.MESSAGE, *_twice(chat.conversation), limit)

    def cards(self, card: str, chat: Chat | None = None) -> list[OutboxEntry]:
        if chat is None:
            return self._where("card = ?", card)
        return self._where(f"card = ? AND {_IN_CONVERSATION}", card, *_twice(chat.conversation))

    def copies(self, entry: OutboxEntry) -> list[OutboxEntry]:
        """Itself among them."""
        return self._where("id = ? OR copy_of = ?", entry.original_id, entry.original_id)

    def open_questions(self, chat: Chat) -> list[OutboxEntry]:
        asking = self._where(f"asks AND {_IN_CONVERSATION} ORDER BY +id DESC LIMIT 50", *_twice(chat.conversation))
        return [entry for entry in asking if entry.is_open]

    def sent_questions(self) -> list[OutboxEntry]:
        """The open ones of every chat, oldest first."""
        return [entry for entry in self._where("asks AND +state = 'sent' ORDER BY +id") if entry.is_open]

    def cards_asking_since(self, before: float) -> list[OutboxEntry]:
        """Open questions on cards that were shown before then, newest first."""
        shown = self._where("asks AND card IS NOT NULL AND shown_at < ? ORDER BY id DESC", before)
        return [entry for entry in shown if entry.is_open]

    def shown_as(self, chat: Chat, ref: str) -> OutboxEntry | None:
        """A voice note stands for the text that it reads aloud, and a repeat for the first, so replies match."""
        for entry in self._where("id IN (SELECT outbox_id FROM parts WHERE ref = ?)", ref):
            if entry.chat.main == chat.main:
                text = (entry.form is Form.VOICE and self.find(int(entry.ref or 0))) or entry
                return self.find(text.reply.repeats or 0) or text
        return None

    # Buttons

    def button(self, chat: Chat, token: str) -> tuple[OutboxEntry, Button] | None:
        row = self._store.one("SELECT * FROM buttons WHERE token = ?", token)
        if row and (entry := self.get(row["outbox_id"])) and entry.chat.main == chat.main:
            return entry, decode_button(json.loads(row["button"]))
        return None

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
                priority = _edit_priority(copy, copy.reply)
                self._store.update("outbox", copy.id, state="waiting", priority=priority, **changes)
                self._tell_listeners(self.get(copy.id))
            self._store.execute("UPDATE buttons SET spent = 1 WHERE token = ?", copy.token(button))

    def unspend(self, token: str) -> None:
        self._store.execute("UPDATE buttons SET spent = 0 WHERE token = ?", token)

    # For channels: what to send next, and how far it has got

    def waiting_chats(self) -> list[Chat]:
        rows = self._store.all("SELECT DISTINCT chat FROM outbox WHERE state = 'waiting'")
        return [Chat.parse(row["chat"]) for row in rows]

    def waiting(self, chat: Chat, after: int = 0, limit: int = -1) -> list[OutboxEntry]:
        """The messages that wait for this very chat or thread, oldest first."""
        condition = "state = 'waiting' AND chat = ? AND form = ? AND +id > ? ORDER BY +id LIMIT ?"
        return self._where(condition, str(chat), Form.MESSAGE, after, limit)

    def next_to_send(self, chat: Chat, form: Form) -> OutboxEntry | None:
        """The most urgent entry that is due, or else the one that falls due first. Threads share their chat's turn."""
        condition = f"state = 'waiting' AND {_IN_ANY_THREAD} AND form = ? ORDER BY max(due_at, ?), priority, id LIMIT 1"
        return next(iter(self._where(condition, *_twice(chat.main), form, time.time())), None)

    def sent_parts(self, entry: OutboxEntry) -> dict[int, SentPart]:
        rows = self._store.all("SELECT * FROM parts WHERE outbox_id = ?", entry.id)
        return {row["position"]: SentPart(row["ref"], row["digest"]) for row in rows}

    def note_attempt(self, entry: OutboxEntry) -> None:
        """Before the call, since an answer to the entry can arrive before the call returns."""
        self._store.execute(
            "UPDATE outbox SET maybe_sent = 1, shown_at = coalesce(shown_at, ?) WHERE id = ?", time.time(), entry.id
        )

    def note_attempt_together(self, entries: list[OutboxEntry]) -> None:
        with self._store.transaction():
            for entry in entries:
                self.note_attempt(entry)
                self._store.update("outbox", entry.id, is_shared=True)

    def note_not_shown(self, entry: OutboxEntry) -> None:
        """The last attempt is known not to have been shown, so no “yes” can be an answer to it."""
        self._store.update("outbox", entry.id, maybe_sent=entry.maybe_sent, shown_at=entry.shown_at)

    def note_failure(self, entry: OutboxEntry, retry_in: float = 0) -> None:
        later = {"due_at": time.time() + retry_in} if retry_in else {}
        self._store.update("outbox", entry.id, attempts=entry.attempts + 1, **later)

    def note_part_sent(self, entry: OutboxEntry, position: int, part: SentPart) -> None:
        with self._store.transaction():
            self._store.execute(
                "INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", entry.id, position, part.ref, part.digest
            )
            self._store.update("outbox", entry.id, maybe_sent=False, attempts=0)

    def note_sent_together(self, entries: list[OutboxEntry], part: SentPart) -> None:
        """The message stands for the last of them, which is the one that a reply to it follows."""
        with self._store.transaction():
            self.note_part_sent(entries[-1], 0, part)
            for entry in entries:
                self._store.update("outbox", entry.id, maybe_sent=False)
                self.settle(entry)

    def settle(self, entry: OutboxEntry, state: Literal["sent", "failed"] = "sent") -> None:
        """An entry that was revised meanwhile stays waiting."""
        self._store.execute(
            """UPDATE outbox SET state = ?, shown_at = coalesce(shown_at, ?),
               attachment = CASE WHEN asks THEN attachment END WHERE id = ? AND revision = ?""",
            *(state, time.time() if state == "sent" else None, entry.id, entry.revision),
        )

    def give_up(self, entry: OutboxEntry, instead: Reply | None) -> None:
        with self._store.transaction():
            self.settle(entry, "failed")
            if instead:
                self.add(entry.recipient, instead)

    def set_aside(self, entry: OutboxEntry, state: Literal["stranded", "dropped"]) -> None:
        """A stranded entry waits until its person is heard from."""
        self._store.update("outbox", entry.id, state=state)

    def retry_stranded(self, person: str) -> None:
        for entry in self._where("state = 'stranded' AND person = ? ORDER BY +id", person):
            self._store.update("outbox", entry.id, state="waiting")
            self._tell_listeners(entry)

    async def wait_while_sending(self, seconds: float, unless: Callable[[], object] = lambda: False) -> None:
        """Until no channel is in the middle of a call that sends an entry."""
        deadline, in_flight = time.monotonic() + seconds, "SELECT 1 FROM outbox WHERE state = 'waiting' AND maybe_sent"
        while not unless() and self._store.one(f"{in_flight} LIMIT 1") and time.monotonic() < deadline:
            await asyncio.sleep(0.02)

    def _where(self, condition: str, *values: object) -> list[OutboxEntry]:
        return [_entry(row) for row in self._store.all(f"SELECT * FROM outbox WHERE {condition}", *values)]

    def _written(self, entry_id: int) -> None:
        entry = self.get(entry_id)
        for button in entry.reply.buttons:
            self._store.execute(
                "INSERT OR REPLACE INTO buttons (token, outbox_id, button) VALUES (?, ?, ?)",
                *(entry.token(button), entry.id, json.dumps(asdict(button))),
            )
        self._tell_listeners(entry)

    def _tell_listeners(self, entry: OutboxEntry) -> None:
        def tell() -> None:
            for listener in list(self._listeners):
                listener(entry)

        self._store.after_commit(tell)


def _entry(row: Row) -> OutboxEntry:
    as_stored = ("id", "person", "ref", "revision", "attempts", "created_at", "due_at", "shown_at")
    return OutboxEntry(
        **{column: row[column] for column in as_stored},
        chat=Chat.parse(row["chat"]),
        scope=Scope(row["scope"]),
        form=Form(row["form"]),
        reply=decode(row["reply"], row["attachment"]),
        priority=Priority(row["priority"]),
        maybe_sent=bool(row["maybe_sent"]),
        asks=bool(row["asks"]),
        original_id=row["copy_of"] or row["id"],
    )


def _twice(chat: Chat) -> tuple[str, str]:
    return str(chat), str(chat)


def _edit_priority(entry: OutboxEntry, reply: Reply) -> Priority:
    return max(reply.priority, Priority.UPDATE) if entry.shown_at else reply.priority


def _content(reply: Reply) -> dict[str, object]:
    return {
        "reply": encode(reply),
        "attachment": reply.attachment and reply.attachment.content,
        "asks": reply.question is not None,
        "state": "waiting",
    }
