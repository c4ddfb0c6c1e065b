"""Synthesises voice notes off the event loop, with one voice, loaded when it is first needed."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bridge.speech.speaker import Speaker


class VoiceNotes:
    def __init__(self, name: str | None) -> None:
        self._name = name
        self._threads = ThreadPoolExecutor(1)
        self._voice: Speaker | None = None
        self._loading = threading.Lock()

    async def speak(self, text: str) -> bytes:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._speak, text)

    def _speak(self, text: str) -> bytes:
        from bridge.speech.speaker import Speaker

        with self._loading:
            self._voice = self._voice or Speaker(self._name)
        return self._voice.speak(text)
