"""Text to a voice note."""

from bridge.speech.audio import encode_voice_note
from bridge.speech.errors import ModelUnavailable
from bridge.speech.models import voice_files
from bridge.speech.synthesiser import Synthesiser

MOST_CHARACTERS = 1000


class Speaker:
    """For one thread at a time."""

    def __init__(self, voice: str | None) -> None:
        """Slow, and may download the voice."""
        model, settings = voice_files(voice)
        try:
            self._synthesiser = Synthesiser(model, settings)
        except Exception as error:  # onnxruntime's errors share no other class.
            raise ModelUnavailable(f"The voice {model} is damaged. Remove it, then run crewcall models.") from error

    def speak(self, text: str) -> bytes:
        """An OGG/Opus voice note of the first `MOST_CHARACTERS` of `text`."""
        words = text[:MOST_CHARACTERS].encode(errors="ignore").decode()
        return encode_voice_note(self._synthesiser.synthesise(words), self._synthesiser.sample_rate, quickly=True)
