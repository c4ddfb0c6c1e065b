"""Every message is stored here before its channel is told that it arrived."""

import json
import time
from collections.abc import Collection
from dataclasses import asdict, replace
from typing import Any

from pydantic import TypeAdapter

from bridge.messages.chat import Chat
from bridge.messages.message import Kind, Message
from core.background import Pulse
from core.store import Repair, Row, Store

_MESSAGE = TypeAdapter(Message)
_RECENT = 1000
_MOST_TAPS_IN_A_ROW = 20
_UNREADABLE = "One of your messages was damaged in my database, and was not acted on. Send it again."


class Inbox:
    REPAIRS = (Repair("UPDATE inbox SET done = 1, lookups = '[]'"),)

    def __init__(self, store: Store) -> None:
        self._store = store
        self.changed = Pulse()

    def add(self, message: Message, key: str | None = None) -> Message | None:
        """None if a message with this key has been here before."""
        if key and self.keyed(key):
            return None
        now = time.time()
        row_id = self._store.insert(
            "inbox", key=key, chat=str(message.chat.conversation), message=_encode(message), received_at=now
        )
        self._store.after_commit(self.changed.fire)
        return replace(message, id=row_id, received_at=now)

    def keyed(self, key: str) -> Message | None:
        return next(iter(self._where("key = ?", key)), None)

    def of_origin(self, origin: str | None) -> Message | None:
        kind, _, number = (origin or "").partition(":")
        return next(iter(self._where("id = ?", int(number))), None) if kind == "message" else None

    def unhandled(self, chat: Chat, limit: int = 50) -> list[Message]:
        """In that chat's conversation, oldest first."""
        return self._where("chat = ? AND NOT done ORDER BY id LIMIT ?", str(chat.conversation), limit)

    def just_before(self, message: Message, limit: int = 5) -> list[Message]:
        """In the same conversation, the latest first."""
        conversation = str(message.chat.conversation)
        return self._where("id < ? AND +chat = ? ORDER BY id DESC LIMIT ?", message.id, conversation, limit)

    def latest_words(self, chat: Chat) -> Message | None:
        """In the chat or any of its threads, among the messages that came lately."""
        recent = "id > (SELECT max(id) FROM inbox) - ? AND (+chat = ? OR +chat GLOB ? || ':*') ORDER BY id DESC LIMIT ?"
        latest = self._where(recent, _RECENT, str(chat.main), str(chat.main), _MOST_TAPS_IN_A_ROW)
        return next((message for message in latest if message.kind is Kind.WORDS), None)

    def conversations_with_unhandled(self) -> list[Chat]:
        return [Chat.parse(row[0]) for row in self._store.all("SELECT DISTINCT chat FROM inbox WHERE NOT done")]

    def rewrite(self, message: Message) -> None:
        self._store.update("inbox", message.id, message=_encode(message))

    def finish(self, message: Message) -> bool:
        """False if it was finished already. Call it in the transaction that holds the message's effect."""
        self._store.after_commit(self.changed.fire)
        return bool(self._store.execute("UPDATE inbox SET done = 1 WHERE id = ? AND NOT done", message.id))

    def is_finished(self, message: Message) -> bool:
        return bool(self._store.one("SELECT 1 FROM inbox WHERE id = ? AND done AND lookups = '[]'", message.id))

    def claim_first_answer(self, message: Message) -> bool:
        return bool(self._store.execute("UPDATE inbox SET answered = 1 WHERE id = ? AND NOT answered", message.id))

    def pending(self, message: Message) -> list[Any]:
        """This message's commands that are still to be done: slow looks, and those that wait their turn."""
        return list(json.loads(self._store.all("SELECT lookups FROM inbox WHERE id = ?", message.id)[0][0]))

    def set_pending(self, message: Message, tasks: list[Any]) -> None:
        self._store.update("inbox", message.id, lookups=json.dumps(tasks))
        self._store.after_commit(self.changed.fire)

    def with_pending(self) -> list[Message]:
        return self._where("lookups != '[]'")

    def move_chat(self, old: Chat, new: Chat) -> None:
        self._store.execute(
            """UPDATE inbox SET chat = ?, message = json_set(message, '$.chat', ?)
               WHERE chat = ? AND json_valid(message)""",
            *map(str, (new, new, old)),
        )

    def prune(self, before: float, keep: Collection[str] = ()) -> None:
        """`keep` holds origins."""
        unkept = "'message:' || id NOT IN (SELECT value FROM json_each(?))"
        old = f"DELETE FROM inbox WHERE received_at < ? AND done AND lookups = '[]' AND {unkept}"
        self._store.execute(old, before, json.dumps(list(keep)))

    def _where(self, condition: str, *values: object) -> list[Message]:
        return [_decode(row) for row in self._store.all(f"SELECT * FROM inbox WHERE {condition}", *values)]


def _decode(row: Row) -> Message:
    stored = {"id": row["id"], "received_at": row["received_at"]}
    try:
        fields = json.loads(row["message"])
        return _MESSAGE.validate_python(fields | stored | {"chat": Chat.parse(fields["chat"])})
    except (ValueError, LookupError, TypeError, AttributeError):
        return Message(Chat.parse(row["chat"]), row["received_at"], Kind.UNUSABLE, _UNREADABLE, **stored)


def _encode(message: Message) -> str:
    # Half a surrogate pair, which JSON can carry, would be refused by everything further on.
    return (
        json.dumps(asdict(message) | {"chat": str(message.chat)}, ensure_ascii=False).encode(errors="replace").decode()
    )
