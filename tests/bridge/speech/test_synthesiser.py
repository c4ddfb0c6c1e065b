import pytest
from rapidfuzz import fuzz

from bridge.speech.audio import encode_voice_note
from bridge.speech.hallucinations import plain_words
from bridge.speech.models import voice_files
from bridge.speech.spoken_form import spoken_form
from bridge.speech.synthesiser import Synthesiser


@pytest.fixture(scope="module")
def synthesiser():
    return Synthesiser(*voice_files(None))


@pytest.mark.parametrize(
    ("written", "heard"),
    [
        ("**Alex** is ready in `billing-api`", "Alex is ready in billing API"),
        ("# Context\nAlex has used 45%", "Context. Alex has used forty five percent"),
        ("Betty was in dotfiles for 2h 15m", "Betty was in dot files for two hours fifteen minutes"),
    ],
)
def test_whisper_hears_what_was_meant(synthesiser, transcriber, tmp_path, written, heard):
    def likeness():
        note = tmp_path / "reply.ogg"
        note.write_bytes(encode_voice_note(synthesiser.synthesise(written), synthesiser.sample_rate))
        # Whisper writes a number now in figures and now in words.
        text = spoken_form(transcriber.transcribe(note).text)
        return fuzz.ratio("".join(plain_words(text)), "".join(plain_words(heard)))

    # The voice says it differently each time.
    assert any(likeness() >= 85 for _ in range(4))
