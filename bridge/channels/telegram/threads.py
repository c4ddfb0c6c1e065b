"""Sends into an entry's topic, making it if need be. Where that fails, the entry goes to the main chat."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram import Bot
from telegram.error import BadRequest

from bridge.channels.telegram.bot import chat_id
from bridge.messages.message import agent_of_topic
from bridge.messages.topics import Topics

log = logging.getLogger(__name__)
LONGEST_NAME = 128
Sent = TypeVar("Sent")


class Threads:
    def __init__(self, bot: Bot, topics: Topics, title_of: Callable[[int], str]) -> None:
        self._bot = bot
        self._topics = topics
        self._title_of = title_of

    async def send(self, chat: str, send_to: Callable[[int | None], Awaitable[Sent]]) -> Sent:
        for is_last_try in (False, True):
            if (thread := await self._thread_of(chat)) is None:
                break
            try:
                return await send_to(thread)
            except BadRequest as error:
                if not any(sign in error.message.lower() for sign in ("thread", "topic")):
                    raise
                # The person deleted or closed it. If a new one fails too, topics do not work in this chat.
                self._topics.forget(chat)
                if is_last_try and agent_of_topic(chat):
                    self._topics.note_refusal(chat)
        return await send_to(None)

    async def _thread_of(self, chat: str) -> int | None:
        agent_id, thread = agent_of_topic(chat), self._topics.thread_of(chat)
        if agent_id is None or thread is not None or not self._topics.are_on(chat):
            return thread
        try:
            topic = await self._bot.create_forum_topic(chat_id(chat), self._title_of(agent_id)[:LONGEST_NAME])
        except BadRequest as error:
            log.warning("No topic could be made, so the main chat is used. Let the bot manage topics: %s", error)
            self._topics.note_refusal(chat)
            return None
        self._topics.remember(chat, topic.message_thread_id)
        return topic.message_thread_id
