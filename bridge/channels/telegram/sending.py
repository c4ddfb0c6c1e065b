"""Empties the outbox, one chat at a time: the most urgent first, and nothing stuck holds up the rest."""

import asyncio
import logging
import re
import sqlite3
import time
from dataclasses import replace
from functools import partial

import httpx
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError, TimedOut

from bridge.channels.telegram.bot import CHANNEL, chat_id, chat_name
from bridge.channels.telegram.formatting import Piece
from bridge.channels.telegram.mouth import Mouth
from bridge.channels.telegram.pacing import Allowance, seconds_to_wait
from bridge.channels.telegram.parts import LONGEST_CAPTION, LONGEST_TEXT, Part, lay_out, together
from bridge.channels.telegram.sharing import SHARED_DIGEST, Shared, share
from bridge.channels.telegram.threads import Threads
from bridge.channels.telegram.transmit import edit_part, send_part
from bridge.messages.dispatch import Dispatch, SentPart
from bridge.messages.forwarding import Forwarding
from bridge.messages.message import channel_of, main_chat
from bridge.messages.outbox import Form, Letter
from bridge.messages.reply import Priority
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


class Sender:
    def __init__(
        self,
        bot: Bot,
        dispatch: Dispatch,
        forwarding: Forwarding,
        background: Background,
        mouth: Mouth,
        threads: Threads,
        per_second: float,
    ) -> None:
        self._bot = bot
        self._dispatch = dispatch
        self._forwarding = forwarding
        self._background = background
        self._mouth = mouth
        self._threads = threads
        self._per_second = per_second
        self._allowances: dict[tuple[str, bool], Allowance] = {}
        self._changed = Pulse()

    def wake(self, chat: str, form: Form | None = None) -> None:
        if channel_of(chat) == CHANNEL:
            self._changed.fire()
            for lane in [form] if form else Form:
                self._background.kick((main_chat(chat), lane), partial(self._empty, main_chat(chat), lane))

    def _allowance(self, chat: str, form: Form) -> Allowance:
        """Reactions have their own, so that none is paid for with an answer's."""
        fresh = Allowance(self._per_second, is_group=chat_id(chat) < 0)
        return self._allowances.setdefault((main_chat(chat), form is Form.REACTION), fresh)

    def _wait_needed(self, letter: Letter) -> float:
        """A reaction also stands back while the chat's messages are at their limit."""
        if letter.form is Form.TOAST:
            return letter.due_at - time.time()
        own = self._allowance(letter.chat, letter.form).wait_needed(spare=letter.priority >= Priority.UPDATE)
        return max(letter.due_at - time.time(), own, self._allowance(letter.chat, Form.MESSAGE).wait_needed())

    async def _empty(self, chat: str, form: Form) -> None:
        allowance = self._allowance(chat, form)
        while letter := self._dispatch.next(chat, form):
            if (wait := self._wait_needed(letter)) > 0:
                await self._changed.wait(wait)
                continue
            if not self._forwarding.admits(letter):
                self._forwarding.forward(letter)
                continue
            try:
                await self._advance(letter, allowance)
                if form is not Form.TOAST:
                    allowance.landed()
            except TelegramError as error:
                await self._set_back(letter, allowance, error)
            except sqlite3.Error:
                raise
            except Exception as error:
                is_foreseen = isinstance(error, SpeechError)
                log.warning("A %s could not be made: %s", letter.form, error, exc_info=not is_foreseen)
                self._dispatch.abridge(letter)
            self._changed.fire()

    async def _advance(self, letter: Letter, allowance: Allowance) -> None:
        """One call at a time, so that something more urgent can come between the parts of a long letter."""
        match letter.form:
            case Form.MESSAGE:
                if shared := share(letter, self._dispatch):
                    return await self._show_together(shared, allowance)
                return await self._show_next_part(letter, allowance)
            case Form.TOAST:
                await self._bot.answer_callback_query(letter.ref or "", letter.reply.headline[:LONGEST_TOAST] or None)
            case Form.REACTION:
                allowance.spend()
                await self._bot.set_message_reaction(chat_id(letter.chat), int(letter.ref or 0), letter.reply.reaction)
            case Form.VOICE if time.time() - letter.created_at < STALE_VOICE_SECONDS:
                await self._speak(letter, allowance)
        return self._dispatch.settle(letter)

    async def _speak(self, letter: Letter, allowance: Allowance) -> None:
        def text_is_out() -> bool:
            other = self._dispatch.next(letter.chat, Form.MESSAGE)
            return other is None or other.priority > Priority.VOICE or other.due_at > time.time()

        recording = await self._mouth.speak(letter.reply.headline)
        while not text_is_out() or allowance.wait_needed():
            await self._changed.wait(allowance.wait_needed() or 1)
        if not self._forwarding.admits(letter):
            return
        allowance.spend()
        send = partial(
            self._bot.send_voice, chat_id(letter.chat), recording, filename="reply.ogg", disable_notification=True
        )
        sent = await self._threads.send(letter.chat, lambda thread: send(message_thread_id=thread))
        self._dispatch.part_sent(letter, 0, SentPart(str(sent.message_id), ""))

    async def _show_together(self, shared: Shared, allowance: Allowance) -> None:
        """After any failure but a flood wait or no network, the first is tried alone."""
        first, silent = shared.letters[0], all(letter.reply.silent for letter in shared.letters)
        send = partial(send_part, self._bot, chat_id(first.chat), Part(shared.piece), silent=silent, plain=False)
        allowance.spend()
        for letter in shared.letters:
            self._dispatch.attempting(letter)
        try:
            ref = await self._threads.send(first.chat, send)
        except TelegramError as error:
            if _was_not_shown(error):
                for letter in shared.letters:
                    self._dispatch.refused(letter)
            if not isinstance(error, BadRequest):
                raise
            self._dispatch.failed(first, retry_in=0)
        else:
            self._dispatch.sent_together(shared.letters, SentPart(str(ref), SHARED_DIGEST))

    async def _show_next_part(self, letter: Letter, allowance: Allowance) -> None:
        shown = self._dispatch.parts(letter)
        parts = await asyncio.to_thread(lay_out, letter) if len(letter.reply.detail) > 2000 else lay_out(letter)
        # A letter that has shrunk leaves messages over, and the last of them has the buttons.
        parts += [Part(Piece("…", "…"))] * (len(shown) - len(parts))
        due = [(at, part) for at, part in enumerate(parts) if at not in shown or shown[at].digest != part.digest]
        if due:
            position, part = due[0]
            before = shown.get(position)
            ref = await self._show(letter, allowance, part, before, silent=letter.reply.silent or position > 0)
            self._dispatch.part_sent(letter, position, SentPart(ref, part.digest))
        if len(due) <= 1:
            self._dispatch.settle(letter)

    async def _show(
        self, letter: Letter, allowance: Allowance, part: Part, before: SentPart | None, silent: bool
    ) -> str:
        """What Telegram refuses is tried as plain text, and then marked as missing."""
        if letter.maybe_sent and before is None:
            limit = LONGEST_CAPTION if part.attachment else LONGEST_TEXT
            part = replace(part, piece=together(part.piece, _REPEAT, limit) or part.piece)
        # Nothing may be approved unseen, so a part that is missing carries no buttons.
        tries = [(part, False), (part, True), (Part(_MISSING), False)]
        while True:
            (part, plain), *tries = tries
            allowance.spend()
            try:
                if before and before.digest[:4] == part.digest[:4]:
                    await edit_part(self._bot, chat_id(letter.chat), int(before.ref), part, plain=plain)
                    return before.ref
                self._dispatch.attempting(letter)
                send = partial(send_part, self._bot, chat_id(letter.chat), part, silent=silent, plain=plain)
                return str(await self._threads.send(letter.chat, send))
            except BadRequest as error:
                if _CLOSED_CHAT.search(error.message):
                    raise
                if before and (len(tries) == 1 or any(sign in error.message for sign in ("not modified", "not found"))):
                    return before.ref
                if not tries:
                    raise
                await asyncio.sleep(allowance.wait_needed())

    async def _set_back(self, letter: Letter, allowance: Allowance, error: TelegramError) -> None:
        if _was_not_shown(error):
            self._dispatch.refused(letter)
        if isinstance(error, RetryAfter):
            allowance.pause(seconds_to_wait(error))
            await asyncio.sleep(seconds_to_wait(error))
        elif isinstance(error, ChatMigrated):
            self._dispatch.move_chat(letter.chat, chat_name(error.new_chat_id))
            self.wake(chat_name(error.new_chat_id))
        elif _is_unreachable(error):
            await asyncio.sleep(2)
        elif letter.form is Form.MESSAGE and isinstance(error, BadRequest | Forbidden):
            # It has taken neither the letter nor a plain line in its place.
            log.warning("Telegram takes no messages for %s: %s", letter.chat, error)
            self._forwarding.chat_closed(letter.chat, f"Telegram says: {error.message}")
            self._forwarding.forward(letter)
        elif self._is_hopeless(letter, error):
            log.warning("Telegram refused a %s: %s", letter.form, error)
            self._dispatch.say_in_words(letter)
        elif letter.attempts < TRIES_IN_TURN:
            self._dispatch.failed(letter, retry_in=0)
            await asyncio.sleep(0.1 * 2**letter.attempts)
        else:
            self._dispatch.failed(letter, retry_in=min(2.0 * letter.attempts, 60))

    def _is_hopeless(self, letter: Letter, error: TelegramError) -> bool:
        if isinstance(error, BadRequest | Forbidden):
            return True
        if letter.form is not Form.MESSAGE:
            return letter.attempts > 0
        return letter.attempts > TRIES_IN_TURN and time.time() - letter.created_at > GIVE_UP_SECONDS


def _is_unreachable(error: TelegramError) -> bool:
    return isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout)


def _was_not_shown(error: TelegramError) -> bool:
    unanswered = isinstance(error, TimedOut) or isinstance(error.__cause__, httpx.HTTPError)
    return _is_unreachable(error) or not unanswered
