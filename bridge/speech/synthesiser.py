"""A Piper voice, run directly by onnxruntime."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np
import onnxruntime

from bridge.speech.audio import Samples
from bridge.speech.cores import usable_threads
from bridge.speech.errors import NothingToSay
from bridge.speech.pronunciation import Pronouncer, british
from bridge.speech.spoken_form import spoken_form

# The model's memory grows with the length of what it says at once.
_LONGEST_PHRASE = 140
_PAUSE_SECONDS = 0.2
_PEAK = 0.8
_PHRASES_KEPT = 64


class Synthesiser:
    def __init__(self, model: Path, settings_file: Path) -> None:
        settings = json.loads(settings_file.read_text("utf-8"))
        self.sample_rate: int = settings["audio"]["sample_rate"]
        self._ids: dict[str, list[int]] = settings["phoneme_id_map"]
        self._scales = [settings["inference"][name] for name in ("noise_scale", "length_scale", "noise_w")]
        self._speaker = {"sid": np.zeros(1, np.int64)} if settings["num_speakers"] > 1 else {}
        self._is_british = settings["espeak"]["voice"] != "en-us"
        self._pronouncer = Pronouncer()
        options = onnxruntime.SessionOptions()
        options.enable_mem_pattern = False
        options.intra_op_num_threads = usable_threads()
        # A voice note may be being heard on the same cores.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        # Optimising the graph doubles the time to load it, and gains nothing measurable afterwards.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        # The bot says the same sentences again and again.
        self._remembered_sound = lru_cache(_PHRASES_KEPT)(self._sound)

    def synthesise(self, text: str, pace: float = 1.0) -> Samples:
        pause = np.zeros(int(_PAUSE_SECONDS * self.sample_rate), np.float32)
        pieces = [pause]
        for phrase in self._phrases(spoken_form(text)):
            pieces += [self._remembered_sound(phrase, pace), pause]
        if len(pieces) == 1:
            raise NothingToSay
        samples = np.concatenate(pieces)
        samples *= _PEAK / max(float(np.abs(samples).max()), 0.01)
        return samples

    def _phrases(self, words: str) -> Iterator[str]:
        """The phonemes of each sentence, or of each part of a long one."""
        phrase = ""
        for word, mark in re.findall(r"([\w']+)([.,!?;:]?)", words):
            if sounds := self._pronouncer.pronounce(word):
                phrase += f"{british(word, sounds) if self._is_british else sounds}{mark} "
            at_comma = bool(mark) and len(phrase) > _LONGEST_PHRASE / 2
            if phrase and (mark in (".", "!", "?") or at_comma or len(phrase) > _LONGEST_PHRASE):
                yield phrase.rstrip()
                phrase = ""
        if phrase:
            yield phrase.rstrip()

    def _sound(self, phonemes: str, pace: float) -> Samples:
        padded = "".join(f"{symbol}_" for symbol in f"^{phonemes}" if symbol in self._ids) + "$"
        ids = [number for symbol in padded for number in self._ids[symbol]]
        inputs = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array(np.multiply(self._scales, (1, 1 / pace, 1)), np.float32),
        }
        samples: Samples = self._session.run(None, inputs | self._speaker)[0].reshape(-1)
        return samples
