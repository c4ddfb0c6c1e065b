"""Transcribes recordings off the event loop, with one model, loaded once."""

import asyncio
import logging
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING

from bridge.messages.features import Download
from bridge.messages.message import Message
from bridge.settings import Settings
from intents import Reading, World

if TYPE_CHECKING:
    from bridge.speech.transcriber import Transcriber

log = logging.getLogger(__name__)
MODEL_WAIT_SECONDS = 15


class SpeechInput:
    def __init__(self, settings: Settings, threads: Executor) -> None:
        self._settings = settings
        self._threads = threads
        self._loading: asyncio.Future[Transcriber] | None = None
        self._loading_since = 0.0
        self._listeners: list[Callable[[], None]] = []

    @property
    def is_loading(self) -> bool:
        return self._loading is not None and not self._loading.done()

    def subscribe(self, listener: Callable[[], None]) -> None:
        """It hears when a load ends, well or badly."""
        self._listeners.append(listener)

    def load(self) -> "asyncio.Future[Transcriber]":
        """A load that failed is tried again: the network may be back."""
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = asyncio.get_running_loop().run_in_executor(self._threads, self._load)
            self._loading_since = time.monotonic()
            self._loading.add_done_callback(self._loaded)
        return self._loading

    async def ready_soon(self) -> bool:
        """Also true if loading has failed, which `hear` then reports. A long download is not waited for twice."""
        loading = self.load()
        done, _ = await asyncio.wait(
            [loading], timeout=max(self._loading_since + MODEL_WAIT_SECONDS - time.monotonic(), 0)
        )
        return bool(done)

    async def hear(self, message: Message, download: Download, world: World) -> tuple[str, Reading]:
        transcriber = await (self._loading or self.load())
        with tempfile.TemporaryDirectory(prefix="crewcall-") as scratch:
            path = await download(message.audio or "", Path(scratch) / "recording")
            from bridge.speech.understanding import understand_audio

            return await asyncio.get_running_loop().run_in_executor(
                self._threads, understand_audio, transcriber, path, world
            )

    def _load(self) -> "Transcriber":
        # Imported here because it takes a second, during which text must work.
        import bridge.speech.understanding  # noqa: F401
        from bridge.speech.transcriber import Transcriber

        return Transcriber(self._settings.whisper_model, self._settings.language)

    def _loaded(self, loading: "asyncio.Future[Transcriber]") -> None:
        if not loading.cancelled() and (error := loading.exception()):
            log.warning("The speech model did not load: %s", error)
        for listener in self._listeners:
            listener()
