"""Something that a person sent, on any channel."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

TERMINAL = "terminal"


class Kind(StrEnum):
    WORDS = "words"
    TAP = "tap"
    FORWARD = "forward"
    EDIT = "edit"
    UNUSABLE = "unusable"
    """`text` says why."""


@dataclass(frozen=True)
class Message:
    chat: str
    sent_at: float
    kind: Kind = Kind.WORDS
    text: str = ""
    """For a tap, the button's token. For audio, its caption until it has been transcribed."""
    ref: str | None = None
    sender: str = ""
    audio: str | None = None
    """How its channel fetches the recording."""
    heard: str | None = None
    listenings: int = 0
    replied_to: str | None = None
    replied_text: str = ""
    quote: str = ""
    """The words that the person picked out of the message replied to."""
    file: str | None = None
    """How its channel fetches a photo or a document."""
    file_name: str = ""
    more_files: Sequence[str] = ()
    """The other photos of a message that holds several."""
    album: str | None = None
    saved: Sequence[str] = ()
    """Where its files are, once they have been fetched."""
    is_whole: bool = False
    """It cannot be a piece of a longer paste."""
    id: int = 0
    received_at: float = 0

    @property
    def origin(self) -> str:
        """The name under which core keeps what this message asked for."""
        return f"message:{self.id}"

    @property
    def conversation(self) -> str:
        return conversation_of(self.chat)

    @property
    def spoken(self) -> bool:
        return self.audio is not None


def channel_of(chat: str) -> str:
    return chat.partition(":")[0]


def is_phone(chat: str) -> bool:
    """The terminal and the dashboard are one chat each, with no id."""
    return ":" in chat


def conversation_of(chat: str) -> str:
    """A topic that is not an agent's is answered in place, but is part of its chat's one conversation."""
    return chat if agent_of_topic(chat) else main_chat(chat)


def main_chat(chat: str) -> str:
    """Without its topic."""
    return ":".join(chat.split(":")[:2])


def agent_of_topic(chat: str) -> int | None:
    _, is_topic, agent_id = chat.partition(":agent")
    return int(agent_id) if is_topic else None
