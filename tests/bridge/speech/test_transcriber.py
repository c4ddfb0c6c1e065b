import json
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import numpy as np
import pytest

from bridge.speech.audio import SAMPLE_RATE, decode, encode_voice_note
from bridge.speech.errors import ModelUnavailable, NothingHeard
from bridge.speech.hallucinations import plain_words
from bridge.speech.transcriber import Transcriber
from bridge.speech.understanding import vocabulary_prompt
from tests.rig.recordings import DICTATED_NAME, SAMPLES, synthetic_traffic


@pytest.fixture
def words_in(transcriber, world):
    return lambda path: plain_words(transcriber.transcribe(path, vocabulary_prompt(world)).text)


def note(folder, *pieces):
    path = folder / "note.ogg"
    path.write_bytes(encode_voice_note(np.concatenate(pieces), SAMPLE_RATE))
    return path


def silence(seconds):
    return np.zeros(seconds * SAMPLE_RATE, np.float32)


@pytest.mark.parametrize("sound", [silence(3), synthetic_traffic(5), silence(1)[:400]], ids=["quiet", "noise", "tap"])
def test_no_speech_gives_no_text(words_in, tmp_path, sound):
    with pytest.raises(NothingHeard, match="caught nothing"):
        words_in(note(tmp_path, sound))


def test_speech_after_a_long_silence_is_heard(words_in, tmp_path):
    late = note(tmp_path, silence(35), decode(SAMPLES / "context-alex.ogg"))
    assert words_in(late) == ["check", "context", "for", "alex"]


def test_a_long_note_is_transcribed_whole_beside_a_short_one(words_in, tmp_path):
    parts = [json.loads(line) for line in (SAMPLES / "labels.jsonl").read_text().splitlines()[2:24]]
    pieces = [decode(SAMPLES / case["audio"]) for case in parts]
    assert sum(map(len, pieces)) > 45 * SAMPLE_RATE
    with ThreadPoolExecutor() as pool:
        heard, short = pool.map(words_in, [note(tmp_path, *pieces), SAMPLES / "kill-alex.ogg"])
    said = plain_words(" ".join(case["said"] for case in parts))
    assert short == ["kill", "alex"]
    assert (heard[:3], heard[-2:]) == (said[:3], said[-2:])
    assert sum(word in heard for word in said) > 0.9 * len(said)
    assert len(heard) == pytest.approx(len(said), rel=0.1)


def test_the_second_pass_offers_several_texts_best_first(transcriber):
    found = transcriber.alternatives(SAMPLES / "updates.ogg", prompt="")
    assert plain_words(found[0].text) == ["check", "for", "updates"]
    assert len(found) > 1
    assert found == sorted(found, key=lambda each: -each.log_probability)


def test_a_new_worker_can_proofread_what_the_last_one_heard(transcriber, world, tmp_path):
    heard = transcriber.transcribe(DICTATED_NAME, vocabulary_prompt(world))
    unseen = tmp_path / "note.ogg"
    unseen.write_bytes(DICTATED_NAME.read_bytes())
    assert "platformdirs" in transcriber.proofread(unseen, heard, ["Alex"], ("platformdirs",)).text


def test_a_damaged_model_is_named(tmp_path):
    for name in ("model.bin", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(ModelUnavailable, match="damaged"):
        Transcriber(str(tmp_path), "en")


def test_an_unknown_language_names_the_setting():
    with pytest.raises(ModelUnavailable, match="CREWCALL_LANGUAGE"):
        Transcriber(None, "xx")


@pytest.mark.skipif(ctranslate2.get_cuda_device_count() > 0, reason="the GPU here may work")
def test_a_gpu_that_does_not_work_falls_back_to_the_cpu(monkeypatch, caplog):
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    assert Transcriber(None, "en").whisper.device == "cpu"
    assert "GPU failed" in caplog.text
