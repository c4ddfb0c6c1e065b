"""The dashboard as a chat of its own, so that news of what was done there stays there."""

from collections.abc import Callable
from dataclasses import dataclass, field

from bridge.messages.chat import Chat
from bridge.messages.features import Features
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import Outbox, OutboxEntry
from bridge.messages.reply import Attachment, Priority, Reply
from core.events import Event
from core.store import EventLog

WEB = Chat("web")
KEPT_ATTACHMENTS = 10


@dataclass
class WebFeatures(Features):
    outbox: Outbox
    is_read_by_programs = True

    def answer_briefly(self, message: Message, reply: Reply, *, is_first: bool) -> bool:
        """A typed prompt has one short receipt, which changes from queued to sent."""
        if message.kind is Kind.TAP or not reply.reaction:
            return False
        if not message.spoken:
            receipt = Reply(reply.headline, card=f"reaction:{message.ref}", origin=message.origin)
            self.outbox.add(message.reply_to, receipt)
        return not (is_first and message.spoken)


@dataclass
class WebChat:
    """Open even with the HTTP server off: an agent started on the dashboard may outlive it, and then ask something."""

    outbox: Outbox
    announce: Callable[[Reply, float], None]
    attachments: dict[int, Attachment] = field(default_factory=dict)
    """The store drops one once it is sent, so the last few are kept here, by their entry's id."""

    def open(self, events: EventLog) -> None:
        """Call after the conversation has opened, since its notices must be stored before this looks for them."""
        events.subscribe(self._pass_on_what_blocks)
        self.outbox.subscribe(self._take)
        for entry in self.outbox.waiting(WEB):
            self._take(entry)

    def _take(self, entry: OutboxEntry) -> None:
        if entry.chat == WEB:
            self.outbox.settle(entry)
            if (attachment := entry.reply.attachment) and attachment.content:
                self.attachments = dict([*self.attachments.items(), (entry.id, attachment)][-KEPT_ATTACHMENTS:])

    def _pass_on_what_blocks(self, event: Event) -> None:
        """Nobody may be looking at the page. This commits with the event, so the phone is told exactly once."""
        for entry in self.outbox.waiting(WEB):
            if entry.priority is Priority.BLOCKING and entry.revision == 0:
                self.outbox.settle(entry)
                self.announce(entry.reply, entry.due_at - entry.created_at)
