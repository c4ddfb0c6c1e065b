"""Has voice notes spoken by the speech worker, one at a time and off the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from bridge.speech.worker import SpeechWorker


class VoiceNotes:
    def __init__(self, worker: SpeechWorker) -> None:
        self._worker = worker
        self._threads = ThreadPoolExecutor(1)

    async def speak(self, text: str) -> bytes:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._worker.speak, text)
