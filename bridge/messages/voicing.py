"""Which replies are followed by a voice note."""

import time
from typing import Literal

from bridge.messages.chat import Chat
from bridge.messages.inbox import Inbox
from core.store import Store

When = Literal["always", "spoken", "never"]
TALKING_SECONDS = 3600


class Voicing:
    def __init__(self, store: Store, inbox: Inbox, setting: When) -> None:
        self._store = store
        self._inbox = inbox
        self._setting = setting

    def chosen(self, chat: Chat) -> When | None:
        """What was said in this chat, which overrides the setting."""
        said: When | None = self._store.fact(_key(chat))
        return said

    def when(self, chat: Chat) -> When:
        return self.chosen(chat) or self._setting

    def choose(self, chat: Chat, when: When) -> None:
        self._store.set_fact(_key(chat), when)

    def is_talking(self, chat: Chat) -> bool:
        """The last words in this chat were spoken, and not long ago. Typing ends it; a tap does not."""
        last = self._inbox.latest_words(chat)
        return last is not None and last.spoken and time.time() - last.received_at < TALKING_SECONDS


def _key(chat: Chat) -> str:
    # Under the chat's own key, so that it moves with the rest when a group is upgraded.
    return f"chat:{chat.main}:voice"
