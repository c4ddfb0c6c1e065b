"""What Telegram does differently from a plain chat: toasts, reactions, topics, split pastes and albums."""

from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from telegram import Bot
from telegram.error import TelegramError
from tenacity import stop_after_attempt, wait_exponential

from bridge.channels.telegram.bot import retrying
from bridge.channels.telegram.incoming import TOO_BIG
from bridge.channels.telegram.styled_text import LONGEST_TEXT, length
from bridge.channels.telegram.topics import Topics
from bridge.messages.chat import Chat
from bridge.messages.features import Features
from bridge.messages.inbox import Inbox
from bridge.messages.message import Kind, Message
from bridge.messages.outbox import Form, Outbox, OutboxEntry
from bridge.messages.reply import Priority, Reply
from bridge.speech.errors import SpeechError

DOWNLOAD_TRIES = 5
# Clients look back from the limit for a line break to cut at.
SHORTEST_CUT_PIECE = 3000
NEXT_PIECE_SECONDS = 2
NEXT_OF_ALBUM_SECONDS = 1.5


@dataclass
class TelegramFeatures(Features):
    bot: Bot
    inbox: Inbox
    outbox: Outbox
    topics: Topics
    plays_voice = True

    def chat_for_agent(self, chat: Chat, agent_id: int) -> Chat:
        return self.topics.for_agent(chat, agent_id)

    def answer_briefly(self, message: Message, reply: Reply, *, is_first: bool) -> bool:
        if message.kind is Kind.TAP:
            # A tapped button spins until it has a toast, even an empty one.
            if is_first:
                toast = Reply(reply.headline if reply.brief else "", priority=Priority.BLOCKING)
                self.outbox.add(message.reply_to, toast, Form.TOAST, message.ref)
            return is_first and reply.brief
        if reply.reaction:
            reaction = Reply(
                "" if message.spoken or reply.needs_words else reply.headline,
                reaction=reply.reaction,
                # A message has one reaction, so one that is still waiting gives way to the next.
                card=f"reaction:{message.ref}",
                agent_id=reply.agent_id,
                priority=Priority.COSMETIC,
            )
            self.outbox.add(message.reply_to, reaction, Form.REACTION, message.ref)
            return not (is_first and (message.spoken or reply.needs_words))
        return False

    def was_seen(self, entry: OutboxEntry, message: Message) -> bool:
        """A message can have been written long before it arrived."""
        if not super().was_seen(entry, message):
            return False
        # Telegram's times are whole seconds, on its own clock. Where they disagree with ours, its numbering decides.
        if (entry.shown_at or 0) <= message.sent_at + 1 or not (message.ref or "").isdecimal():
            return True
        first = self.outbox.sent_parts(entry).get(0)
        return first is not None and int(first.ref) < int(message.ref or 0)

    async def download(self, file: str, target: Path) -> Path:
        async def attempt() -> Path:
            return await (await self.bot.get_file(file)).download_to_drive(target, read_timeout=60)

        retry = retrying(wait=wait_exponential(0.5, exp_base=3), stop=stop_after_attempt(DOWNLOAD_TRIES))
        try:
            return await retry(attempt)
        except TelegramError as error:
            failed = "I couldn't download that from Telegram. Send it again."
            raise SpeechError(TOO_BIG if "too big" in error.message else failed) from None

    async def gather(self, first: Message) -> list[Message]:
        return await (self._gather_album(first) if first.album and not first.spoken else self._gather_paste(first))

    def join(self, pieces: list[Message]) -> Message:
        return _join_album(pieces) if pieces[0].album else join_paste(pieces)

    def may_continue(self, message: Message) -> bool:
        return may_be_cut(message)

    def is_late_piece(self, message: Message) -> bool:
        """An outage or a restart can part a piece from the one before it. It is still text, and never a command."""
        earlier = (other for other in self.inbox.just_before(message) if other.sender == message.sender)
        before = next((other for other in earlier if other.kind is not Kind.TAP), None)
        # Whatever was sent after the wait for more pieces had ended is a message of its own.
        return bool(before and _continues(before, message) and message.sent_at - before.sent_at < NEXT_PIECE_SECONDS)

    async def _gather_paste(self, first: Message) -> list[Message]:
        """Telegram cuts a long paste into several messages, with nothing to mark them as one."""
        pieces = [first]

        def following() -> list[Message]:
            later = (other for other in self.inbox.unhandled(first.chat) if other.id > pieces[-1].id)
            return [other for other in later if other.sender == first.sender][:1]

        while may_be_cut(pieces[-1]) and await self.inbox.changed.until(following, NEXT_PIECE_SECONDS):
            piece = following()[0]
            if not _continues(pieces[-1], piece):
                break
            pieces.append(piece)
        return pieces

    async def _gather_album(self, first: Message) -> list[Message]:
        """Telegram sends each item as a message of its own, and does not say which is the last."""
        album = [first]

        def items() -> list[Message]:
            return [other for other in self.inbox.unhandled(first.chat) if other.album == first.album]

        def has_grown() -> bool:
            return len(items()) > len(album)

        while await self.inbox.changed.until(has_grown, NEXT_OF_ALBUM_SECONDS):
            album = items()
        return album


def may_be_cut(message: Message) -> bool:
    return _is_typed(message) and length(message.text) >= SHORTEST_CUT_PIECE


def join_paste(pieces: list[Message]) -> Message:
    text = pieces[0].text
    for before, after in pairwise(piece.text for piece in pieces):
        # A full piece was cut mid-word. A shorter one was cut at white space, which Telegram trims.
        is_whole = length(before) >= LONGEST_TEXT or before[-1].isspace() or after[:1].isspace()
        text += after if is_whole else f"\n{after}"
    return replace(pieces[0], text=text)


def _join_album(items: list[Message]) -> Message:
    if refused := [item for item in items if item.kind is Kind.UNUSABLE]:
        return replace(items[0], kind=Kind.UNUSABLE, text=f"{refused[0].text} Nothing of that album was sent on.")
    return replace(items[0], text="\n".join(item.text for item in items if item.text))


def _continues(before: Message, message: Message) -> bool:
    # Telegram's times are whole seconds.
    return may_be_cut(before) and _is_typed(message) and message.sent_at - before.sent_at <= NEXT_PIECE_SECONDS + 1


def _is_typed(message: Message) -> bool:
    return message.kind is Kind.WORDS and not (message.spoken or message.file or message.is_whole)
