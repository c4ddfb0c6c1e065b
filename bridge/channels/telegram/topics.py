"""In a chat that has topics, each agent has one, which counts as a chat of its own."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from telegram import Bot
from telegram.error import BadRequest

from bridge.messages.chat import Chat
from core.store import Store

log = logging.getLogger(__name__)
LONGEST_NAME = 128
Sent = TypeVar("Sent")


class Topics:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._refused: set[Chat] = set()

    def are_on(self, chat: Chat) -> bool:
        return chat.main not in self._refused and bool(self._store.fact(f"topics:{chat.main}"))

    def note_support(self, chat: Chat, has_topics: bool) -> None:
        if self._store.fact(key := f"topics:{chat.main}", False) != has_topics:
            self._store.set_fact(key, has_topics)

    def note_refusal(self, chat: Chat) -> None:
        """That chat is left alone until the service restarts."""
        self._refused.add(chat.main)

    def for_agent(self, chat: Chat, agent_id: int) -> Chat:
        return replace(chat.main, agent_id=agent_id) if self.are_on(chat) else chat

    def chat_of(self, chat: Chat, thread: int | None) -> Chat:
        if thread is None:
            return chat
        row = self._store.one("SELECT chat FROM topics WHERE thread = ? AND chat GLOB ?", thread, f"{chat}:*")
        return Chat.parse(row["chat"]) if row else replace(chat, thread=str(thread))

    def thread_of(self, chat: Chat) -> int | None:
        """None for the main chat, and for an agent's topic that has not been made."""
        if chat.agent_id is None:
            return int(chat.thread) if chat.thread else None
        row = self._store.one("SELECT thread FROM topics WHERE chat = ?", str(chat))
        return int(row["thread"]) if row else None

    def remember(self, chat: Chat, thread: int) -> None:
        self._store.execute("INSERT OR REPLACE INTO topics VALUES (?, ?)", str(chat), thread)

    def forget(self, chat: Chat) -> None:
        self._store.execute("DELETE FROM topics WHERE chat = ?", str(chat))


@dataclass(frozen=True)
class TopicSender:
    """Sends into a chat's topic, making it if need be. Where that fails, the main chat is used."""

    bot: Bot
    topics: Topics
    title_of: Callable[[int], str]

    async def send(self, chat: Chat, send_to: Callable[[int | None], Awaitable[Sent]]) -> Sent:
        for is_last_try in (False, True):
            if (thread := await self._thread_of(chat)) is None:
                break
            try:
                return await send_to(thread)
            except BadRequest as error:
                if not any(sign in error.message.lower() for sign in ("thread", "topic")):
                    raise
                # The person deleted or closed it. If a new one fails too, topics do not work in this chat.
                self.topics.forget(chat)
                if is_last_try and chat.agent_id:
                    self.topics.note_refusal(chat)
        return await send_to(None)

    async def _thread_of(self, chat: Chat) -> int | None:
        thread = self.topics.thread_of(chat)
        if chat.agent_id is None or thread is not None or not self.topics.are_on(chat):
            return thread
        try:
            topic = await self.bot.create_forum_topic(int(chat.id), self.title_of(chat.agent_id)[:LONGEST_NAME])
        except BadRequest as error:
            log.warning("No topic could be made, so the main chat is used. Let the bot manage topics: %s", error)
            self.topics.note_refusal(chat)
            return None
        self.topics.remember(chat, topic.message_thread_id)
        return topic.message_thread_id
