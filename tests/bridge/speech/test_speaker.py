import av
import pytest

from bridge.speech.errors import SpeechError
from bridge.speech.speaker import Speaker


def test_a_reply_is_a_mono_opus_note_of_its_words(transcriber, tmp_path):
    (note := tmp_path / "reply.ogg").write_bytes(Speaker(None).speak("Alex’s tests are ready."))
    with av.open(note) as container:
        (stream,) = container.streams
        assert (container.format.name, stream.codec_context.name, stream.layout.name) == ("ogg", "opus", "mono")
    assert "ready" in transcriber.transcribe(note).text.lower()


def test_nothing_to_say_is_an_error():
    with pytest.raises(SpeechError, match="nothing in that"):
        Speaker(None).speak("*** 🎉 你好\n```\ncode\n```")


def test_a_damaged_voice_is_named(tmp_path):
    for name in ("voice.onnx", "voice.onnx.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(SpeechError, match="damaged"):
        Speaker(str(tmp_path / "voice.onnx")).speak("Done.")
