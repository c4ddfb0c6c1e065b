"""The sentence encoder: texts in, and out come vectors that lie close when the texts mean the same."""

from __future__ import annotations

import logging
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from core.errors import CrewError

# The libraries are imported on use, since they would slow every start.
if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

log = logging.getLogger(__name__)

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
MOST_TOKENS = 256

_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")


class EncoderUnavailable(CrewError):
    pass


class Encoder:
    """Costs nothing until it is called. Calls block, so make them off the event loop; any number of threads may."""

    def __init__(self, *, downloads: bool = True) -> None:
        """With `downloads`, a call that finds no model starts to fetch it in the background."""
        self._downloads = downloads
        self._download: threading.Thread | None = None
        self._model: tuple[Any, Any] | None = None
        self._has_warned = False
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str]) -> NDArray[float32] | None:
        """A unit vector for each text, or None while the model is missing or damaged. Never waits for the network."""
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

    def _loaded(self) -> tuple[Any, Any] | None:
        with self._lock:
            try:
                self._model = self._model or _load()
            except EncoderUnavailable as error:
                self._warn_once(error)
                return None
            if not self._model and not self._downloads:
                self._warn_once(EncoderUnavailable("The sentence encoder is not downloaded.", "Run crewcall models."))
            elif not self._model and not (self._download and self._download.is_alive()):
                # A daemon, so that a stalled download cannot hold up the service's exit.
                self._download = threading.Thread(target=self._download_or_warn, daemon=True)
                self._download.start()
            return self._model

    def _download_or_warn(self) -> None:
        try:
            _fetch()
        except EncoderUnavailable as error:
            self._warn_once(error)

    def _warn_once(self, error: EncoderUnavailable) -> None:
        if not self._has_warned:
            self._has_warned = True
            log.warning("%s Until then, memories are found by their words alone.", error)


def download_encoder() -> None:
    """Waits for the download, and checks that it loads."""
    _fetch()
    _load()


def _fetch() -> None:
    from core import hub

    try:
        for name in _FILES:
            hub.fetch(MODEL, name)
    except Exception as error:
        raise EncoderUnavailable(
            f"I could not download the sentence encoder {MODEL}.",
            "Check the network and disk space, then run crewcall models.",
        ) from error


def _load() -> tuple[Any, Any] | None:
    """The tokenizer and the session, or None if they are not downloaded."""
    from core import hub

    tokenizer_file, weights = (hub.cached(MODEL, name) for name in _FILES)
    if not (tokenizer_file and weights):
        return None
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
