"""Who may be written to now, and where. Access can end, and a chat can close, between a message and its answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from bridge.messages.chat import Chat, Recipient, Scope
from bridge.messages.outbox import Form, Outbox, OutboxEntry
from bridge.messages.reply import Priority, Reply
from core.store import Store


class Audience:
    def __init__(self, chats_by_person: Callable[[], Mapping[str, Sequence[Chat]]]) -> None:
        """Each allowed person's chats come best first, and end with their private one."""
        self._chats_by_person = chats_by_person
        self._closed: set[Chat] = set()

    def people(self) -> set[str]:
        return set(self._chats_by_person())

    def allows(self, sender: str) -> bool:
        """A channel with only one chat names no sender, and lets in whoever can reach it."""
        return not sender or sender in self._chats_by_person()

    def admits(self, recipient: Recipient) -> bool:
        if not recipient.chat.id:
            return True
        people = self._chats_by_person()
        return recipient.person in people or any(recipient.chat.main in chats for chats in people.values())

    def is_closed(self, chat: Chat) -> bool:
        return chat.main in self._closed

    def note_closed(self, chat: Chat) -> None:
        """Until it is heard from, or the service restarts."""
        self._closed.add(chat.main)

    def note_open(self, chat: Chat) -> None:
        self._closed.discard(chat.main)

    def everyone(self) -> list[Recipient]:
        """Someone whose chats are all closed is still tried."""
        people = self._chats_by_person().items()
        homes = {next(iter(self._open(chats)), chats[-1]): person for person, chats in people}
        return [Recipient(chat, person, Scope.EVERYONE) for chat, person in homes.items()]

    def instead_of(self, recipient: Recipient) -> list[Recipient]:
        """The open chats that stand in for one that is closed, or no longer admitted."""
        is_for_all = recipient.scope is Scope.EVERYONE
        own = {
            chat: person
            for person, chats in self._chats_by_person().items()
            if person == recipient.person or (is_for_all and recipient.chat.main in chats)
            for chat in self._open(chats)[:1]
        }
        if own or recipient.scope is not Scope.NEWS:
            return [replace(recipient, chat=chat, person=person) for chat, person in own.items()]
        return [other for other in self.everyone() if not self.is_closed(other.chat)]

    def _open(self, chats: Sequence[Chat]) -> list[Chat]:
        return [chat for chat in chats if chat not in self._closed]


class Rerouter:
    """Sends on what cannot go to its own chat: the bot was removed or blocked there, or its person lost access."""

    def __init__(
        self, store: Store, outbox: Outbox, audience: Audience, chat_for_agent: Callable[[Chat, int], Chat]
    ) -> None:
        self._store = store
        self._outbox = outbox
        self._audience = audience
        self._chat_for_agent = chat_for_agent
        self._people: set[str] | None = None
        """Everyone who has had access since the last look."""

    def admits(self, entry: OutboxEntry) -> bool:
        return self._audience.admits(entry.recipient)

    def reroute(self, entry: OutboxEntry) -> None:
        """With nowhere to go, what somebody is waiting for is kept until they are heard from."""
        is_over = entry.reply.question is not None and not entry.is_open
        has_news = entry.priority < Priority.UPDATE or entry.reply.turn_id is not None
        matters = entry.form is Form.MESSAGE and has_news and not is_over
        is_awaited = entry.is_open or entry.scope is not Scope.EVERYONE
        with self._store.transaction():
            is_kept = matters and not self._copy(entry) and is_awaited and entry.person in self._audience.people()
            self._outbox.set_aside(entry, "stranded" if is_kept else "dropped")

    def chat_closed(self, chat: Chat, why: str) -> None:
        """Its open questions are asked again elsewhere, since they can no longer be answered there."""
        self._audience.note_closed(chat)
        headline = "I can't write in one of our chats any more, so its messages come here."
        notice = Reply(headline, why, card=f"closed:{chat.main}", silent=True)
        with self._store.transaction():
            for entry in self._outbox.latest(chat, 1):
                for recipient in self._audience.instead_of(Recipient(chat, entry.person, Scope.EVERYONE)):
                    self._outbox.add(recipient, notice)
            self._ask_elsewhere()

    def note_sent(self, entry: OutboxEntry) -> None:
        """A chat can close while a question is on its way there."""
        if entry.reply.question is not None and self._audience.is_closed(entry.chat):
            with self._store.transaction():
                self._ask_elsewhere()

    def heard_from(self, person: str, chat: Chat) -> None:
        self._audience.note_open(chat)
        if self._people is not None:
            self._people.add(person)
        self._outbox.retry_stranded(person)

    async def follow_access(self) -> None:
        """`crewcall pair --remove` is another process, and a request may be waiting for whoever it removed."""
        if (people := self._audience.people()) != self._people:
            with self._store.transaction():
                self._ask_elsewhere()
            self._people = people

    def _ask_elsewhere(self) -> None:
        for entry in self._outbox.sent_questions():
            if self._audience.is_closed(entry.chat) or not self.admits(entry):
                self._copy(entry)

    def _copy(self, entry: OutboxEntry) -> bool:
        recipients = self._audience.instead_of(entry.recipient)
        served = {copy.chat.main for copy in self._outbox.copies(entry) if copy.id != entry.id}
        for recipient in recipients:
            agent_id = entry.chat.agent_id
            chat = self._chat_for_agent(recipient.chat, agent_id) if agent_id else recipient.chat
            # A card that is there already is only brought up to date.
            if entry.reply.card or recipient.chat not in served:
                self._outbox.add(replace(recipient, chat=chat), entry.reply, copy_of=entry.original_id)
        return bool(recipients)
