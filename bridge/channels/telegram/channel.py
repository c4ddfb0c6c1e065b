"""Telegram as a channel. Only allowed users get anything, even an error."""

import asyncio
import hashlib
import itertools
import logging
import re
import time
from dataclasses import replace
from pathlib import Path

from telegram import Bot, ChatMemberUpdated, MaybeInaccessibleMessage, Message, Update
from telegram.error import BadRequest, InvalidToken, TelegramError

from bridge.channels.telegram.access import Access
from bridge.channels.telegram.bot import chat_id, chat_name
from bridge.channels.telegram.incoming import TOO_BIG, from_message, from_tap, thread_of
from bridge.channels.telegram.polling import Poller, pause_after
from bridge.channels.telegram.sending import Sender
from bridge.commands.help import menu
from bridge.conversation.context import Context
from bridge.conversation.conversation import Conversation
from bridge.env_file import SettingsError
from bridge.messages.dispatch import Dispatch
from bridge.messages.message import TERMINAL, Kind, main_chat
from bridge.messages.message import Message as Received
from bridge.messages.reply import Reply
from bridge.messages.rerouting import Rerouter
from bridge.speech.errors import SpeechError

log = logging.getLogger(__name__)
DOWNLOAD_TRIES = 5
ACCESS_SECONDS = 5
RIVAL_REMINDER_SECONDS = 6 * 3600
_ADDRESSED_COMMAND = re.compile(r"/\w+@(\w+bot)(?:\s|$)", re.IGNORECASE)
_PAIRING = re.compile(r"/start\s+([\w-]+)\s*")


class TelegramChannel:
    def __init__(
        self,
        bot: Bot,
        ctx: Context,
        conversation: Conversation,
        access: Access,
        dispatch: Dispatch,
        rerouter: Rerouter,
        sender: Sender,
    ) -> None:
        self._bot = bot
        self._ctx = ctx
        self._conversation = conversation
        self._access = access
        self._dispatch = dispatch
        self._rerouter = rerouter
        self._sender = sender
        self._rival_told_at = 0.0
        self._username = ""
        self._has_private_topics = False
        self._poller = Poller(bot, self._receive, self._report_rival)
        self.tried = asyncio.Event()
        """Set once the first try to connect has ended in anything but a refused token."""
        ctx.outbox.subscribe(lambda entry: sender.wake(entry.chat, entry.form))
        for chat in dispatch.waiting_chats():
            sender.wake(chat)

    @property
    def is_connected(self) -> bool:
        return bool(self._username) and not self._poller.is_failing

    async def run(self) -> None:
        """Outlasts any outage. It ends only if Telegram's first answer is to refuse the token."""
        await self._connect()
        self._ctx.background.spawn(self._publish_menu())
        self._ctx.background.every(ACCESS_SECONDS, self._rerouter.follow_access)
        await self._poller.run()

    async def alarm(self, text: str) -> bool:
        """Goes round the outbox, for when that cannot be written. Says whether anyone was reached."""
        sending = (self._bot.send_message(chat_id(one.chat), text) for one in self._ctx.notifier.audience.everyone())
        return any(isinstance(sent, Message) for sent in await asyncio.gather(*sending, return_exceptions=True))

    async def download(self, file_id: str, path: Path) -> None:
        for attempt in range(DOWNLOAD_TRIES):
            try:
                await (await self._bot.get_file(file_id)).download_to_drive(path, read_timeout=60)
                return
            except BadRequest as error:
                if "too big" in error.message:
                    raise SpeechError(TOO_BIG) from None
                break
            except TelegramError:
                if attempt < DOWNLOAD_TRIES - 1:
                    await asyncio.sleep(0.5 * 3**attempt)
        raise SpeechError("I couldn't download that from Telegram. Send it again.")

    async def _connect(self) -> None:
        for failures in itertools.count():
            try:
                me = await self._bot.get_me()
                self._username, self._has_private_topics = me.username or "", bool(me.has_topics_enabled)
                log.info("Connected to Telegram as @%s", self._username)
                self.tried.set()
                return
            except InvalidToken:
                raise SettingsError("TELEGRAM_BOT_TOKEN: Telegram refused it. Copy it again from @BotFather.") from None
            except TelegramError as error:
                if not failures:
                    log.warning("Telegram cannot be reached yet, so I will keep trying: %s", error)
            self.tried.set()
            await asyncio.sleep(pause_after(failures))

    def _receive(self, update: Update) -> None:
        user, sent = update.effective_user, update.message or update.edited_message
        # These are Telegram's own word, whoever caused them.
        if update.my_chat_member:
            self._note_membership(update.my_chat_member)
            return
        if sent and (sent.migrate_to_chat_id or sent.migrate_from_chat_id):
            old, new = (chat_name(one or sent.chat.id) for one in (sent.migrate_from_chat_id, sent.migrate_to_chat_id))
            self._dispatch.move_chat(old, new)
            self._sender.wake(new)
            return
        if user is None or (sent and (sent.sender_chat or self._is_for_another_bot(sent))):
            return
        if update.message and update.message.chat.id == user.id and not update.message.forward_origin:
            code = _PAIRING.fullmatch(update.message.text or "")
            if code and self._access.pair(user.id, code[1]):
                log.info("Telegram user %d is now paired", user.id)
                self._ctx.outbox.post(TERMINAL, Reply(f"Paired with Telegram user {user.id}."))
        if user.id not in self._access.users():
            log.info("Ignored Telegram user %d, who is not allowed", user.id)
            return
        bot_id = self._bot.token.partition(":")[0]
        if (query := update.callback_query) and query.message:
            tap = from_tap(query, self._chat_of(query.message))
            self._accept(tap, f"{bot_id}:{update.update_id}:{tap.ref}")
        elif sent and (message := from_message(sent, self._chat_of(sent), edited=update.message is None)):
            is_private = sent.chat.type == sent.chat.PRIVATE
            self._ctx.notifier.topics.note_support(
                message.chat, self._has_private_topics if is_private else bool(sent.chat.is_forum)
            )
            if is_private or sent.chat.is_forum:
                self._access.note_home(user.id, main_chat(message.chat))
            key = f"{bot_id}:{main_chat(message.chat)}:{message.ref}"
            if message.kind is not Kind.EDIT:
                self._accept(message, key)
            elif _has_new_words(message, self._ctx.inbox.keyed(key)):
                words = hashlib.sha256(message.text.encode(errors="replace")).hexdigest()[:16]
                self._accept(replace(message, sent_at=time.time()), f"{key}:edit:{words}")

    def _accept(self, message: Received, key: str) -> None:
        self._rerouter.heard_from(message.sender, message.chat)
        self._conversation.receive(message, key)

    def _note_membership(self, change: ChatMemberUpdated) -> None:
        chat, member = chat_name(change.chat.id), change.new_chat_member
        if member.status in (member.LEFT, member.BANNED):
            self._rerouter.chat_closed(chat, "I was removed or blocked there.")
        else:
            self._rerouter.heard_from(str(change.from_user.id), chat)

    def _chat_of(self, sent: MaybeInaccessibleMessage) -> str:
        return self._ctx.notifier.topics.chat_of(chat_name(sent.chat.id), thread_of(sent))

    def _is_for_another_bot(self, sent: Message) -> bool:
        addressed = _ADDRESSED_COMMAND.match(sent.text or "")
        is_shared = sent.chat.type != sent.chat.PRIVATE
        return is_shared and addressed is not None and addressed[1].casefold() != self._username.casefold()

    def _report_rival(self) -> None:
        if time.time() - self._rival_told_at > RIVAL_REMINDER_SECONDS:
            self._rival_told_at = time.time()
            warning = Reply(
                "Another program is using this bot's token, so some of your messages may go to it.",
                "Stop the other program, or give crewcall a bot of its own.",
            )
            log.error("%s %s", warning.headline, warning.detail)
            self._ctx.announce(warning)

    async def _publish_menu(self) -> None:
        for failures in itertools.count():
            try:
                await self._bot.set_my_commands(list(menu(self._ctx.handlers).items()))
                return
            except BadRequest as error:
                log.warning("Telegram refused the command menu: %s", error)
                return
            except TelegramError:
                await asyncio.sleep(10 * pause_after(failures))


def _has_new_words(edit: Received, original: Received | None) -> bool:
    """Telegram also sends an edit when only a link's preview, a reaction or a live location has changed."""
    written = original.text.removesuffix(original.heard or "") if original else ""
    return edit.text.strip() != written.strip() and (bool(edit.text) or (original is not None and bool(original.file)))
