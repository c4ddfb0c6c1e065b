"""What comes of listening to a recording. Nothing here needs the speech libraries, which the service never loads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from bridge.speech.hallucinations import without_loops


@dataclass(frozen=True)
class Hypothesis:
    text: str
    language: str
    log_probability: float
    """Of the whole text, not per token."""
    tokens: int
    no_speech: float
    cut_short: bool


@dataclass(frozen=True)
class Transcript:
    pieces: Mapping[int, Hypothesis]
    """By their place in the recording. Those with no speech are left out."""
    is_short: bool
    """It is English, and short enough for a second pass."""
    has_gaps: bool
    """A piece of the file is missing."""

    @property
    def text(self) -> str:
        return " ".join(without_loops(piece.text) for piece in self.pieces.values())

    @property
    def log_probability(self) -> float:
        return sum(piece.log_probability for piece in self.pieces.values())


class Listener(Protocol):
    """Whisper, in this process or in the worker."""

    def transcribe(self, path: Path, prompt: str) -> Transcript: ...

    def proofread(self, path: Path, heard: Transcript, known: Sequence[str], names: tuple[str, ...]) -> Transcript: ...

    def alternatives(self, path: Path, prompt: str) -> list[Hypothesis]: ...
