import wave

import av
import numpy as np
import pytest

from bridge.speech import audio
from bridge.speech.audio import SAMPLE_RATE, decode, has_gaps
from bridge.speech.errors import MAX_SECONDS, AudioTooLong, DamagedAudio
from tests.rig.recordings import SAMPLES


def transcode(samples, path, codec, *, video=False):
    with av.open(path, "w") as container:
        picture = container.add_stream("mpeg4", rate=1, width=32, height=32) if video else None
        if codec:
            sound = container.add_stream(codec, rate=44_100, layout="stereo")
            frame = av.AudioFrame.from_ndarray(samples[np.newaxis], format="flt", layout="mono")
            frame.sample_rate = SAMPLE_RATE
            container.mux([*sound.encode(frame), *sound.encode(None)])
        if picture:
            container.mux([*picture.encode(av.VideoFrame(32, 32, "yuv420p")), *picture.encode(None)])
    return path


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp3", "mp3"), ("a.m4a", "aac"), ("round.mp4", "aac"), ("a.flac", "flac")]
)
def test_other_formats_give_the_same_sound_whatever_their_name(tmp_path, name, codec):
    original = decode(SAMPLES / "updates.ogg")
    path = transcode(original, tmp_path / name, codec, video=name == "round.mp4")
    again = decode(path.rename(tmp_path / "download"))
    assert len(again) == pytest.approx(len(original), abs=SAMPLE_RATE / 10)
    at_each_delay = np.fft.irfft(np.fft.rfft(again, 2**17) * np.fft.rfft(original, 2**17).conj())
    assert at_each_delay.max() > 0.95 * np.linalg.norm(again) * np.linalg.norm(original)


@pytest.mark.parametrize("content", [b"", b"not audio" * 50, b"OggS" + bytes(200)], ids=["empty", "text", "header"])
def test_a_damaged_file_is_named_as_such(tmp_path, content):
    (tmp_path / "note.ogg").write_bytes(content)
    with pytest.raises(DamagedAudio, match="Record it again"):
        decode(tmp_path / "note.ogg")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DamagedAudio, match=r"gone\.ogg"):
        decode(tmp_path / "gone.ogg")


def test_a_video_without_sound_is_refused(tmp_path):
    with pytest.raises(DamagedAudio, match="no sound"):
        decode(transcode(None, tmp_path / "mute.mp4", None, video=True))


def test_a_playlist_is_not_followed(tmp_path):
    (tmp_path / "other.ogg").write_bytes((SAMPLES / "status.ogg").read_bytes())
    (tmp_path / "list").write_text("ffconcat version 1.0\nfile other.ogg\n")
    with pytest.raises(DamagedAudio):
        decode(tmp_path / "list")


def test_an_over_long_file_is_refused_from_its_header(tmp_path, monkeypatch):
    with wave.open(str(tmp_path / "long.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000 * (MAX_SECONDS + 5)))
    monkeypatch.delattr(audio, "_resampled")
    with pytest.raises(AudioTooLong, match="10 minutes"):
        decode(tmp_path / "long.wav")


def without_a_page(note):
    pages = note.split(b"OggS")
    return b"OggS".join([*pages[:3], *pages[4:]])


def test_whole_notes_and_other_formats_have_no_gaps():
    assert not [path.name for path in SAMPLES.glob("*.*") if has_gaps(path)]


@pytest.mark.parametrize(
    "damage",
    [
        lambda note: note[:-1],
        lambda note: note[: note.rindex(b"OggS") + 9],
        lambda note: note[:3000] + bytes(20) + note[3020:],
        without_a_page,
    ],
    ids=["cut", "cut in a header", "overwritten", "page lost"],
)
def test_damage_is_noticed(tmp_path, damage):
    (tmp_path / "note.ogg").write_bytes(damage((SAMPLES / "create-with-prompt.ogg").read_bytes()))
    assert has_gaps(tmp_path / "note.ogg")
