"""Decides who gets a reply, and in what form."""

import time
from dataclasses import replace

from bridge.messages.audience import Audience, Recipient, Scope
from bridge.messages.do_not_disturb import DoNotDisturb
from bridge.messages.inbox import Inbox
from bridge.messages.message import TERMINAL, Kind, Message
from bridge.messages.outbox import Form, Outbox
from bridge.messages.reply import Priority, Reply
from bridge.messages.topics import Topics
from bridge.redaction import Redactor


class Notifier:
    def __init__(
        self,
        inbox: Inbox,
        outbox: Outbox,
        redactor: Redactor,
        audience: Audience,
        quiet: DoNotDisturb,
        topics: Topics,
        voice_replies: str,
    ) -> None:
        self._inbox = inbox
        self._outbox = outbox
        self._redactor = redactor
        self.audience = audience
        self.quiet = quiet
        self.topics = topics
        self._voice_replies = voice_replies

    def answer(self, message: Message, reply: Reply, delay: float = 0) -> None:
        """To the chat that the message came from."""
        reply = replace(self.without_secrets(reply), origin=message.origin)
        first = self._inbox.claim_first_answer(message)
        # What blocks an agent must reach somebody.
        recipient = Recipient(
            message.chat, message.sender, Scope.NEWS if reply.priority is Priority.BLOCKING else Scope.ANSWER
        )
        if message.chat != TERMINAL and message.kind is Kind.TAP:
            if first:
                self._toast(message, reply.headline if reply.brief else "")
            if first and reply.brief:
                return
        elif message.chat != TERMINAL and reply.reaction:
            # A message has one reaction, so one that is still waiting gives way to the next.
            words = "" if message.spoken else reply.headline
            ornament = Reply(words, reaction=reply.reaction, priority=Priority.COSMETIC, card=f"reaction:{message.ref}")
            self._outbox.post_to(recipient, replace(ornament, agent_id=reply.agent_id), Form.REACTION, message.ref)
            if not (first and message.spoken):
                return
        if first and message.heard:
            reply = replace(reply, heard=self._redactor.clean(message.heard))
        self._send(recipient, reply, delay, spoken_to=message.spoken)

    def announce(self, reply: Reply, cause: Message | None, delay: float = 0, *, in_topic: bool = True) -> list[str]:
        """To the phone that caused it, or else everywhere. What blocks an agent also goes to the terminal."""
        reply = replace(self.without_secrets(reply), origin=cause.origin if cause else None)
        if (cause is None or reply.priority is Priority.BLOCKING) and self.quiet.ends_after(time.time()):
            reply = replace(reply, silent=True)
        recipients = self._recipients(cause)
        if reply.agent_id and in_topic:
            recipients = [replace(one, chat=self.topics.for_agent(one.chat, reply.agent_id)) for one in recipients]
        if reply.priority is Priority.BLOCKING or all(one.scope is Scope.EVERYONE for one in recipients):
            recipients.append(Recipient(TERMINAL, scope=Scope.EVERYONE))
        first = None
        for recipient in recipients:
            wait, spoken_to = 0 if recipient.chat == TERMINAL else delay, bool(cause and cause.spoken)
            entry_id = self._send(recipient, reply, wait, spoken_to=spoken_to, copy_of=first)
            first = first or entry_id
        return [recipient.chat for recipient in recipients]

    def open_topics(self, greeting: Reply, agent_id: int, cause: Message | None) -> None:
        for recipient in self._recipients(cause):
            if (topic := self.topics.for_agent(recipient.chat, agent_id)) != recipient.chat:
                # For nobody in particular, since it would mean nothing in another chat.
                self._outbox.post(topic, greeting)

    def acknowledge(self, message: Message) -> None:
        """A tapped button spins until it is answered."""
        if message.kind is Kind.TAP and message.chat != TERMINAL and self._inbox.claim_first_answer(message):
            self._toast(message, "")

    def without_secrets(self, reply: Reply) -> Reply:
        clean, attachment = self._redactor.clean, reply.attachment
        return replace(
            reply,
            headline=clean(reply.headline),
            detail=clean(reply.detail),
            footer=clean(reply.footer),
            buttons=tuple(replace(button, label=clean(button.label)) for button in reply.buttons),
            attachment=attachment and replace(attachment, content=self._redactor.clean_bytes(attachment.content)),
        )

    def _recipients(self, cause: Message | None) -> list[Recipient]:
        audience = self.audience
        if cause is None or cause.chat == TERMINAL or not audience.allows(cause.sender):
            return audience.everyone()
        recipient = Recipient(cause.chat, cause.sender, Scope.NEWS)
        return (audience.is_closed(cause.chat) and audience.instead_of(recipient)) or [recipient]

    def _toast(self, message: Message, text: str) -> None:
        toast = Reply(text, priority=Priority.BLOCKING)
        self._outbox.post_to(Recipient(message.chat, message.sender), toast, Form.TOAST, message.ref)

    def _send(
        self, recipient: Recipient, reply: Reply, delay: float, *, spoken_to: bool, copy_of: int | None = None
    ) -> int:
        chat = recipient.chat
        is_edit = reply.card and self._outbox.cards(reply.card, chat)
        entry_id = self._outbox.post_to(recipient, reply, delay=delay, copy_of=copy_of)
        wanted = self._voice_replies == "always" or (self._voice_replies == "spoken" and spoken_to)
        if (reply.aloud or (wanted and not reply.silent)) and chat != TERMINAL and not (is_edit or delay):
            aloud = Reply(reply.headline, agent_id=reply.agent_id, priority=Priority.VOICE, silent=True)
            self._outbox.post_to(recipient, aloud, Form.VOICE, str(entry_id))
        return entry_id
