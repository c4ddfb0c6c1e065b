"""Who may use the bot: those in the settings, and those who came with a pairing link."""

import hashlib
import hmac
import secrets
import time
from collections.abc import Iterable

from bridge.channels.telegram.bot import chat_with_id
from bridge.messages.chat import Chat
from core.store import Store

PAIRING_SECONDS = 15 * 60
# Telegram shows every anonymous group admin as this one user.
_ANONYMOUS_ADMIN = 1087968824


class Access:
    def __init__(self, store: Store, configured: Iterable[int]) -> None:
        self._store = store
        self._configured = tuple(configured)

    def users(self) -> list[int]:
        everyone = dict.fromkeys([*self._configured, *self._store.fact("paired_users", [])])
        return [user for user in everyone if user != _ANONYMOUS_ADMIN]

    def chats_by_user(self) -> dict[str, list[Chat]]:
        """Where news goes: the private chat or forum group that each user last wrote in, and then the private chat."""
        return {str(user): [self._home(user), chat_with_id(user)] for user in self.users()}

    def note_home(self, user: int, chat: Chat) -> None:
        if self._home(user) != chat:
            self._store.set_fact(f"home_chat:{user}", str(chat))

    def new_pairing_code(self) -> str:
        """It works once, and replaces any earlier one."""
        code = secrets.token_urlsafe(24)
        self._store.set_fact("pairing", {"digest": _digest(code), "expires_at": time.time() + PAIRING_SECONDS})
        return code

    def pair(self, user: int, code: str) -> bool:
        pairing = self._store.fact("pairing")
        if (
            not pairing
            or time.time() > pairing["expires_at"]
            or not hmac.compare_digest(pairing["digest"], _digest(code))
        ):
            return False
        with self._store.transaction():
            self._store.set_fact("pairing", None)
            self._store.set_fact("paired_users", sorted({*self._store.fact("paired_users", []), user}))
        return True

    def unpair(self, user: int) -> bool:
        paired = self._store.fact("paired_users", [])
        self._store.set_fact("paired_users", [other for other in paired if other != user])
        return user in paired

    def _home(self, user: int) -> Chat:
        return Chat.parse(stored) if (stored := self._store.fact(f"home_chat:{user}")) else chat_with_id(user)


def _digest(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()
