"""Telegram as a channel. Only allowed users get anything, even an error."""

import asyncio
import hashlib
import logging
import re
import time
from dataclasses import replace

import telegram
from telegram.error import BadRequest, InvalidToken
from tenacity import RetryCallState, wait_exponential

from bridge.channels.channel import Channel
from bridge.channels.telegram.access import Access
from bridge.channels.telegram.bot import CHANNEL, chat_with_id, make_bot, retrying
from bridge.channels.telegram.features import TelegramFeatures
from bridge.channels.telegram.incoming import from_message, from_tap, thread_of
from bridge.channels.telegram.lost_taps import LostTaps
from bridge.channels.telegram.polling import Poller
from bridge.channels.telegram.sending import Sender
from bridge.channels.telegram.topics import Topics, TopicSender
from bridge.channels.terminal.channel import TERMINAL
from bridge.channels.voice_notes import VoiceNotes
from bridge.commands.help import menu
from bridge.conversation.conversation import Conversation
from bridge.env_file import SettingsError
from bridge.messages.audience import Rerouter
from bridge.messages.chat import Chat, Recipient
from bridge.messages.message import Kind, Message
from bridge.messages.reply import Reply

log = logging.getLogger(__name__)
ACCESS_SECONDS = 5
RIVAL_REMINDER_SECONDS = 6 * 3600
_ADDRESSED_COMMAND = re.compile(r"/\w+@(\w+bot)(?:\s|$)", re.IGNORECASE)
_PAIRING = re.compile(r"/start\s+([\w-]+)\s*")


class TelegramChannel(Channel):
    name = CHANNEL

    def __init__(self, token: str, conversation: Conversation, access: Access, voice_notes: VoiceNotes) -> None:
        ctx = conversation.ctx
        store, settings = ctx.crew.store, ctx.settings
        self._ctx = ctx
        self._conversation = conversation
        self._access = access
        self._topics = topics = Topics(store)
        lost_taps = LostTaps(settings.home, store, ctx.notifier, conversation.background)
        self._bot = make_bot(token, settings.telegram_api_url, lost_taps.note_contact)
        self.features = TelegramFeatures(self._bot, ctx.inbox, ctx.outbox, topics)
        self._rerouter = Rerouter(store, ctx.outbox, ctx.notifier.audience, topics.for_agent)
        self._sender = Sender(
            TopicSender(self._bot, topics, self._topic_title),
            ctx.outbox,
            self._rerouter,
            conversation.background,
            voice_notes,
            settings.messages_per_second,
            self._move_chat,
        )
        self._poller = Poller(self._bot, self._receive, self._report_rival)
        self._rival_told_at = 0.0
        self._username = ""
        self._has_private_topics = False
        self._tried = asyncio.Event()

    def open(self) -> None:
        self._ctx.outbox.subscribe(lambda entry: self._sender.wake(entry.chat, entry.form))
        for chat in self._ctx.outbox.waiting_chats():
            self._sender.wake(chat)

    async def run(self) -> None:
        """Outlasts any outage. It ends only if Telegram's first answer is to refuse the token."""
        retry = retrying(unless=InvalidToken, before_sleep=self._note_unreachable)
        try:
            me: telegram.User = await retry(self._bot.get_me)
        except InvalidToken:
            raise SettingsError("TELEGRAM_BOT_TOKEN: Telegram refused it. Copy it again from @BotFather.") from None
        self._username, self._has_private_topics = me.username or "", bool(me.has_topics_enabled)
        log.info("Connected to Telegram as @%s", self._username)
        self._tried.set()
        self._conversation.background.spawn(self._publish_menu())
        self._conversation.background.every(ACCESS_SECONDS, self._rerouter.follow_access)
        await self._poller.run()

    @property
    def is_connected(self) -> bool:
        return bool(self._username) and not self._poller.is_failing

    async def until_tried(self) -> None:
        await self._tried.wait()

    async def alarm(self, text: str) -> bool:
        sending = (self._bot.send_message(int(one.chat.id), text) for one in self._ctx.notifier.audience.everyone())
        outcomes = await asyncio.gather(*sending, return_exceptions=True)
        return any(isinstance(sent, telegram.Message) for sent in outcomes)

    def _note_unreachable(self, attempt: RetryCallState) -> None:
        if attempt.outcome and not self._tried.is_set():
            log.warning("Telegram cannot be reached yet, so I will keep trying: %s", attempt.outcome.exception())
        self._tried.set()

    async def _publish_menu(self) -> None:
        commands = list(menu(self._ctx.handlers).items())
        try:
            await retrying(wait=wait_exponential(2.5, max=80))(self._bot.set_my_commands, commands)
        except BadRequest as error:
            log.warning("Telegram refused the command menu: %s", error)

    def _receive(self, update: telegram.Update) -> None:
        user, sent = update.effective_user, update.message or update.edited_message
        # The first two are Telegram's own word, whoever caused them.
        if update.my_chat_member:
            self._note_membership(update.my_chat_member)
        elif sent and (sent.migrate_to_chat_id or sent.migrate_from_chat_id):
            ids = (sent.migrate_from_chat_id, sent.migrate_to_chat_id)
            self._move_chat(*(chat_with_id(one or sent.chat.id) for one in ids))
        elif user and not (sent and (sent.sender_chat or self._is_for_another_bot(sent))):
            self._try_pairing(user, update.message)
            if user.id not in self._access.users():
                log.info("Ignored Telegram user %d, who is not allowed", user.id)
            elif (query := update.callback_query) and query.message:
                self._accept(from_tap(query, self._chat_of(query.message)), f"{update.update_id}:{query.id}")
            elif sent:
                self._receive_message(user, sent, edited=update.message is None)

    def _try_pairing(self, user: telegram.User, sent: telegram.Message | None) -> None:
        if sent and sent.chat.id == user.id and not sent.forward_origin:
            code = _PAIRING.fullmatch(sent.text or "")
            if code and self._access.pair(user.id, code[1]):
                log.info("Telegram user %d is now paired", user.id)
                self._ctx.outbox.add(Recipient(TERMINAL), Reply(f"Paired with Telegram user {user.id}."))

    def _receive_message(self, user: telegram.User, sent: telegram.Message, *, edited: bool) -> None:
        if (message := from_message(sent, self._chat_of(sent), edited=edited)) is None:
            return
        is_private = sent.chat.type == sent.chat.PRIVATE
        self._topics.note_support(message.chat, self._has_private_topics if is_private else bool(sent.chat.is_forum))
        if is_private or sent.chat.is_forum:
            self._access.note_home(user.id, message.chat.main)
        key = f"{message.chat.main}:{message.ref}"
        if message.kind is not Kind.EDIT:
            self._accept(message, key)
        elif _has_new_words(message, self._ctx.inbox.keyed(self._for_this_bot(key))):
            words = hashlib.sha256(message.text.encode(errors="replace")).hexdigest()[:16]
            self._accept(replace(message, sent_at=time.time()), f"{key}:edit:{words}")

    def _accept(self, message: Message, key: str) -> None:
        self._rerouter.heard_from(message.sender, message.chat)
        self._conversation.receive(message, self._for_this_bot(key))

    def _for_this_bot(self, key: str) -> str:
        """Another bot numbers its messages from the start again."""
        return f"{self._bot.token.partition(':')[0]}:{key}"

    def _note_membership(self, change: telegram.ChatMemberUpdated) -> None:
        chat, member = chat_with_id(change.chat.id), change.new_chat_member
        if member.status in (member.LEFT, member.BANNED):
            self._rerouter.chat_closed(chat, "I was removed or blocked there.")
        else:
            self._rerouter.heard_from(str(change.from_user.id), chat)

    def _move_chat(self, old: Chat, new: Chat) -> None:
        """Telegram gives a group a new id when it is upgraded. What was begun and remembered there goes with it."""
        with self._ctx.crew.store.transaction():
            for table in (self._ctx.outbox, self._ctx.inbox, self._ctx.chats):
                table.move_chat(old, new)
        self._sender.wake(new)

    def _chat_of(self, sent: telegram.MaybeInaccessibleMessage) -> Chat:
        return self._topics.chat_of(chat_with_id(sent.chat.id), thread_of(sent))

    def _topic_title(self, agent_id: int) -> str:
        agent = self._ctx.crew.agents.roster.get(agent_id)
        return f"{agent.name} · {agent.project}"

    def _is_for_another_bot(self, sent: telegram.Message) -> bool:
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
            self._ctx.notifier.announce(warning, None)


def _has_new_words(edit: Message, original: Message | None) -> bool:
    """Telegram also sends an edit when only a link's preview, a reaction or a live location has changed."""
    written = original.text.removesuffix(original.heard or "") if original else ""
    return edit.text.strip() != written.strip() and (bool(edit.text) or (original is not None and bool(original.file)))
