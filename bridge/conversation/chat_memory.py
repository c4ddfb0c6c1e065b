"""What is remembered of each conversation. In a group, each person has their own focus and their own turn."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from bridge.messages.message import conversation_of, main_chat
from core.store import Store

_PERSONAL = ("focus", "moved_on_at")


@dataclass(frozen=True)
class Memory:
    last_agent: int | None = None
    named_by_person: bool = False
    """False when the bot or someone else brought that agent up, which this person may not have seen yet."""
    focus: int | None = None
    moved_on_at: float = 0
    """When the person last said something that was not just a look. Questions older than this are no longer fresh."""
    agent_asked_at: float = 0
    """When an agent's reply last invited an answer. Older questions then need a tap or a reply."""
    named_by: str = ""


class ChatMemory:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of(self, chat: str, person: str = "") -> Memory:
        memory = Memory(**self._store.fact(_key(chat), {}))
        if not _is_in_group(chat, person):
            return memory
        own = self._store.fact(_key(chat, person), {})
        return replace(memory, **own, named_by_person=memory.named_by_person and memory.named_by == person)

    def change(self, chat: str, person: str = "", **changes: Any) -> None:
        if _is_in_group(chat, person) and (own := {name: changes.pop(name) for name in _PERSONAL if name in changes}):
            self._store.set_fact(_key(chat, person), self._store.fact(_key(chat, person), {}) | own)
        before = self.of(chat)
        if (after := replace(before, **changes)) != before:
            self._store.set_fact(_key(chat), asdict(after))


def _key(chat: str, person: str = "") -> str:
    return f"chat:{conversation_of(chat)}" + (f":by{person}" if person else "")


def _is_in_group(chat: str, person: str) -> bool:
    """A private chat has its person's id."""
    return bool(person) and not main_chat(chat).endswith(f":{person}")
