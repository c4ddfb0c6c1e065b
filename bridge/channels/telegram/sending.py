"""Empties the outbox, one chat at a time: the most urgent first, and nothing stuck holds up the rest."""

import asyncio
import logging
import re
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import httpx
from telegram import Bot, InputFile, InputMediaDocument, InputMediaPhoto, LinkPreviewOptions
from telegram.constants import ParseMode
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError, TimedOut

from bridge.channels.telegram.bot import CHANNEL, RateLimit, chat_with_id, seconds_to_wait
from bridge.channels.telegram.layout import LONGEST_CAPTION, SHARED_DIGEST, Part, Piece, lay_out, share, together
from bridge.channels.telegram.styled_text import LONGEST_TEXT
from bridge.channels.telegram.topics import TopicSender
from bridge.channels.voice_notes import VoiceNotes
from bridge.messages.audience import Rerouter
from bridge.messages.chat import Chat
from bridge.messages.outbox import Form, Outbox, OutboxEntry, SentPart
from bridge.messages.reply import Priority, Reply
from bridge.speech.errors import SpeechError
from core.background import Background, Pulse

log = logging.getLogger(__name__)
TRIES_IN_TURN = 5
GIVE_UP_SECONDS = 24 * 3600
LONGEST_TOAST = 200
STALE_VOICE_SECONDS = 120
_CLOSED_CHAT = re.compile(r"rights|forbidden|restricted|topic_closed|deactivated|chat not found", re.IGNORECASE)
_REPEAT = Piece("<i>This may be a repeat.</i>", "This may be a repeat.")
_MISSING = Piece("<i>Telegram refused this part.</i>", "Telegram refused this part.")
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


@dataclass
class Sender:
    topics: TopicSender
    outbox: Outbox
    rerouter: Rerouter
    background: Background
    voice_notes: VoiceNotes
    per_second: float
    move_chat: Callable[[Chat, Chat], None]

    def __post_init__(self) -> None:
        self._bot = self.topics.bot
        self._limits: dict[tuple[Chat, bool], RateLimit] = {}
        self._changed = Pulse()

    def wake(self, chat: Chat, form: Form | None = None) -> None:
        if chat.channel == CHANNEL:
            self._changed.fire()
            for lane in [form] if form else Form:
                self.background.kick((chat.main, lane), partial(self._empty, chat.main, lane))

    def _limit(self, chat: Chat, form: Form) -> RateLimit:
        """Reactions have their own, so that none is paid for with an answer's."""
        fresh = RateLimit(self.per_second, is_group=int(chat.id) < 0)
        return self._limits.setdefault((chat.main, form is Form.REACTION), fresh)

    def _wait_needed(self, entry: OutboxEntry) -> float:
        """A reaction also stands back while the chat's messages are at their limit."""
        if entry.form is Form.TOAST:
            return entry.due_at - time.time()
        own = self._limit(entry.chat, entry.form).wait_needed(spare=entry.priority >= Priority.UPDATE)
        return max(entry.due_at - time.time(), own, self._limit(entry.chat, Form.MESSAGE).wait_needed())

    async def _empty(self, chat: Chat, form: Form) -> None:
        limit = self._limit(chat, form)
        while entry := self.outbox.next_to_send(chat, form):
            if (wait := self._wait_needed(entry)) > 0:
                await self._changed.wait(wait)
                continue
            if not self.rerouter.admits(entry):
                self.rerouter.reroute(entry)
                continue
            try:
                await self._advance(entry, limit)
                self.rerouter.note_sent(entry)
                if form is not Form.TOAST:
                    limit.landed()
            except TelegramError as error:
                await self._handle_failure(entry, limit, error)
            except sqlite3.Error:
                raise
            except Exception as error:
                is_foreseen = isinstance(error, SpeechError)
                log.warning("A %s could not be made: %s", entry.form, error, exc_info=not is_foreseen)
                self._abridge(entry)
            self._changed.fire()

    async def _advance(self, entry: OutboxEntry, limit: RateLimit) -> None:
        """One call at a time, so that something more urgent can come between the parts of a long entry."""
        match entry.form:
            case Form.MESSAGE:
                if shared := share(entry, self.outbox):
                    return await self._show_together(*shared, limit)
                return await self._show_next_part(entry, limit)
            case Form.TOAST:
                await self._bot.answer_callback_query(entry.ref or "", entry.reply.headline[:LONGEST_TOAST] or None)
            case Form.REACTION:
                limit.spend()
                await self._bot.set_message_reaction(int(entry.chat.id), int(entry.ref or 0), entry.reply.reaction)
            case Form.VOICE if self._is_worth_saying(entry):
                await self._speak(entry, limit)
        return self.outbox.settle(entry)

    def _is_worth_saying(self, entry: OutboxEntry) -> bool:
        """Not long after its text, nor if it was held back for a question that has been settled meanwhile."""
        text = self.outbox.find(int(entry.ref or 0))
        is_settled = entry.due_at > entry.created_at and bool(text and text.reply.question and not text.asks)
        return not is_settled and time.time() - entry.due_at < STALE_VOICE_SECONDS

    async def _speak(self, entry: OutboxEntry, limit: RateLimit) -> None:
        def text_is_out() -> bool:
            other = self.outbox.next_to_send(entry.chat, Form.MESSAGE)
            return other is None or other.priority > Priority.VOICE or other.due_at > time.time()

        recording = await self.voice_notes.speak(entry.reply.headline)
        while not text_is_out() or limit.wait_needed():
            await self._changed.wait(limit.wait_needed() or 1)
        if not self.rerouter.admits(entry):
            return
        limit.spend()
        send = partial(
            self._bot.send_voice, int(entry.chat.id), recording, filename="reply.ogg", disable_notification=True
        )
        sent = await self.topics.send(entry.chat, lambda thread: send(message_thread_id=thread))
        self.outbox.note_part_sent(entry, 0, SentPart(str(sent.message_id), ""))

    async def _show_together(self, entries: list[OutboxEntry], piece: Piece, limit: RateLimit) -> None:
        """After any failure but a flood wait or no network, the first is tried alone."""
        first, silent = entries[0], all(entry.reply.silent for entry in entries)
        send = partial(send_part, self._bot, int(first.chat.id), Part(piece), silent=silent, plain=False)
        limit.spend()
        self.outbox.note_attempt_together(entries)
        try:
            ref = await self.topics.send(first.chat, send)
        except TelegramError as error:
            if _was_not_shown(error):
                for entry in entries:
                    self.outbox.note_not_shown(entry)
            if not isinstance(error, BadRequest):
                raise
            self.outbox.note_failure(first)
        else:
            self.outbox.note_sent_together(entries, SentPart(str(ref), SHARED_DIGEST))

    async def _show_next_part(self, entry: OutboxEntry, limit: RateLimit) -> None:
        shown = self.outbox.sent_parts(entry)
        parts = await asyncio.to_thread(lay_out, entry) if len(entry.reply.detail) > 2000 else lay_out(entry)
        # An entry that has shrunk leaves messages over, and the last of them has the buttons.
        parts += [Part(Piece("…", "…"))] * (len(shown) - len(parts))
        due = [(at, part) for at, part in enumerate(parts) if at not in shown or shown[at].digest != part.digest]
        if due:
            position, part = due[0]
            before = shown.get(position)
            ref = await self._show(entry, limit, part, before, silent=entry.reply.silent or position > 0)
            self.outbox.note_part_sent(entry, position, SentPart(ref, part.digest))
        if len(due) <= 1:
            self.outbox.settle(entry)

    async def _show(
        self, entry: OutboxEntry, limit: RateLimit, part: Part, before: SentPart | None, silent: bool
    ) -> str:
        """What Telegram refuses is tried as plain text, and then marked as missing."""
        if entry.maybe_sent and before is None:
            longest = LONGEST_CAPTION if part.attachment else LONGEST_TEXT
            part = replace(part, piece=together(part.piece, _REPEAT, longest) or part.piece)
        # A part that is missing carries no buttons, since they would be for words that were not seen.
        tries = [(part, False), (part, True), (Part(_MISSING), False)]
        while True:
            (part, plain), *tries = tries
            limit.spend()
            try:
                if before and before.digest[:4] == part.digest[:4]:
                    await edit_part(self._bot, int(entry.chat.id), int(before.ref), part, plain=plain)
                    return before.ref
                self.outbox.note_attempt(entry)
                send = partial(send_part, self._bot, int(entry.chat.id), part, silent=silent, plain=plain)
                return str(await self.topics.send(entry.chat, send))
            except BadRequest as error:
                if _CLOSED_CHAT.search(error.message):
                    raise
                if before and (len(tries) == 1 or any(sign in error.message for sign in ("not modified", "not found"))):
                    return before.ref
                if not tries:
                    raise
                await asyncio.sleep(limit.wait_needed())

    async def _handle_failure(self, entry: OutboxEntry, limit: RateLimit, error: TelegramError) -> None:
        if _was_not_shown(error):
            self.outbox.note_not_shown(entry)
        if isinstance(error, RetryAfter):
            limit.pause(seconds_to_wait(error))
            await asyncio.sleep(seconds_to_wait(error))
        elif isinstance(error, ChatMigrated):
            self.move_chat(entry.chat, chat_with_id(error.new_chat_id))
        elif _is_unreachable(error):
            await asyncio.sleep(2)
        elif entry.form is Form.MESSAGE and isinstance(error, BadRequest | Forbidden):
            # It has taken neither the entry nor a plain line in its place.
            log.warning("Telegram takes no messages for %s: %s", entry.chat, error)
            self.rerouter.chat_closed(entry.chat, f"Telegram says: {error.message}")
            self.rerouter.reroute(entry)
        elif self._is_hopeless(entry, error):
            log.warning("Telegram refused a %s: %s", entry.form, error)
            self._say_in_words(entry)
        elif entry.attempts < TRIES_IN_TURN:
            self.outbox.note_failure(entry)
            await asyncio.sleep(0.1 * 2**entry.attempts)
        else:
            self.outbox.note_failure(entry, retry_in=min(2.0 * entry.attempts, 60))

    def _abridge(self, entry: OutboxEntry) -> None:
        """For an entry that cannot be drawn. Its buttons go too: nothing may be approved unseen."""
        reply, note = entry.reply, "The rest of this could not be shown. The cause is in crewcall.log."
        has_more = entry.form is Form.MESSAGE and (reply.detail or reply.attachment)
        self.outbox.note_not_shown(entry)
        self.outbox.give_up(entry, Reply(reply.headline, footer=note, agent_id=reply.agent_id) if has_more else None)

    def _say_in_words(self, entry: OutboxEntry) -> None:
        """A reaction or a toast that was refused may have been a message's only answer."""
        words = Reply(entry.reply.headline, agent_id=entry.reply.agent_id, silent=True)
        self.outbox.give_up(entry, words if entry.form in (Form.REACTION, Form.TOAST) and words.headline else None)

    def _is_hopeless(self, entry: OutboxEntry, error: TelegramError) -> bool:
        if isinstance(error, BadRequest | Forbidden):
            return True
        if entry.form is not Form.MESSAGE:
            return entry.attempts > 0
        return entry.attempts > TRIES_IN_TURN and time.time() - entry.created_at > GIVE_UP_SECONDS


def _is_unreachable(error: TelegramError) -> bool:
    return isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)


def _was_not_shown(error: TelegramError) -> bool:
    unanswered = isinstance(error, TimedOut) or isinstance(error.__cause__, httpx.HTTPError)
    return _is_unreachable(error) or not unanswered


async def send_part(bot: Bot, chat_id: int, part: Part, thread: int | None, *, silent: bool, plain: bool) -> int:
    text, mode = _text(part, plain)
    common: dict[str, Any] = {"parse_mode": mode, "reply_markup": part.keyboard, "disable_notification": silent or None}
    common["message_thread_id"] = thread
    if part.attachment is None:
        sent = await bot.send_message(chat_id, text, link_preview_options=_NO_PREVIEW, **common)
    else:
        send = bot.send_photo if part.attachment.is_screen else bot.send_document
        sent = await send(chat_id, InputFile(await _file(part), part.attachment.name), caption=text or None, **common)
    return sent.message_id


async def edit_part(bot: Bot, chat_id: int, message_id: int, part: Part, *, plain: bool) -> None:
    text, mode = _text(part, plain)
    where: dict[str, Any] = {"chat_id": chat_id, "message_id": message_id, "reply_markup": part.keyboard}
    if part.attachment is None:
        await bot.edit_message_text(text, parse_mode=mode, link_preview_options=_NO_PREVIEW, **where)
    elif not part.attachment.content:
        # The store drops a file once it is sent.
        await bot.edit_message_caption(caption=text or None, parse_mode=mode, **where)
    else:
        kind = InputMediaPhoto if part.attachment.is_screen else InputMediaDocument
        media = kind(await _file(part), caption=text or None, parse_mode=mode, filename=part.attachment.name)
        await bot.edit_message_media(media, **where)


def _text(part: Part, plain: bool) -> tuple[str, str | None]:
    return (part.piece.plain, None) if plain else (part.piece.html, ParseMode.HTML)


async def _file(part: Part) -> bytes:
    assert part.attachment is not None
    if not part.attachment.is_screen:
        return part.attachment.content
    from bridge.channels.telegram.screenshot import draw_screen

    return await asyncio.to_thread(draw_screen, part.attachment.content.decode(errors="replace"))
