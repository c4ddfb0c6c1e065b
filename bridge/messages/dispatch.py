"""A channel's side of the outbox: what to send next, and how far it has got."""

import time
from dataclasses import dataclass

from bridge.messages.message import main_chat
from bridge.messages.outbox import Form, Letter, Outbox
from bridge.messages.reply import Reply
from core.store import Store


@dataclass(frozen=True)
class SentPart:
    """A long letter takes several of the channel's messages."""

    ref: str
    digest: str


class Dispatch:
    def __init__(self, store: Store, outbox: Outbox) -> None:
        self._store = store
        self._outbox = outbox

    def waiting_chats(self) -> list[str]:
        return [row[0] for row in self._store.all("SELECT DISTINCT chat FROM outbox WHERE state = 'waiting'")]

    def next(self, chat: str, *forms: Form) -> Letter | None:
        """The most urgent letter that is due, or else the one that falls due first. Topics share their chat's turn."""
        letters = self._outbox.where(
            f"""state = 'waiting' AND (chat = ? OR chat GLOB ?) AND form IN ({", ".join("?" * len(forms))})
                ORDER BY max(due_at, ?), priority, id LIMIT 1""",
            *(main_chat(chat), f"{main_chat(chat)}:*", *forms, time.time()),
        )
        return letters[0] if letters else None

    def behind(self, letter: Letter, limit: int) -> list[Letter]:
        """The later messages that wait for the same chat and topic, oldest first."""
        later = "state = 'waiting' AND chat = ? AND form = ? AND +id > ? ORDER BY +id LIMIT ?"
        return self._outbox.where(later, letter.chat, Form.MESSAGE, letter.id, limit)

    def parts(self, letter: Letter) -> dict[int, SentPart]:
        rows = self._store.all("SELECT * FROM parts WHERE outbox_id = ?", letter.id)
        return {row["position"]: SentPart(row["ref"], row["digest"]) for row in rows}

    def attempting(self, letter: Letter) -> None:
        """Before the call, since an answer to the letter can arrive before the call returns."""
        self._store.execute(
            "UPDATE outbox SET maybe_sent = 1, shown_at = coalesce(shown_at, ?) WHERE id = ?", time.time(), letter.id
        )

    def refused(self, letter: Letter) -> None:
        """The last attempt is known not to have been shown, so no “yes” can be an answer to it."""
        self._store.update("outbox", letter.id, maybe_sent=letter.maybe_sent, shown_at=letter.shown_at)

    def part_sent(self, letter: Letter, position: int, part: SentPart) -> None:
        with self._store.transaction():
            self._store.execute(
                "INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?)", letter.id, position, part.ref, part.digest
            )
            self._store.update("outbox", letter.id, maybe_sent=False, attempts=0)

    def sent_together(self, letters: list[Letter], part: SentPart) -> None:
        """The message stands for the last of them, which is the one that a reply to it follows."""
        with self._store.transaction():
            self.part_sent(letters[-1], 0, part)
            for letter in letters:
                self._store.update("outbox", letter.id, maybe_sent=False)
                self.settle(letter)

    def failed(self, letter: Letter, retry_in: float) -> None:
        self._store.update("outbox", letter.id, attempts=letter.attempts + 1)
        if retry_in:
            self._store.update("outbox", letter.id, due_at=time.time() + retry_in)

    def settle(self, letter: Letter, state: str = "sent") -> None:
        """A letter that was revised meanwhile stays waiting."""
        self._store.execute(
            """UPDATE outbox SET state = ?, shown_at = coalesce(shown_at, ?),
               attachment = CASE WHEN asks THEN attachment END WHERE id = ? AND revision = ?""",
            *(state, time.time() if state == "sent" else None, letter.id, letter.revision),
        )

    def abridge(self, letter: Letter) -> None:
        """For a letter that cannot be drawn. Its buttons go too: nothing may be approved unseen."""
        reply = letter.reply
        with self._store.transaction():
            self.refused(letter)
            self.settle(letter, "failed")
            if letter.form is Form.MESSAGE and (reply.detail or reply.attachment):
                note = "The rest of this could not be shown. The cause is in crewcall.log."
                self._outbox.post_to(letter.address, Reply(reply.headline, footer=note, agent_id=reply.agent_id))

    def say_in_words(self, letter: Letter) -> None:
        """For a reaction or a toast that was refused, and may have been a message's only answer."""
        with self._store.transaction():
            self.settle(letter, "failed")
            if letter.form in (Form.REACTION, Form.TOAST) and (reply := letter.reply).headline:
                self._outbox.post_to(letter.address, Reply(reply.headline, agent_id=reply.agent_id, silent=True))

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
