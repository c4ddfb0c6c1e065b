"""A channel's side of the outbox: what to send next, and how far it has got."""

import time
from dataclasses import dataclass

from bridge.messages.message import main_chat
from bridge.messages.outbox import Form, Outbox, OutboxEntry
from bridge.messages.reply import Reply
from core.store import Store


@dataclass(frozen=True)
class SentPart:
    """A long entry takes several of the channel's messages."""

    ref: str
    digest: str


class Dispatch:
    def __init__(self, store: Store, outbox: Outbox) -> None:
        self._store = store
        self._outbox = outbox

    def waiting_chats(self) -> list[str]:
        return [row[0] for row in self._store.all("SELECT DISTINCT chat FROM outbox WHERE state = 'waiting'")]

    def next(self, chat: str, *forms: Form) -> OutboxEntry | None:
        """The most urgent entry that is due, or else the one that falls due first. Topics share their chat's turn."""
        entries = self._outbox.where(
            f"""state = 'waiting' AND (chat = ? OR chat GLOB ?) AND form IN ({", ".join("?" * len(forms))})
                ORDER BY max(due_at, ?), priority, id LIMIT 1""",
            *(main_chat(chat), f"{main_chat(chat)}:*", *forms, time.time()),
        )
        return entries[0] if entries else None

    def behind(self, entry: OutboxEntry, limit: int) -> list[OutboxEntry]:
        """The later messages that wait for the same chat and topic, oldest first."""
        later = "state = 'waiting' AND chat = ? AND form = ? AND +id > ? ORDER BY +id LIMIT ?"
        return self._outbox.where(later, entry.chat, Form.MESSAGE, entry.id, limit)

    def parts(self, entry: OutboxEntry) -> dict[int, SentPart]:
        rows = self._store.all("SELECT * FROM parts WHERE outbox_id = ?", entry.id)
        return {row["position"]: SentPart(row["ref"], row["digest"]) for row in rows}

    def attempting(self, entry: OutboxEntry) -> None:
        """Before the call, since an answer to the entry can arrive before the call returns."""
        self._store.execute(
            "UPDATE outbox SET maybe_sent = 1, shown_at = coalesce(shown_at, ?) WHERE id = ?", time.time(), entry.id
        )

    def refused(self, entry: OutboxEntry) -> None:
        """The last attempt is known not to have been shown, so no “yes” can be an answer to it."""
        self._store.update("outbox", entry.id, maybe_sent=entry.maybe_sent, shown_at=entry.shown_at)

    def part_sent(self, entry: OutboxEntry, position: int, part: SentPart) -> None:
        with self._store.transaction():
            self._store.execute(
                "INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", entry.id, position, part.ref, part.digest
            )
            self._store.update("outbox", entry.id, maybe_sent=False, attempts=0)

    def sent_together(self, entries: list[OutboxEntry], part: SentPart) -> None:
        """The message stands for the last of them, which is the one that a reply to it follows."""
        with self._store.transaction():
            self.part_sent(entries[-1], 0, part)
            for entry in entries:
                self._store.update("outbox", entry.id, maybe_sent=False)
                self.settle(entry)

    def failed(self, entry: OutboxEntry, retry_in: float) -> None:
        self._store.update("outbox", entry.id, attempts=entry.attempts + 1)
        if retry_in:
            self._store.update("outbox", entry.id, due_at=time.time() + retry_in)

    def settle(self, entry: OutboxEntry, state: str = "sent") -> None:
        """An entry that was revised meanwhile stays waiting."""
        self._store.execute(
            """UPDATE outbox SET state = ?, shown_at = coalesce(shown_at, ?),
               attachment = CASE WHEN asks THEN attachment END WHERE id = ? AND revision = ?""",
            *(state, time.time() if state == "sent" else None, entry.id, entry.revision),
        )

    def abridge(self, entry: OutboxEntry) -> None:
        """For an entry that cannot be drawn. Its buttons go too: nothing may be approved unseen."""
        reply = entry.reply
        with self._store.transaction():
            self.refused(entry)
            self.settle(entry, "failed")
            if entry.form is Form.MESSAGE and (reply.detail or reply.attachment):
                note = "The rest of this could not be shown. The cause is in crewcall.log."
                self._outbox.post_to(entry.recipient, Reply(reply.headline, footer=note, agent_id=reply.agent_id))

    def say_in_words(self, entry: OutboxEntry) -> None:
        """For a reaction or a toast that was refused, and may have been a message's only answer."""
        with self._store.transaction():
            self.settle(entry, "failed")
            if entry.form in (Form.REACTION, Form.TOAST) and (reply := entry.reply).headline:
                self._outbox.post_to(entry.recipient, Reply(reply.headline, agent_id=reply.agent_id, silent=True))

    def move_chat(self, old: str, new: str) -> None:
        """Telegram gives a group a new id when it is upgraded. What was begun and remembered there goes with it."""
        with self._store.transaction():
            self._store.execute("DELETE FROM parts WHERE outbox_id IN (SELECT id FROM outbox WHERE chat = ?)", old)
            self._store.execute("UPDATE outbox SET chat = ? WHERE chat = ?", new, old)
            self._store.execute(
                """UPDATE inbox SET chat = ?, message = json_set(message, '$.chat', ?)
                   WHERE chat = ? AND json_valid(message)""",
                *(new, new, old),
            )
            self._store.execute(
                "UPDATE OR IGNORE facts SET key = replace(key, ?, ?) WHERE key = ? OR key GLOB ?",
                *(old, new, f"chat:{old}", f"chat:{old}:*"),
            )
