"""Long polling. An update is on disk before the next poll tells Telegram that it arrived."""

import asyncio
import logging
import time
import warnings
from collections.abc import Callable
from typing import Any

from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError
from telegram.warnings import PTBUserWarning

from bridge.channels.telegram.bot import seconds_to_wait
from core.store.failures import is_store_failure

log = logging.getLogger(__name__)
POLL_SECONDS = 25
GRACE_SECONDS = 10
LONGEST_PAUSE = 8
LASTING_CONFLICT = 3
# Named on every poll: Telegram remembers what the token's last program asked for.
KINDS = ("message", "edited_message", "callback_query", "my_chat_member")
_ENVELOPE = ("message_id", "date", "chat", "from", "sender_chat", "message_thread_id", "is_topic_message")


def pause_after(failures: int) -> float:
    return min(0.25 * 2.0 ** min(failures, 10), LONGEST_PAUSE)


class Poller:
    def __init__(self, bot: Bot, on_update: Callable[[Update], None], on_rival: Callable[[], None]) -> None:
        self._bot = bot
        self._on_update = on_update
        self._on_rival = on_rival
        self._offset: int | None = None
        self._conflicts: list[float] = []
        self.is_failing = False

    async def run(self) -> None:
        # `get_updates` gives up a whole batch over one update that it cannot parse, so the raw call is used.
        warnings.filterwarnings("ignore", "Please use 'Bot.getUpdates'", PTBUserWarning)
        failures, refused = 0, False
        while True:
            try:
                await self._poll()
            except Exception as error:
                was_refused, refused = refused, isinstance(error, InvalidToken)
                if failures == 0 or (refused and not was_refused):
                    log.warning("Polling Telegram failed, and will be tried again: %s", error)
                self.is_failing = failures > 0
                await self._recover(error, pause_after(failures))
                failures += 1
            else:
                if failures:
                    log.info("Telegram is answering again")
                failures, self.is_failing = 0, False

    async def _poll(self) -> None:
        parameters = {"offset": self._offset, "timeout": POLL_SECONDS, "allowed_updates": KINDS}
        batch: list[dict[str, Any]] = await self._bot.do_api_request(
            "getUpdates",
            {key: value for key, value in parameters.items() if value},
            read_timeout=POLL_SECONDS + GRACE_SECONDS,
        )
        for raw in batch:
            # A message that cannot be read is still answered, as one with nothing usable in it.
            if not self._take(raw) and isinstance(message := raw.get("message"), dict):
                self._take(raw | {"message": {field: message[field] for field in _ENVELOPE if field in message}})
            self._offset = raw["update_id"] + 1
        if not batch:
            # After a quiet week, ids start again from anywhere, and an old offset would discard them.
            self._offset = None

    def _take(self, raw: dict[str, Any]) -> bool:
        try:
            self._on_update(Update.de_json(raw, self._bot))
        except Exception as error:
            if is_store_failure(error):
                raise
            log.exception("An update could not be read")
            return False
        return True

    async def _recover(self, error: Exception, pause: float) -> None:
        if isinstance(error, Conflict) and "webhook" in error.message:
            try:
                await self._bot.delete_webhook()
            except TelegramError as refusal:
                log.warning("The bot's webhook could not be removed: %s", refusal)
        elif isinstance(error, Conflict):
            # One conflict may be with our own poll from before the network dropped.
            self._conflicts = [at for at in self._conflicts if at > time.monotonic() - 120] + [time.monotonic()]
            if len(self._conflicts) > LASTING_CONFLICT:
                self._on_rival()
        await asyncio.sleep(seconds_to_wait(error) if isinstance(error, RetryAfter) else pause)
