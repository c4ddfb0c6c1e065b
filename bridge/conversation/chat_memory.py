"""What is remembered of each conversation. In a group, each person has their own focus and their own questions."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from bridge.messages.chat import Chat
from core.store import Store

_PERSONAL = ("focus", "moved_on_at")


@dataclass(frozen=True)
class Memory:
    last_agent: int | None = None
    named_by_person: bool = False
    """False when the bot or someone else brought that agent up, which this person may not have seen yet."""
    focus: int | None = None
    moved_on_at: float = 0
    """When the person last said anything but a command that only reads. Older questions are no longer fresh."""
    agent_asked_at: float = 0
    """When an agent's reply last invited an answer. Older questions then need a tap or a reply."""
    named_by: str = ""
    parts_read: dict[str, int] = field(default_factory=dict)
    """How many parts of an answer have been read aloud, by its turn's id."""


class ChatMemory:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, chat: Chat, person: str = "") -> Memory:
        memory = Memory(**self._store.fact(_key(chat), {}))
        if not chat.is_group_for(person):
            return memory
        own = self._store.fact(_key(chat, person), {})
        return replace(memory, **own, named_by_person=memory.named_by_person and memory.named_by == person)

    def change(self, chat: Chat, person: str = "", **changes: Any) -> None:
        if chat.is_group_for(person) and (own := {name: changes.pop(name) for name in _PERSONAL if name in changes}):
            self._store.set_fact(_key(chat, person), self._store.fact(_key(chat, person), {}) | own)
        before = self.of(chat)
        if (after := replace(before, **changes)) != before:
            self._store.set_fact(_key(chat), asdict(after))

    def move_chat(self, old: Chat, new: Chat) -> None:
        self._store.rename_facts(_key(old), _key(new))


def _key(chat: Chat, person: str = "") -> str:
    return f"chat:{chat.conversation}" + (f":by{person}" if person else "")
