"""Decides who gets a reply, and puts it in the outbox without its secrets."""

import time
from dataclasses import dataclass, field, replace

from bridge.messages.audience import Audience
from bridge.messages.chat import Chat, Recipient, Scope
from bridge.messages.do_not_disturb import DoNotDisturb
from bridge.messages.features import Features
from bridge.messages.inbox import Inbox
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import Form, Outbox
from bridge.messages.reply import Priority, Reply
from bridge.messages.voicing import Voicing
from bridge.redaction import Redactor


@dataclass(frozen=True)
class Notifier:
    inbox: Inbox
    outbox: Outbox
    redactor: Redactor
    audience: Audience
    quiet: DoNotDisturb
    voicing: Voicing
    features_by_channel: dict[str, Features] = field(default_factory=dict)
    """Of the channels that are running."""

    def features(self, chat: Chat) -> Features:
        return self.features_by_channel.get(chat.channel) or Features()

    def answer(self, message: Message, reply: Reply, delay: float = 0) -> None:
        """To the chat that the message came from."""
        reply = replace(self.without_secrets(reply), origin=message.origin)
        is_first = self.inbox.claim_first_answer(message)
        is_in_chat = message.kind is not Kind.DEFERRED
        if is_in_chat and self.features(message.chat).answer_briefly(message, reply, is_first=is_first):
            return
        if is_first and message.heard:
            reply = replace(reply, heard=self.redactor.clean(message.heard))
        # What blocks an agent must reach somebody.
        scope = Scope.NEWS if reply.priority is Priority.BLOCKING else Scope.ANSWER
        self._send(replace(message.reply_to, scope=scope), reply, delay, spoken_to=message.spoken, is_news=not is_first)

    def acknowledge(self, message: Message) -> None:
        """For a tap that has had no answer, since a channel may show it as pending until it has."""
        if message.kind is Kind.TAP and self.inbox.claim_first_answer(message):
            self.features(message.chat).answer_briefly(message, Reply("", brief=True), is_first=True)

    def announce(self, reply: Reply, cause: Message | None, delay: float = 0, *, in_topic: bool = True) -> list[Chat]:
        """To the person who caused it, or else to everyone. Returns the chats that it went to."""
        reply = replace(self.without_secrets(reply), origin=cause.origin if cause else None)
        if (cause is None or reply.priority is Priority.BLOCKING) and self.quiet.ends_after(time.time()):
            reply = replace(reply, silent=True)
        recipients = self._recipients(cause)
        if reply.agent_id and in_topic:
            recipients = [replace(one, chat=self.chat_for_agent(one.chat, reply.agent_id)) for one in recipients]
        if reply.priority is Priority.BLOCKING or all(one.scope is Scope.EVERYONE for one in recipients):
            news_chats = (features.news_chat for features in self.features_by_channel.values())
            recipients += [Recipient(chat, scope=Scope.EVERYONE) for chat in news_chats if chat]
        first = None
        for recipient in recipients:
            entry_id = self._send(recipient, reply, delay, spoken_to=bool(cause and cause.spoken), copy_of=first)
            first = first or entry_id
        return [recipient.chat for recipient in recipients]

    def chat_for_agent(self, chat: Chat, agent_id: int) -> Chat:
        return self.features(chat).chat_for_agent(chat, agent_id)

    def open_topics(self, greeting: Reply, agent_id: int, cause: Message | None) -> None:
        """Greets in the agent's own thread, in each chat that gives it one."""
        for recipient in self._recipients(cause):
            if (thread := self.chat_for_agent(recipient.chat, agent_id)) != recipient.chat:
                # For nobody in particular, since it would mean nothing in another chat.
                self.outbox.add(Recipient(thread), greeting)

    def without_secrets(self, reply: Reply) -> Reply:
        clean, attachment = self.redactor.clean, reply.attachment
        return replace(
            reply,
            headline=clean(reply.headline),
            detail=clean(reply.detail),
            footer=clean(reply.footer),
            spoken=clean(reply.spoken),
            buttons=tuple(replace(button, label=clean(button.label)) for button in reply.buttons),
            attachment=attachment and replace(attachment, content=self.redactor.clean_bytes(attachment.content)),
        )

    def _recipients(self, cause: Message | None) -> list[Recipient]:
        audience = self.audience
        if cause is None or not self.features(cause.chat).keeps_history or not audience.allows(cause.sender):
            return audience.everyone()
        recipient = replace(cause.reply_to, scope=Scope.NEWS)
        return (audience.is_closed(cause.chat) and audience.instead_of(recipient)) or [recipient]

    def _send(
        self,
        recipient: Recipient,
        reply: Reply,
        delay: float,
        *,
        spoken_to: bool,
        is_news: bool = True,
        copy_of: int | None = None,
    ) -> int:
        features = self.features(recipient.chat)
        # A delay gives time to withdraw a reply, which a chat without a history must be shown while someone reads.
        delay = delay if features.keeps_history else 0
        before = self.outbox.cards(reply.card, recipient.chat) if reply.card else []
        entry_id = self.outbox.add(recipient, reply, delay=delay, copy_of=copy_of)
        # An edit is heard only if it has new words for the ear, such as the next of several questions.
        is_new = not before or reply.spoken not in ("", before[0].reply.spoken)
        if features.plays_voice and is_new and self._is_voiced(recipient.chat, reply, spoken_to, is_news):
            aloud = Reply(reply.voiced, agent_id=reply.agent_id, priority=Priority.VOICE, silent=True)
            self.outbox.add(recipient, aloud, Form.VOICE, str(entry_id), delay)
        return entry_id

    def _is_voiced(self, chat: Chat, reply: Reply, spoken_to: bool, is_news: bool) -> bool:
        if reply.aloud:
            return self.voicing.chosen(chat) != "never"
        if reply.silent or (when := self.voicing.when(chat)) == "never":
            return False
        if when == "always" or spoken_to:
            return True
        return is_news and not self.quiet.ends_after(time.time()) and self.voicing.is_talking(chat)
