"""A way for people to talk to crewcall. It hands their messages to the conversation, and sends from the outbox."""

import asyncio
from typing import Protocol

from bridge.messages.features import Features


class Channel(Protocol):
    name: str
    """The first part of its chats' addresses."""
    features: Features
    """What it can do. The conversation knows no more of a channel than this."""

    def open(self) -> None:
        """Called after the conversation has opened, and before core catches up on what it missed."""
        return

    async def run(self) -> None:
        """Takes messages until it is cancelled. If it ends, so does the service."""
        await asyncio.Event().wait()

    def close(self) -> None:
        """Also called if opening failed."""
        return

    @property
    def is_connected(self) -> bool:
        return True

    async def until_tried(self) -> None:
        """Returns once it is known that its settings will not end the service."""
        return

    async def alarm(self, text: str) -> bool:
        """Goes round the outbox, for when that cannot be written. Says whether anyone was reached."""
        return False
