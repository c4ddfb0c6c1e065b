"""What a channel can do. The conversation asks this, and never which channel a message came by."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from bridge.messages.chat import Chat
from bridge.messages.message import Message
from bridge.messages.outbox import OutboxEntry
from bridge.messages.reply import Reply

Download = Callable[[str, Path], Awaitable[Path]]


class Features:
    """Those of a plain chat. Each channel overrides what it does differently."""

    can_edit = True
    """A reply that has been shown can be changed."""
    keeps_history = True
    """A reply that is sent while nobody is reading can be read later."""
    is_read_by_programs = False
    """Scripts rely on its status, which therefore always has the coordinator's report."""
    plays_voice = False
    """Replies may be followed by a voice note."""
    news_chat: Chat | None = None
    """It has a copy of news that is for everyone, or that blocks an agent."""

    def chat_for_agent(self, chat: Chat, agent_id: int) -> Chat:
        """Where in this chat that agent's news goes."""
        return chat

    def answer_briefly(self, message: Message, reply: Reply, *, is_first: bool) -> bool:
        """The chance to answer with less than a message. True if that was enough."""
        return False

    def was_seen(self, entry: OutboxEntry, message: Message) -> bool:
        """Whether the entry was in the chat when the message was written."""
        return entry.shown_at is not None and entry.shown_at <= message.received_at

    async def download(self, file: str, target: Path) -> Path:
        """Where a message's recording or file can be read: at `target`, unless it is on this machine already."""
        return Path(file)

    # A channel may deliver what a person sent at once as several messages, its pieces.

    async def gather(self, first: Message) -> list[Message]:
        """This message, and the pieces that follow it."""
        return [first]

    def join(self, pieces: list[Message]) -> Message:
        return pieces[0]

    def may_continue(self, message: Message) -> bool:
        """Whether another piece may follow."""
        return False

    def is_late_piece(self, message: Message) -> bool:
        """Whether it continues a message that has gone on without it."""
        return False
