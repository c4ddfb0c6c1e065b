"""Telegram drops a tap that nobody fetches in time. After a gap, whatever waits for one is shown again."""

import asyncio
import contextlib
import os
import time
from dataclasses import replace
from pathlib import Path

from bridge.channels.telegram.bot import CHANNEL
from bridge.messages.notifier import Notifier
from bridge.messages.outbox import OutboxEntry
from core.background import Background
from core.store import Store

TAP_KEPT_SECONDS = 150
# What Telegram did keep comes first, and may answer the question.
BACKLOG_SECONDS = 3
MOST_SHOWN = 10
_NOTE = "I was out of touch for a while, so a tap on this may have been lost. It still waits for you."


class LostTaps:
    def __init__(self, home: Path, store: Store, notifier: Notifier, background: Background) -> None:
        self._store = store
        self._outbox = notifier.outbox
        self._quiet = notifier.quiet
        self._background = background
        # Its time of change is that of Telegram's last answer, which is too frequent a thing for the database.
        self._mark = home / "last-contact"

    def note_contact(self) -> None:
        """The wall clock counts sleep, and the time for which the service or the network was down."""
        if self._background.is_busy(self):
            return
        # Read once, since the machine can fall asleep between the look and the mark.
        now = time.time()
        with contextlib.suppress(OSError):
            if not self._mark.exists():
                self._mark.touch()
            if now - self._mark.stat().st_mtime > TAP_KEPT_SECONDS:
                self._background.kick(self, self._show_again)
            else:
                os.utime(self._mark, (now, now))

    async def _show_again(self) -> None:
        lost_before = time.time() - TAP_KEPT_SECONDS
        await asyncio.sleep(BACKLOG_SECONDS)
        # A question with no card is a step in a conversation, and holds nothing up.
        shown = self._outbox.cards_asking_since(lost_before)
        waiting = [one for one in shown if one.reply.buttons and one.chat.channel == CHANNEL]
        with self._store.transaction():
            for chat in {entry.chat for entry in waiting}:
                own = sorted((one for one in waiting if one.chat == chat), key=lambda one: one.reply.priority)
                for entry in reversed(own[:MOST_SHOWN]):
                    self._repeat(entry)
        with contextlib.suppress(OSError):
            self._mark.touch()

    def _repeat(self, entry: OutboxEntry) -> None:
        reply = entry.reply
        # A sleeping laptop wakes for a moment many times a night.
        was_repeated = _NOTE in reply.footer
        silent = was_repeated or self._quiet.ends_after(time.time()) is not None
        footer = reply.footer if was_repeated else f"{reply.footer}\n{_NOTE}".strip()
        self._outbox.give_up_card(entry.chat, reply.card or "", "Shown again below.")
        again = replace(reply, footer=footer, silent=silent, heard=None)
        self._outbox.add(entry.recipient, again, copy_of=entry.original_id)
