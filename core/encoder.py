"""The sentence encoder: texts in, and out come vectors that lie close when the texts mean the same."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from core import hub
from core.errors import CrewError
from core.model_worker.worker import ModelWorker, WorkerLost

# The libraries are imported on use, since they would slow every start.
if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

log = logging.getLogger(__name__)

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
MOST_TOKENS = 256

_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_CALL_SECONDS = 1800
_WITHOUT_IT = "%s Until then, messages and memories are read by their words alone."

T = TypeVar("T")
Encode = Callable[[Sequence[str]], "NDArray[float32] | None"]


class EncoderUnavailable(CrewError):
    pass


class Encoder:
    """In this process. It costs nothing until it is called, and downloads nothing. Any number of threads may call."""

    def __init__(self) -> None:
        self._model: tuple[Any, Any] | None = None
        self._has_warned = False
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> NDArray[float32] | None:
        """A unit vector for each text, or None while the model is missing or damaged."""
        if not (model := self._loaded()):
            return None
        import numpy as np

        tokenizer, session = model
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        # One at a time: the model is quantised over its whole input, so a batch's texts would shift each other.
        for vector, text in zip(vectors, texts, strict=True):
            ids = np.array([tokenizer.encode(text.encode(errors="replace").decode()).ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            mean = session.run(["last_hidden_state"], inputs)[0][0].mean(axis=0)
            vector[:] = mean / np.linalg.norm(mean)
        return vectors

    def lend(self, work: Callable[[Encode], T]) -> T:
        return work(self)

    def _loaded(self) -> tuple[Any, Any] | None:
        with self._lock:
            try:
                self._model = self._model or _load()
            except EncoderUnavailable as error:
                if not self._has_warned:
                    self._has_warned = True
                    log.warning(_WITHOUT_IT, error)
            return self._model


class EncoderWorker:
    """The encoder in a child process, so that the service never loads NumPy or onnxruntime.

    Calls block, so make them off the event loop. One that finds no model starts to fetch it in the background.
    """

    def __init__(self, idle_seconds: float) -> None:
        self._worker = ModelWorker("sentence encoder", idle_seconds)
        self._downloading = threading.Lock()
        self._has_warned = False

    def __call__(self, texts: Sequence[str]) -> list[list[float]] | None:
        """A unit vector for each text, or None while the model is missing or fails. Never waits for the network."""
        try:
            return self.lend(partial(_as_lists, texts))
        except WorkerLost:
            return None

    def lend(self, work: Callable[[Encode], T]) -> T:
        """Runs `work` in the worker, where it may use NumPy. What it returns must hold no array."""
        result, is_downloaded = self._worker.call(partial(_lend_in_worker, work), _CALL_SECONDS)
        if not is_downloaded and self._downloading.acquire(blocking=False):
            threading.Thread(target=self._download, daemon=True).start()
        return result

    def close(self) -> None:
        self._worker.close()

    def _download(self) -> None:
        try:
            self._worker.call(_fetch, _CALL_SECONDS, stall_seconds=_CALL_SECONDS)
        except CrewError as error:
            if not self._has_warned:
                self._has_warned = True
                log.warning(_WITHOUT_IT, error)
        finally:
            self._downloading.release()


_workers_encoder = cache(Encoder)


def _lend_in_worker(work: Callable[[Encode], T]) -> tuple[T, bool]:
    is_downloaded = all(hub.cached(MODEL, name) for name in _FILES)
    return work(_workers_encoder() if is_downloaded else lambda texts: None), is_downloaded


def _as_lists(texts: Sequence[str], encode: Encode) -> list[list[float]] | None:
    return None if (vectors := encode(texts)) is None else [vector.tolist() for vector in vectors]


def download_encoder() -> None:
    """Waits for the download, and checks that it loads."""
    _fetch()
    _load()


def _fetch() -> None:
    try:
        for name in _FILES:
            hub.fetch(MODEL, name)
    except Exception as error:
        raise EncoderUnavailable(
            f"I could not download the sentence encoder {MODEL}.",
            "Check the network and disk space, then run crewcall models.",
        ) from error


def _load() -> tuple[Any, Any]:
    """The tokenizer and the session."""
    tokenizer_file, weights = (hub.cached(MODEL, name) for name in _FILES)
    if not (tokenizer_file and weights):
        raise EncoderUnavailable("The sentence encoder is not downloaded.", "Run crewcall models.")
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More would spin on cores that the agents need.
    options.enable_cpu_mem_arena = False
    try:
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # Neither library has a class of its own for this.
        raise EncoderUnavailable(
            f"The sentence encoder in {tokenizer_file.parents[2]} is damaged.",
            "Remove that folder, then run crewcall models.",
        ) from error
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    return tokenizer, session
