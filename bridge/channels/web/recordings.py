"""Uploaded audio, on disk until its message has been handled."""

import secrets
from pathlib import Path

from bridge.channels.terminal.channel import TERMINAL
from bridge.channels.web.chat import WEB
from bridge.messages.inbox import Inbox
from core.files import write_atomically

_ALL = -1


class Recordings:
    def __init__(self, home: Path, inbox: Inbox) -> None:
        self._folder = home / "recordings"
        self._inbox = inbox

    def keep(self, audio: bytes) -> str:
        path = self._folder / secrets.token_hex(8)
        write_atomically(path, audio)
        return str(path)

    def sweep(self) -> None:
        awaited = {message.audio for chat in (WEB, TERMINAL) for message in self._inbox.unhandled(chat, _ALL)}
        for path in self._folder.glob("*"):
            if str(path) not in awaited:
                path.unlink(missing_ok=True)
