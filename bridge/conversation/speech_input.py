"""Has recordings transcribed by the speech worker, off the event loop."""

import asyncio
import logging
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path

from bridge.messages.features import Download
from bridge.messages.message import Message
from bridge.speech.understanding import NamesFor, understand_audio
from bridge.speech.worker import SpeechWorker
from intents import Reading, World

log = logging.getLogger(__name__)
MODEL_WAIT_SECONDS = 15


class SpeechInput:
    def __init__(self, worker: SpeechWorker, threads: Executor) -> None:
        self._worker = worker
        self._threads = threads
        self._loading: asyncio.Future[None] | None = None
        self._loading_since = 0.0
        self._listeners: list[Callable[[], None]] = []

    @property
    def is_loading(self) -> bool:
        """For the first time, which may take a download."""
        return self._loading is not None and not self._loading.done()

    def subscribe(self, listener: Callable[[], None]) -> None:
        """It hears when a load ends, well or badly."""
        self._listeners.append(listener)

    def load(self) -> asyncio.Future[None]:
        """A load that failed is tried again: the network may be back."""
        if self._loading is None or (self._loading.done() and self._loading.exception()):
            self._loading = asyncio.get_running_loop().run_in_executor(self._threads, self._worker.load_whisper)
            self._loading_since = time.monotonic()
            self._loading.add_done_callback(self._loaded)
        return self._loading

    def expect_note(self) -> None:
        """After a rest, the worker warms up while the note waits for its turn and is downloaded."""
        if self._loading and self._loading.done() and not self._loading.exception():
            # A failure is left for `hear` to meet and to report.
            self._threads.submit(self._worker.load_whisper)

    async def ready_soon(self) -> bool:
        """Also true if loading has failed, which `hear` then reports. A long download is not waited for twice."""
        loading = self.load()
        done, _ = await asyncio.wait(
            [loading], timeout=max(self._loading_since + MODEL_WAIT_SECONDS - time.monotonic(), 0)
        )
        return bool(done)

    async def hear(
        self, message: Message, download: Download, world: World, names_for: NamesFor
    ) -> tuple[str, Reading]:
        with self._worker.in_use(), tempfile.TemporaryDirectory(prefix="crewcall-") as scratch:
            await (self._loading or self.load())
            path = await download(message.audio or "", Path(scratch) / "recording")
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, understand_audio, self._worker, path, world, names_for
            )

    def _loaded(self, loading: asyncio.Future[None]) -> None:
        if not loading.cancelled() and (error := loading.exception()):
            log.warning("The speech model did not load: %s", error)
        for listener in self._listeners:
            listener()
