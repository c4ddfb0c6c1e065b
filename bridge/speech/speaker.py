"""Text to a voice note."""

import subprocess
import sys
import threading

from bridge.speech.errors import NothingToSay, SpeechError
from bridge.speech.models import voice_files

MOST_CHARACTERS = 1000
_TIMEOUT_SECONDS = 120


class Speaker:
    """Each note is made by a child process, so the model costs no memory between replies and cannot crash us."""

    def __init__(self, voice: str | None) -> None:
        """May download the voice."""
        self._model, settings = voice_files(voice)
        self._command = [sys.executable, "-P", "-m", "bridge.speech.synthesiser", str(self._model), str(settings)]
        self._one_at_a_time = threading.Lock()

    def speak(self, text: str) -> bytes:
        """An OGG/Opus voice note of the first `MOST_CHARACTERS` of `text`."""
        words = text[:MOST_CHARACTERS].encode(errors="ignore")
        try:
            with self._one_at_a_time:
                note = subprocess.run(
                    self._command, input=words, capture_output=True, check=True, timeout=_TIMEOUT_SECONDS
                ).stdout
        except (OSError, subprocess.SubprocessError) as error:
            raise SpeechError(
                f"The voice {self._model} made no sound, and may be damaged. Remove it, then run crewcall models."
            ) from error
        if not note:
            raise NothingToSay
        return note
