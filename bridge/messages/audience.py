"""Who may be written to now, and where. Access can end, and a chat can close, between a message and its answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from bridge.messages.message import is_phone, main_chat


class Scope(StrEnum):
    """Whom an entry concerns, which decides where it goes if its chat cannot have it."""

    ANSWER = "answer"
    """Its person alone."""
    NEWS = "news"
    """Its person, or failing them everyone else."""
    EVERYONE = "everyone"
    """Every other chat has a copy of its own."""


@dataclass(frozen=True)
class Recipient:
    chat: str
    person: str = ""
    scope: Scope = Scope.ANSWER


class Audience:
    def __init__(self, chats_by_person: Callable[[], Mapping[str, Sequence[str]]]) -> None:
        """Each allowed person's chats come best first, and end with their private one."""
        self._chats_by_person = chats_by_person
        self._closed: set[str] = set()

    def people(self) -> set[str]:
        return set(self._chats_by_person())

    def allows(self, sender: str) -> bool:
        """What comes from the terminal or the dashboard has no sender."""
        return not sender or sender in self._chats_by_person()

    def admits(self, recipient: Recipient) -> bool:
        if not is_phone(recipient.chat):
            return True
        people = self._chats_by_person()
        return recipient.person in people or any(main_chat(recipient.chat) in chats for chats in people.values())

    def is_closed(self, chat: str) -> bool:
        return main_chat(chat) in self._closed

    def note_closed(self, chat: str) -> None:
        """Until it is heard from, or the service restarts."""
        self._closed.add(main_chat(chat))

    def note_open(self, chat: str) -> None:
        self._closed.discard(main_chat(chat))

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
            if person == recipient.person or (is_for_all and main_chat(recipient.chat) in chats)
            for chat in self._open(chats)[:1]
        }
        if own or recipient.scope is not Scope.NEWS:
            return [replace(recipient, chat=chat, person=person) for chat, person in own.items()]
        return [other for other in self.everyone() if not self.is_closed(other.chat)]

    def _open(self, chats: Sequence[str]) -> list[str]:
        return [chat for chat in chats if chat not in self._closed]
