"""The dashboard as a chat of its own, so that news of what was done there stays there."""

import contextlib
from collections.abc import Callable, Iterator

from bridge.conversation.context import Context
from bridge.messages.dispatch import Dispatch
from bridge.messages.outbox import Form, OutboxEntry
from bridge.messages.reply import Attachment, Priority
from core.events import Event

WEB = "web"
KEPT_ATTACHMENTS = 10


class WebChat:
    """Open even with the HTTP server off: an agent started on the dashboard may outlive it, and then ask something."""

    def __init__(self, ctx: Context, dispatch: Dispatch) -> None:
        self._ctx = ctx
        self._dispatch = dispatch
        self._readers: list[Callable[[OutboxEntry], None]] = []
        self._attachments: dict[int, Attachment] = {}

    def open(self) -> None:
        """Call after the conversation has opened, since its notices must be stored before this looks for them."""
        self._ctx.crew.events.subscribe(self._pass_on_what_blocks)
        self._ctx.outbox.subscribe(self._take)
        for entry in self._ctx.outbox.where("state = 'waiting' AND chat = ?", WEB):
            self._take(entry)

    def latest(self, limit: int) -> list[OutboxEntry]:
        return self._ctx.outbox.where("chat = ? ORDER BY id DESC LIMIT ?", WEB, limit)[::-1]

    def attachment(self, entry_id: int) -> Attachment | None:
        """The store drops one once it is sent, so the last few are kept here."""
        return self._attachments.get(entry_id)

    @contextlib.contextmanager
    def reading(self, reader: Callable[[OutboxEntry], None]) -> Iterator[None]:
        """The reader sees the entries of every chat."""
        self._readers.append(reader)
        try:
            yield
        finally:
            self._readers.remove(reader)

    def _take(self, entry: OutboxEntry) -> None:
        if entry.chat == WEB:
            self._dispatch.settle(entry)
            if (attachment := entry.reply.attachment) and attachment.content:
                self._attachments = dict([*self._attachments.items(), (entry.id, attachment)][-KEPT_ATTACHMENTS:])
        for reader in self._readers:
            reader(entry)

    def _pass_on_what_blocks(self, event: Event) -> None:
        """Nobody may be looking at the page. This commits with the event, so the phone is told exactly once."""
        new = "state = 'waiting' AND chat = ? AND form = ? AND priority = ? AND revision = 0"
        for entry in self._ctx.outbox.where(new, WEB, Form.MESSAGE, Priority.BLOCKING):
            self._dispatch.settle(entry)
            self._ctx.announce(entry.reply, entry.due_at - entry.created_at)
