"""Sends on what cannot go to its own chat: the bot was removed or blocked there, or its person lost access."""

from dataclasses import replace

from bridge.messages.audience import Address, Audience, Reach
from bridge.messages.message import agent_of_topic, main_chat
from bridge.messages.outbox import Form, Letter, Outbox
from bridge.messages.reply import Priority, Reply
from bridge.messages.topics import Topics
from core.store import Store


class Forwarding:
    def __init__(self, store: Store, outbox: Outbox, audience: Audience, topics: Topics) -> None:
        self._store = store
        self._outbox = outbox
        self._audience = audience
        self._topics = topics
        self._people: set[str] | None = None
        """Everyone who has had access since the last look."""

    def admits(self, letter: Letter) -> bool:
        return self._audience.admits(letter.address)

    def forward(self, letter: Letter) -> None:
        """With nowhere to go, what somebody is waiting for is kept until they are heard from."""
        address = letter.address
        is_over = letter.reply.question is not None and not letter.is_open
        has_news = letter.priority < Priority.UPDATE or letter.reply.turn_id is not None
        matters = letter.form is Form.MESSAGE and has_news and not is_over
        is_awaited = letter.is_open or address.reach is not Reach.EVERYONE
        with self._store.transaction():
            is_kept = matters and not self._copy(letter) and is_awaited and address.person in self._audience.people()
            self._store.update("outbox", letter.id, state="stranded" if is_kept else "dropped")

    def chat_closed(self, chat: str, why: str) -> None:
        """Its open questions are asked again elsewhere, since they can no longer be answered there."""
        self._audience.note_closed(chat)
        latest = self._outbox.where("chat = ? OR chat GLOB ? ORDER BY id DESC LIMIT 1", *_with_topics(chat))
        notice = Reply("I can't write in one of our chats any more, so its messages come here.", why, silent=True)
        with self._store.transaction():
            for letter in latest:
                for address in self._audience.instead_of(Address(chat, letter.address.person, Reach.EVERYONE)):
                    self._outbox.post_to(address, replace(notice, card=f"closed:{main_chat(chat)}"))
            self._ask_elsewhere()

    def heard_from(self, person: str, chat: str) -> None:
        self._audience.note_open(chat)
        if self._people is not None:
            self._people.add(person)
        for letter in self._outbox.where("state = 'stranded' AND person = ? ORDER BY +id", person):
            self._outbox.send_again(letter)

    async def follow_access(self) -> None:
        """`crewcall pair --remove` is another process, and a request may be waiting for whoever it removed."""
        if (people := self._audience.people()) != self._people:
            with self._store.transaction():
                self._ask_elsewhere()
            self._people = people

    def _ask_elsewhere(self) -> None:
        for letter in self._outbox.where("asks AND +state = 'sent' ORDER BY +id"):
            if letter.is_open and (self._audience.is_closed(letter.chat) or not self.admits(letter)):
                self._copy(letter)

    def _copy(self, letter: Letter) -> bool:
        addresses = self._audience.instead_of(letter.address)
        served = {main_chat(copy.chat) for copy in self._outbox.copies(letter) if copy.id != letter.id}
        for address in addresses:
            own = agent_of_topic(letter.chat)
            chat = self._topics.for_agent(address.chat, own) if own else address.chat
            # A card that is there already is only brought up to date.
            if letter.reply.card or address.chat not in served:
                self._outbox.post_to(replace(address, chat=chat), letter.reply, copy_of=letter.copy_of or letter.id)
        return bool(addresses)


def _with_topics(chat: str) -> tuple[str, str]:
    return main_chat(chat), f"{main_chat(chat)}:*"
