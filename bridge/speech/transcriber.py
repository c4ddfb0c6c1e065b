"""An audio file to text. One `Transcriber` serves every thread."""

import ctypes
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps

from bridge.speech.audio import SAMPLE_RATE, Samples, decode, has_gaps
from bridge.speech.errors import ModelUnavailable, NothingHeard, SpeechError
from bridge.speech.hallucinations import has_loop, is_hallucination, without_loops
from bridge.speech.models import whisper_folder
from bridge.speech.transcript import Hypothesis, Transcript
from bridge.speech.whisper import Whisper

# In seconds.
_SHORT_WINDOW = 10
_BEAM_WINDOW = 16
_FULL_WINDOW = 30
_TRAILING_SILENCE = 3

# In samples.
_LONGEST_COMMAND = 10 * SAMPLE_RATE
_EARLIEST_CUT = 8 * SAMPLE_RATE
_LATEST_CUT = 15 * SAMPLE_RATE
_SHORTEST_TAIL = 2 * SAMPLE_RATE
_STEP = SAMPLE_RATE // 20

_STEPS_IN_A_PAUSE = 6
_BEAM = 8  # Memory grows with the beam times the window.
_DOUBTFUL_SPEECH = 0.3
_NO_SPEECH = 0.6
_FLUENT_LOG_PROBABILITY = -0.5
_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "malloc_trim")
_M_ARENA_MAX = -8


class Transcriber:
    def __init__(self, model: str | None, language: str) -> None:
        """Slow, and may download. `language` is a code or "auto"."""
        if _IS_GLIBC:
            _LIBC.mallopt(_M_ARENA_MAX, 1)  # `malloc_trim` cannot shrink the heaps that worker threads would get.
        folder = whisper_folder(model)
        try:
            self.whisper = Whisper(folder, language)
        except SpeechError:
            raise
        except Exception as error:  # tokenizers raises the bare class.
            raise ModelUnavailable(
                f"The Whisper model in {folder} is damaged. Remove that folder, then run crewcall models."
            ) from error
        finally:
            _release_freed_memory()

    def transcribe(self, path: Path, prompt: str = "") -> Transcript:
        samples = decode(path)
        pieces = list(_segments(samples))
        heard = (self._first_pass(speech, prompt) for speech in pieces)
        spoken = [best for best in heard if _is_speech(best, prompt)]
        if len(samples) > _LONGEST_COMMAND:
            _release_freed_memory()
        if not spoken:
            raise NothingHeard
        return Transcript(
            text=" ".join(without_loops(best.text) for best in spoken),
            log_probability=sum(best.log_probability for best in spoken),
            is_short=sum(map(len, pieces)) <= _LONGEST_COMMAND and spoken[0].language == "en",
            has_gaps=has_gaps(path),
        )

    def alternatives(self, path: Path, prompt: str) -> list[Hypothesis]:
        """The slower second pass: the likeliest texts from a beam search over a wider window, best first."""
        speech = np.concatenate(list(_segments(decode(path))))
        found = self.whisper.hypotheses(speech, _BEAM_WINDOW, prompt, _BEAM)
        _release_freed_memory()
        return found

    def _first_pass(self, speech: Samples, prompt: str) -> Hypothesis:
        window = max(_SHORT_WINDOW, math.ceil(len(speech) / SAMPLE_RATE) + _TRAILING_SILENCE)
        (best,) = self.whisper.hypotheses(speech, window, prompt)
        runs_on = best.cut_short or has_loop(best.text)
        if runs_on or best.no_speech >= _DOUBTFUL_SPEECH or is_hallucination(best.text, prompt):
            # A short window and a prompt each make these faults likelier, so Whisper gets the input it was trained on.
            (best,) = self.whisper.hypotheses(speech, _FULL_WINDOW, prompt="")
            _release_freed_memory()
        return best


def _segments(samples: Samples) -> Iterator[Samples]:
    """Pieces of speech that each fit a window. Long silences and noise are left out: Whisper writes text for them."""
    # Generous padding: a clipped first word can be a "don't".
    options = VadOptions(min_silence_duration_ms=1500, speech_pad_ms=500)
    while len(samples):
        cut = len(samples) if len(samples) <= _LATEST_CUT + _SHORTEST_TAIL else _quietest_moment(samples)
        piece, samples = samples[:cut], samples[cut:]
        if spans := get_speech_timestamps(piece, options):
            yield np.concatenate([piece[span["start"] : span["end"]] for span in spans])


def _quietest_moment(samples: Samples) -> int:
    energy = np.square(samples[_EARLIEST_CUT:_LATEST_CUT]).reshape(-1, _STEP).sum(axis=1)
    pause = int(np.convolve(energy, np.ones(_STEPS_IN_A_PAUSE), mode="valid").argmin())
    return _EARLIEST_CUT + (pause + _STEPS_IN_A_PAUSE // 2) * _STEP


def _is_speech(best: Hypothesis, prompt: str) -> bool:
    fluent = best.log_probability > _FLUENT_LOG_PROBABILITY * (best.tokens + 1)
    return best.no_speech < (_NO_SPEECH if fluent else _DOUBTFUL_SPEECH) and not is_hallucination(best.text, prompt)


def _release_freed_memory() -> None:
    """glibc would keep most of the model's peak."""
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
