"""Synthetic voice notes, spoken by crewcall's own synthesiser in three Piper voices."""

import math
from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np

from bridge.speech.audio import SAMPLE_RATE, Samples, encode_voice_note
from bridge.speech.models import voice_files
from bridge.speech.synthesiser import Synthesiser

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
NOISE_DECIBELS_BELOW_SPEECH = (12, 18)
PACES = (0.9, 1.1)


class Studio:
    """Takes the voices in turn, and adds noise to a third of each voice's clips."""

    def __init__(self, noise: Samples, voices: Sequence[str] = VOICES) -> None:
        self._noise = noise
        self._voices = [(name, Synthesiser(*voice_files(name))) for name in voices]

    def record(self, number: int, said: str, path: Path) -> dict[str, str | bool]:
        chance = np.random.default_rng(number)
        turn, place = divmod(number, len(self._voices))
        name, voice = self._voices[place]
        speech = _resampled(voice.synthesise(said, chance.uniform(*PACES)), voice.sample_rate)
        samples = np.pad(speech * 0.6, SAMPLE_RATE // 5)
        noisy = (turn + place) % 3 == 2
        if noisy:
            noise = np.resize(np.roll(self._noise, chance.integers(len(self._noise))), len(samples))
            ratio = 10 ** (chance.uniform(*NOISE_DECIBELS_BELOW_SPEECH) / 20)
            samples += noise * (_loudness(speech * 0.6) / _loudness(noise) / ratio)
        path.write_bytes(encode_voice_note(samples, SAMPLE_RATE))
        return {"voice": name, "noisy": noisy}


def _loudness(samples: Samples) -> float:
    return math.sqrt(float(np.square(samples).mean()))


def _resampled(samples: Samples, rate: int) -> Samples:
    frame = av.AudioFrame.from_ndarray(samples[np.newaxis], format="flt", layout="mono")
    frame.sample_rate = rate
    resampler = av.AudioResampler(format="flt", layout="mono", rate=SAMPLE_RATE)
    frames = [*resampler.resample(frame), *resampler.resample(None)]
    return np.concatenate([piece.to_ndarray()[0] for piece in frames], dtype=np.float32)
