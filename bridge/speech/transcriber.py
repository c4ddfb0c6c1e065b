"""An audio file to text. One `Transcriber` serves every thread."""

import ctypes
import math
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps
from rapidfuzz.distance import Indel

from bridge.speech.audio import SAMPLE_RATE, Samples, decode, has_gaps
from bridge.speech.errors import ModelUnavailable, NothingHeard, SpeechError
from bridge.speech.hallucinations import has_loop, is_hallucination
from bridge.speech.misheard_names import letters, misheard_names, with_file_names
from bridge.speech.models import whisper_folder
from bridge.speech.transcript import Hypothesis, Transcript
from bridge.speech.whisper import Encoded, Whisper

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
_PROOFREADING_BEAM = 3
_ENCODINGS_KEPT = 6
_SHAKY_PIECE, _SHAKY_TOKEN, _FEWEST_TOKENS = -3.5, -0.18, 10
_LEAST_LIKENESS = 0.8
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
        self._encodings: deque[tuple[tuple[Path, int], Encoded]] = deque(maxlen=_ENCODINGS_KEPT)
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
        spoken = {}
        for place, speech in enumerate(pieces):
            encoded, best = self._first_pass(speech, prompt)
            self._encodings.append(((path, place), encoded))
            if _is_speech(best, prompt):
                spoken[place] = best
        if len(samples) > _LONGEST_COMMAND:
            _release_freed_memory()
        if not spoken:
            raise NothingHeard
        is_english = all(best.language == "en" for best in spoken.values())
        return Transcript(spoken, is_english and sum(map(len, pieces)) <= _LONGEST_COMMAND, has_gaps(path))

    def proofread(self, path: Path, heard: Transcript, known: Sequence[str], names: tuple[str, ...]) -> Transcript:
        """Decodes again the pieces that are shaky, or may have one of `names` wrong. `known` are other names."""
        pieces, kept = dict(heard.pieces), dict(self._encodings.copy())
        segments: list[Samples] = []
        for place, first in heard.pieces.items():
            wanted = misheard_names(first.text, names, self.whisper.is_common)
            if first.language != "en" or not (wanted or _is_shaky(first)):
                continue
            if not (encoded := kept.get((path, place))):
                segments = segments or list(_segments(decode(path)))
                encoded = self.whisper.encode(segments[place], _window(segments[place]))
            best = self._decoded_again(encoded, first, wanted, [*known, *names])
            pieces[place] = replace(best, text=with_file_names(best.text, wanted))
        return replace(heard, pieces=pieces)

    def alternatives(self, path: Path, prompt: str) -> list[Hypothesis]:
        """The slower second pass: the likeliest texts from a beam search over a wider window, best first."""
        speech = np.concatenate(list(_segments(decode(path))))
        found = self.whisper.hypotheses(self.whisper.encode(speech, _BEAM_WINDOW), prompt, _BEAM)
        _release_freed_memory()
        return found

    def _decoded_again(self, encoded: Encoded, first: Hypothesis, wanted: list[str], known: list[str]) -> Hypothesis:
        """The prompt has only the names in question and those already heard: any other would draw words to itself."""
        right = [name for name in _found_in(first.text, known) if not self.whisper.is_common(name.lower())]
        words = ", ".join([*right, *reversed(wanted)])
        prompt = f"Names and words: {words}. Here is what the user said next." if words else ""
        again = self.whisper.hypotheses(encoded, prompt, _PROOFREADING_BEAM)[0]
        new, old = letters(again.text), letters(first.text)
        # A beam favours short texts, and can drop a stretch.
        is_whole = (
            not (again.cut_short or has_loop(again.text)) and Indel.normalized_similarity(new, old) >= _LEAST_LIKENESS
        )
        has_a_name = any(letters(name) in new for name in wanted)
        is_likelier = _is_shaky(first) and again.log_probability > first.log_probability
        keeps_names = all(letters(name) in new for name in right)
        return again if is_whole and keeps_names and (has_a_name or is_likelier) else first

    def _first_pass(self, speech: Samples, prompt: str) -> tuple[Encoded, Hypothesis]:
        encoded = self.whisper.encode(speech, _window(speech))
        (best,) = self.whisper.hypotheses(encoded, prompt)
        runs_on = best.cut_short or has_loop(best.text)
        if runs_on or best.no_speech >= _DOUBTFUL_SPEECH or is_hallucination(best.text, prompt):
            # A short window and a prompt each make these faults likelier, so Whisper gets the input it was trained on.
            encoded = self.whisper.encode(speech, _FULL_WINDOW)
            (best,) = self.whisper.hypotheses(encoded, prompt="")
            _release_freed_memory()
        return encoded, best


def _window(speech: Samples) -> int:
    return max(_SHORT_WINDOW, math.ceil(len(speech) / SAMPLE_RATE) + _TRAILING_SILENCE)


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


def _is_shaky(piece: Hypothesis) -> bool:
    return piece.tokens >= _FEWEST_TOKENS and piece.log_probability < min(_SHAKY_PIECE, _SHAKY_TOKEN * piece.tokens)


def _found_in(text: str, names: Sequence[str]) -> list[str]:
    """One spelling of each, the first."""
    lower = text.lower()
    found = {name.lower(): name for name in reversed(names) if name.lower() in lower}
    return [name for plain, name in found.items() if re.search(rf"\b{re.escape(plain)}\b", lower)]


def _release_freed_memory() -> None:
    """glibc would keep most of the model's peak."""
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
