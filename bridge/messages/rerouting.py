"""Sends on what cannot go to its own chat: the bot was removed or blocked there, or its person lost access."""

from dataclasses import replace

from bridge.messages.audience import Audience, Recipient, Scope
from bridge.messages.message import agent_of_topic, main_chat
from bridge.messages.outbox import Form, Outbox, OutboxEntry
from bridge.messages.reply import Priority, Reply
from bridge.messages.topics import Topics
from core.store import Store


class Rerouter:
    def __init__(self, store: Store, outbox: Outbox, audience: Audience, topics: Topics) -> None:
        self._store = store
        self._outbox = outbox
        self._audience = audience
        self._topics = topics
        self._people: set[str] | None = None
        """Everyone who has had access since the last look."""

    def admits(self, entry: OutboxEntry) -> bool:
        return self._audience.admits(entry.recipient)

    def reroute(self, entry: OutboxEntry) -> None:
        """With nowhere to go, what somebody is waiting for is kept until they are heard from."""
        recipient = entry.recipient
        is_over = entry.reply.question is not None and not entry.is_open
        has_news = entry.priority < Priority.UPDATE or entry.reply.turn_id is not None
        matters = entry.form is Form.MESSAGE and has_news and not is_over
        is_awaited = entry.is_open or recipient.scope is not Scope.EVERYONE
        with self._store.transaction():
            is_kept = matters and not self._copy(entry) and is_awaited and recipient.person in self._audience.people()
            self._store.update("outbox", entry.id, state="stranded" if is_kept else "dropped")

    def chat_closed(self, chat: str, why: str) -> None:
        """Its open questions are asked again elsewhere, since they can no longer be answered there."""
        self._audience.note_closed(chat)
        latest = self._outbox.where("chat = ? OR chat GLOB ? ORDER BY id DESC LIMIT 1", *_with_topics(chat))
        notice = Reply("I can't write in one of our chats any more, so its messages come here.", why, silent=True)
        with self._store.transaction():
            for entry in latest:
                for recipient in self._audience.instead_of(Recipient(chat, entry.recipient.person, Scope.EVERYONE)):
                    self._outbox.post_to(recipient, replace(notice, card=f"closed:{main_chat(chat)}"))
            self._ask_elsewhere()

    def heard_from(self, person: str, chat: str) -> None:
        self._audience.note_open(chat)
        if self._people is not None:
            self._people.add(person)
        for entry in self._outbox.where("state = 'stranded' AND person = ? ORDER BY +id", person):
            self._outbox.send_again(entry)

    async def follow_access(self) -> None:
        """`crewcall pair --remove` is another process, and a request may be waiting for whoever it removed."""
        if (people := self._audience.people()) != self._people:
            with self._store.transaction():
                self._ask_elsewhere()
            self._people = people

    def _ask_elsewhere(self) -> None:
        for entry in self._outbox.where("asks AND +state = 'sent' ORDER BY +id"):
            if entry.is_open and (self._audience.is_closed(entry.chat) or not self.admits(entry)):
                self._copy(entry)

    def _copy(self, entry: OutboxEntry) -> bool:
        recipients = self._audience.instead_of(entry.recipient)
        served = {main_chat(copy.chat) for copy in self._outbox.copies(entry) if copy.id != entry.id}
        for recipient in recipients:
            own = agent_of_topic(entry.chat)
            chat = self._topics.for_agent(recipient.chat, own) if own else recipient.chat
            # A card that is there already is only brought up to date.
            if entry.reply.card or recipient.chat not in served:
                self._outbox.post_to(replace(recipient, chat=chat), entry.reply, copy_of=entry.copy_of or entry.id)
        return bool(recipients)


def _with_topics(chat: str) -> tuple[str, str]:
    return main_chat(chat), f"{main_chat(chat)}:*"
