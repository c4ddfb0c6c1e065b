"""What comes of listening to a recording. Nothing here needs the speech libraries, which the service never loads."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol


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
    text: str
    log_probability: float
    is_short: bool
    """It is English, and short enough for a second pass."""
    has_gaps: bool
    """A piece of the file is missing."""


class Listener(Protocol):
    """Whisper, in this process or in the worker."""

    def transcribe(self, path: Path, prompt: str) -> Transcript: ...

    def alternatives(self, path: Path, prompt: str) -> list[Hypothesis]: ...
