"""Runs Whisper on one window of sound. faster-whisper's `transcribe` always encodes 30 seconds; this need not."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
import tokenizers
from faster_whisper.feature_extractor import FeatureExtractor
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from numpy.lib.stride_tricks import sliding_window_view

from bridge.speech.audio import SAMPLE_RATE, Samples
from bridge.speech.cores import usable_threads
from bridge.speech.errors import ModelUnavailable
from bridge.speech.transcript import Hypothesis

log = logging.getLogger(__name__)

# The workers share the weights. With two, a short note runs beside a long dictation.
_WORKERS = 2
_TIMESTAMPS_FROM_SECONDS = 8
_MOST_TOKENS = 448
_MOST_PROMPT_TOKENS = 200
_SPACE = "Ġ"  # As a token spells it.
_FRAME = 400
_HOP = 160
_TAPER = np.hanning(_FRAME + 1)[:-1].astype(np.float32)
_DYNAMIC_RANGE = 8.0


@dataclass(frozen=True)
class Encoded:
    """Sound after the encoder, which is most of the work. It can be decoded any number of times."""

    states: Any
    language: str
    seconds: float


class Whisper:
    def __init__(self, folder: Path, language: str) -> None:
        self._model = _load_on_best_device(folder)
        self.device: str = self._model.device
        self._vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._mel_filters = FeatureExtractor(feature_size=self._model.n_mels).mel_filters
        self._language = self._checked(language.strip().lower())
        self._suppressed = list(get_suppressed_tokens(self._tokenizer("en"), [-1]))

    def encode(self, speech: Samples, window_seconds: int) -> Encoded:
        features = self._log_mel(speech, window_seconds)[np.newaxis]
        states = self._model.encode(ctranslate2.StorageView.from_array(features))
        language = self._language or self._model.detect_language(states)[0][0][0].strip("<|>")
        return Encoded(states, language, len(speech) / SAMPLE_RATE)

    def hypotheses(self, encoded: Encoded, prompt: str, beam: int = 1) -> list[Hypothesis]:
        """The `beam` likeliest texts, best first. Whisper takes `prompt` to have been said just before."""
        language, seconds = encoded.language, encoded.seconds
        tokenizer = self._tokenizer(language)
        start = list(tokenizer.sot_sequence)
        # English text before a note in another language draws Whisper into translating it.
        if prompt and language == "en":
            start = [tokenizer.sot_prev, *tokenizer.encode(f" {prompt}")[:_MOST_PROMPT_TOKENS], *start]
        # Timestamps cost tokens, but without them Whisper now and then skips whole sentences.
        if seconds < _TIMESTAMPS_FROM_SECONDS:
            start.append(tokenizer.no_timestamps)
        # Nobody speaks faster than this, so the limit only ends a loop early.
        tokens_a_second = 8 if language == "en" else 20
        allowed = min(12 + int(tokens_a_second * seconds), _MOST_TOKENS // 2)
        (result,) = self._model.generate(
            encoded.states,
            [start],
            beam_size=beam,
            num_hypotheses=beam,
            length_penalty=0,
            max_length=max(2 * allowed, len(start) + allowed),
            suppress_tokens=self._suppressed,
            return_scores=True,
            return_no_speech_prob=True,
        )
        return [
            Hypothesis(
                text=tokenizer.decode(ids).strip(),
                language=language,
                log_probability=score,
                tokens=len(ids),
                no_speech=result.no_speech_prob,
                cut_short=len(ids) >= allowed,
            )
            for ids, score in zip(result.sequences_ids, result.scores, strict=True)
        ]

    def is_common(self, word: str) -> bool:
        """Whether Whisper has one token for it."""
        return self._vocabulary.token_to_id(f"{_SPACE}{word}") is not None

    def _log_mel(self, samples: Samples, window_seconds: int) -> Samples:
        """faster-whisper's extractor transforms the padding too, and wakes BLAS threads that then spin on our cores."""
        length = window_seconds * SAMPLE_RATE // _HOP
        frames = sliding_window_view(np.pad(samples, (_FRAME // 2, _FRAME)), _FRAME)[::_HOP][:length]
        power = np.square(np.abs(np.fft.rfft(frames * _TAPER)), dtype=np.float32)
        mel = np.full((len(self._mel_filters), length), -10, np.float32)
        mel[:, : len(frames)] = np.log10(np.maximum(np.einsum("bf,tf->bt", self._mel_filters, power), 1e-10))
        scaled: Samples = (np.maximum(mel, mel.max() - _DYNAMIC_RANGE) + 4) / 4
        return scaled

    def _tokenizer(self, language: str) -> Any:
        return Tokenizer(self._vocabulary, self._model.is_multilingual, task="transcribe", language=language)

    def _checked(self, language: str) -> str | None:
        """None if it is to be detected."""
        if language == "auto":
            return None if self._model.is_multilingual else "en"
        if language != "en" and not self._model.is_multilingual:
            raise ModelUnavailable(
                "That Whisper model knows only English. Set CREWCALL_WHISPER_MODEL to one without .en."
            )
        try:
            self._tokenizer(language)
        except ValueError as error:
            raise ModelUnavailable(
                f"Whisper has no language called {language}. Set CREWCALL_LANGUAGE to a code such as de, or to auto."
            ) from error
        return language


def _load_on_best_device(folder: Path) -> Any:
    try:
        if ctranslate2.get_cuda_device_count():
            return _load(folder, device="cuda", compute_type="auto")
    except (RuntimeError, OSError, ValueError) as error:
        log.warning("Whisper runs on the CPU, because the GPU failed: %s", error)
    return _load(folder, device="cpu", compute_type="int8", intra_threads=usable_threads())


def _load(folder: Path, **options: str | int) -> Any:
    model = ctranslate2.models.Whisper(str(folder), inter_threads=_WORKERS, **options)
    # CUDA's libraries are opened on first use, so only running the model shows that one is missing.
    model.encode(ctranslate2.StorageView.from_array(np.zeros((1, model.n_mels, 100), np.float32)))
    return model
