"""Backs the database up, and tells the person when it cannot be written or had to be rebuilt."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable

from bridge.messages.reply import Reply
from bridge.wording.phrases import duration
from core.background import Background
from core.store import Store
from core.store.backup import back_up
from core.store.failures import has_room, is_damage, is_store_failure, is_unwritable
from core.store.rebuild import REBUILT, Rebuilt

log = logging.getLogger(__name__)
BACKUP_SECONDS = 15 * 60
RETRY_SECONDS = 1
_PAUSED = "I have paused. Telegram keeps your messages for a day, and I'll take them in order once I can write."
_WRITING_AGAIN = Reply(
    "I can write to the disk again, and am catching up.", "If an agent's answer is missing, say “read” and its name."
)
Alarm = Callable[[str], Awaitable[bool]]


class StoreWatch:
    def __init__(self, store: Store, background: Background, announce: Callable[[Reply], None], alarm: Alarm) -> None:
        """`alarm` reaches the person without the outbox, and says whether it did."""
        self._store = store
        self._background = background
        self._announce = announce
        self._alarm = alarm
        self._damage: asyncio.Future[sqlite3.Error] = asyncio.get_running_loop().create_future()
        self._is_paused = False
        self._changes_backed_up = -1

    def open(self) -> None:
        self._store.subscribe_to_failures(self._on_failure)
        if rebuilt := self._store.fact(REBUILT):
            reply = _rebuilt(Rebuilt(**rebuilt))
            log.warning("%s %s", reply.headline, reply.detail)
            with self._store.transaction():
                self._announce(reply)
                self._store.set_fact(REBUILT, None)
        self._background.every(BACKUP_SECONDS, self._back_up)

    async def until_damaged(self) -> None:
        """Raises the error that showed it."""
        raise await self._damage

    async def _back_up(self) -> None:
        if (changes := self._store.changes) == self._changes_backed_up:
            return
        try:
            if await asyncio.to_thread(back_up, self._store.path):
                self._changes_backed_up = changes
        except sqlite3.Error as error:
            if not is_damage(error):
                raise
            self._on_failure(error)

    def _on_failure(self, error: sqlite3.Error) -> None:
        if is_damage(error) and not self._damage.done():
            self._damage.set_result(error)
        elif is_unwritable(error) and not self._is_paused:
            self._is_paused = True
            self._background.spawn(self._wait_for_room(error))

    async def _wait_for_room(self, error: sqlite3.Error) -> None:
        folder = self._store.path.parent
        cause = f"I can't write to my database: {error}." if has_room(folder) else "The disk is full."
        warning = f"{cause} {_PAUSED} My data is in {folder}."
        log.error("%s", warning)
        alarm = self._background.spawn(self._raise_alarm(warning))
        try:
            while True:
                await asyncio.sleep(RETRY_SECONDS)
                if has_room(folder) and self._announce_recovery():
                    return
        finally:
            alarm.cancel()
            self._is_paused = False

    async def _raise_alarm(self, warning: str) -> None:
        while not await self._alarm(warning):
            await asyncio.sleep(10 * RETRY_SECONDS)

    def _announce_recovery(self) -> bool:
        try:
            with self._store.transaction():
                self._announce(_WRITING_AGAIN)
        except sqlite3.Error as error:
            if is_store_failure(error):
                return False
            raise
        log.info("The database can be written again")
        return True


def _rebuilt(rebuilt: Rebuilt) -> Reply:
    kept = f"The damaged file is kept in {rebuilt.kept_in}."
    if not rebuilt.incomplete:
        return Reply("My database was damaged. I rebuilt it, and every record could be read.", kept)
    if rebuilt.backed_up_at:
        age = duration(time.time() - rebuilt.backed_up_at)
        headline = f"My database was damaged. I rebuilt it, partly from a backup made {age} ago."
    else:
        headline = "My database was damaged. I rebuilt it from what could be read, with no backup to fill the gaps."
    gaps = f"Recent records may be missing from: {', '.join(rebuilt.incomplete)}. I repeat nothing unasked."
    return Reply(headline, f"{gaps} Say “status” to see what I know of.\n{kept}")
