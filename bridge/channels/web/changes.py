"""Tells event streams that there is something new to see."""

import contextlib
from collections.abc import Iterator

from bridge.channels.web.chat import WEB
from bridge.conversation.context import Context
from bridge.messages.outbox import OutboxEntry
from core.background import Background, Pulse


class Changes:
    def __init__(self, ctx: Context, background: Background) -> None:
        self._background = background
        self._ctx = ctx
        self._pulse = Pulse()
        self.count = 0

    @contextlib.contextmanager
    def following(self) -> Iterator[None]:
        crew = self._ctx.crew
        crew.events.subscribe(lambda event: crew.store.after_commit(self._note))
        relay = self._background.spawn(self._follow_agents())
        try:
            with self._ctx.outbox.subscribed(self._note_entry):
                yield
        finally:
            relay.cancel()

    async def wait_beyond(self, count: int, seconds: float) -> bool:
        return await self._pulse.until(lambda: self.count > count, seconds)

    def _note(self) -> None:
        self.count += 1
        self._pulse.fire()

    def _note_entry(self, entry: OutboxEntry) -> None:
        if entry.chat == WEB:
            self._note()

    async def _follow_agents(self) -> None:
        """An agent's running tool and its context change with no event."""
        while True:
            await self._ctx.crew.agents.roster.changed.wait(None)
            self._note()
