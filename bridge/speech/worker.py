"""Hearing and speaking in one child process, which is warm while it is in use and gone when it is not."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from bridge.speech.errors import MAX_SECONDS, SpeechError
from bridge.speech.transcript import Hypothesis, Transcript
from core.model_worker.worker import ModelWorker, WorkerLost

if TYPE_CHECKING:
    from bridge.speech.speaker import Speaker
    from bridge.speech.transcriber import Transcriber

T = TypeVar("T")
# Each limit is far beyond what a large model takes on a slow machine.
_USUAL_SECONDS = 120
_SECONDS_FOR_ONE_OF_SOUND = 5
_LEAST_BYTES_A_SECOND = 750
_DOWNLOAD_SECONDS = 86_400
_DOWNLOAD_STALL_SECONDS = 300
_NOT_HEARD = "Send that again, or type it."
_NOT_SPOKEN = "The reply stays as text."


class SpeechWorker:
    """Calls block. Each starts the worker and loads the model that it needs, and only that one."""

    def __init__(self, model: str | None, language: str, voice: str | None, idle_seconds: float) -> None:
        self._whisper = (model, language)
        self._voice = voice
        self._once_loaded: set[object] = set()
        self._worker = ModelWorker("speech worker", idle_seconds)

    def load_whisper(self) -> None:
        self._load(partial(_load_whisper, *self._whisper), _NOT_HEARD)

    def load_voice(self) -> None:
        self._load(partial(_load_voice, self._voice), _NOT_SPOKEN)

    def transcribe(self, path: Path, prompt: str) -> Transcript:
        return self._call(partial(_transcribe, *self._whisper, path, prompt), _NOT_HEARD, _seconds_allowed(path))

    def proofread(self, path: Path, heard: Transcript, known: Sequence[str], names: tuple[str, ...]) -> Transcript:
        work = partial(_proofread, *self._whisper, path, heard, known, names)
        return self._call(work, _NOT_HEARD, _seconds_allowed(path))

    def alternatives(self, path: Path, prompt: str) -> list[Hypothesis]:
        return self._call(partial(_alternatives, *self._whisper, path, prompt), _NOT_HEARD, _USUAL_SECONDS)

    def speak(self, text: str) -> bytes:
        with self.in_use():
            self.load_voice()
            return self._call(partial(_speak, self._voice, text), _NOT_SPOKEN, _USUAL_SECONDS)

    def in_use(self) -> AbstractContextManager[None]:
        return self._worker.in_use()

    def close(self) -> None:
        self._worker.close()

    def _load(self, work: partial[None], cure: str) -> None:
        """The first time may be a download, which is slow and can pause."""
        if work.func in self._once_loaded:
            self._call(work, cure, _USUAL_SECONDS)
        else:
            self._call(work, cure, _DOWNLOAD_SECONDS, _DOWNLOAD_STALL_SECONDS)
            self._once_loaded.add(work.func)

    def _call(self, work: Callable[[], T], cure: str, seconds: float, stall_seconds: float | None = None) -> T:
        try:
            return self._worker.call(work, seconds, stall_seconds)
        except WorkerLost as error:
            raise SpeechError(f"{error} {cure}") from error


def _seconds_allowed(path: Path) -> float:
    return _USUAL_SECONDS + _SECONDS_FOR_ONE_OF_SOUND * min(path.stat().st_size / _LEAST_BYTES_A_SECOND, MAX_SECONDS)


# The rest runs in the worker.
_loading_whisper, _speaking = threading.Lock(), threading.Lock()


@cache
def _transcriber(model: str | None, language: str) -> "Transcriber":
    from bridge.speech.transcriber import Transcriber

    return Transcriber(model, language)


@cache
def _speaker(voice: str | None) -> "Speaker":
    from bridge.speech.speaker import Speaker

    return Speaker(voice)


def _load_whisper(model: str | None, language: str) -> None:
    with _loading_whisper:
        _transcriber(model, language)


def _load_voice(voice: str | None) -> None:
    with _speaking:
        _speaker(voice)


def _transcribe(model: str | None, language: str, path: Path, prompt: str) -> Transcript:
    _load_whisper(model, language)
    return _transcriber(model, language).transcribe(path, prompt)


def _proofread(
    model: str | None, language: str, path: Path, heard: Transcript, known: Sequence[str], names: tuple[str, ...]
) -> Transcript:
    _load_whisper(model, language)
    return _transcriber(model, language).proofread(path, heard, known, names)


def _alternatives(model: str | None, language: str, path: Path, prompt: str) -> list[Hypothesis]:
    _load_whisper(model, language)
    return _transcriber(model, language).alternatives(path, prompt)


def _speak(voice: str | None, text: str) -> bytes:
    with _speaking:
        return _speaker(voice).speak(text)
