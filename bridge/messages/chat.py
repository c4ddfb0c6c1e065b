"""Addresses: a chat on a channel, and whom in it a reply is for."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Chat:
    """Stored as its parts joined by colons: `terminal`, `telegram:42`, `telegram:42:7`, `telegram:42:agent3`."""

    channel: str
    id: str = ""
    """Empty on a channel that has only one chat."""
    thread: str = ""
    """A thread that a person opened. It is answered in place, but is part of its chat's one conversation."""
    agent_id: int | None = None
    """An agent's own thread, which is a conversation of its own."""

    @classmethod
    def parse(cls, stored: str) -> "Chat":
        channel, chat_id, thread, *_ = [*stored.split(":"), "", ""]
        if thread.startswith("agent"):
            return cls(channel, chat_id, agent_id=int(thread.removeprefix("agent")))
        return cls(channel, chat_id, thread)

    def __str__(self) -> str:
        thread = f"agent{self.agent_id}" if self.agent_id else self.thread
        return ":".join(filter(None, (self.channel, self.id, thread)))

    @property
    def main(self) -> "Chat":
        """Without its thread."""
        return Chat(self.channel, self.id)

    @property
    def conversation(self) -> "Chat":
        return self if self.agent_id else self.main

    def is_group_for(self, person: str) -> bool:
        """A private chat has its person's id."""
        return bool(person) and person != self.id


class Scope(StrEnum):
    """Whom a reply concerns, which decides where it goes if its chat cannot have it."""

    ANSWER = "answer"
    """Its person alone."""
    NEWS = "news"
    """Its person, or failing them everyone else."""
    EVERYONE = "everyone"
    """Every other chat has a copy of its own."""


@dataclass(frozen=True)
class Recipient:
    chat: Chat
    person: str = ""
    scope: Scope = Scope.ANSWER
