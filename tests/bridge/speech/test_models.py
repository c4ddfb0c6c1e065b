import subprocess

import pytest

from bridge.speech.errors import ModelUnavailable
from bridge.speech.models import DEFAULT_WHISPER, voice_files, voice_is_cached, whisper_folder, whisper_is_cached
from bridge.speech.transcriber import Transcriber
from core import hub
from tests.rig.recordings import SAMPLES


def test_whether_a_model_is_cached_is_told_without_fetching_it(monkeypatch, tmp_path):
    whisper_folder(None), voice_files(None)
    monkeypatch.delattr(hub, "fetch")
    assert whisper_is_cached(None) and voice_is_cached(None)
    assert not whisper_is_cached("some/model") and not voice_is_cached("en_US-nobody-low")
    with pytest.raises(ModelUnavailable, match="CREWCALL_WHISPER_MODEL"):
        whisper_is_cached(str(tmp_path))
    with pytest.raises(ModelUnavailable, match="CREWCALL_VOICE"):
        voice_is_cached(str(tmp_path / "gone.onnx"))


def test_a_safetensors_folder_is_converted_once(tmp_path, monkeypatch):
    source = str(hub.fetch(DEFAULT_WHISPER, "model.safetensors").parent)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    transcriber = Transcriber(source, "auto")
    assert "check for updates" in transcriber.transcribe(SAMPLES / "updates.ogg").text.lower()
    monkeypatch.delattr(subprocess, "run")
    assert (whisper_folder(source) / "model.bin").is_file()


def test_a_ctranslate2_folder_is_used_as_it_is():
    assert whisper_folder(str(whisper_folder(None))) == whisper_folder(None).resolve()


def test_a_folder_without_a_model_names_the_setting(tmp_path):
    with pytest.raises(ModelUnavailable, match="CREWCALL_WHISPER_MODEL"):
        whisper_folder(str(tmp_path))


@pytest.mark.parametrize("name", ["robot", "de_DE-thorsten-medium", "/nowhere/voice.onnx"])
def test_a_wrong_voice_names_the_setting(name):
    with pytest.raises(ModelUnavailable, match="CREWCALL_VOICE"):
        voice_files(name)
