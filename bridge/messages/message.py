"""Something that a person sent, on any channel."""

from dataclasses import dataclass
from enum import StrEnum

from bridge.messages.chat import Chat, Recipient


class Kind(StrEnum):
    WORDS = "words"
    TAP = "tap"
    FORWARD = "forward"
    EDIT = "edit"
    DEFERRED = "deferred"
    """Stands for the person when a command that they put off is carried out."""
    UNUSABLE = "unusable"
    """`text` says why."""


@dataclass(frozen=True)
class Message:
    chat: Chat
    sent_at: float
    kind: Kind = Kind.WORDS
    text: str = ""
    """For a tap, the button's token. For audio, its caption until it has been transcribed."""
    ref: str | None = None
    """The channel's own id for it."""
    sender: str = ""
    audio: str | None = None
    """How its channel fetches the recording."""
    heard: str | None = None
    listenings: int = 0
    """How many times its transcription has begun."""
    replied_to: str | None = None
    replied_text: str = ""
    quote: str = ""
    """The words that the person picked out of the message replied to."""
    file: str | None = None
    """How its channel fetches a photo or a document."""
    file_name: str = ""
    more_files: tuple[str, ...] = ()
    """The other photos of a message that holds several."""
    album: str | None = None
    """The channel's id for messages that were sent as one."""
    saved: tuple[str, ...] = ()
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
    def reply_to(self) -> Recipient:
        return Recipient(self.chat, self.sender)

    @property
    def spoken(self) -> bool:
        return self.audio is not None
