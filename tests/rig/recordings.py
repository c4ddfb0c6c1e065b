"""Recordings in the forms that Telegram delivers, made from the voice samples."""

import io
import re
from pathlib import Path

import av
import numpy as np

from bridge.speech.audio import SAMPLE_RATE, decode

SAMPLES = Path(__file__).parents[2] / "voice_samples"
# Synthetic: "Tell Alex to ask platform dirs for the cache folder."
DICTATED_NAME = Path(__file__).with_name("dictated-name.ogg")


def recording_of(words):
    """Of a line of `day/lines.txt`."""
    return SAMPLES / "day" / f"{'-'.join(re.findall('[a-z]+', words.lower())[:9])}.ogg"


def as_mp3(sample):
    return _encoded(decode(SAMPLES / sample), "mp3", "libmp3lame")


def as_round_video(sample):
    return _encoded(decode(SAMPLES / sample), "mp4", "aac", with_picture=True)


def silence(seconds, rate=SAMPLE_RATE):
    return _encoded(np.zeros(seconds * rate, np.float32), "flac", "flac", rate=rate)


def _encoded(samples, container_format, codec, rate=SAMPLE_RATE, with_picture=False):
    frame = av.AudioFrame.from_ndarray(samples[np.newaxis], format="flt", layout="mono")
    frame.sample_rate = rate
    file = io.BytesIO()
    with av.open(file, "w", format=container_format) as container:
        picture = container.add_stream("mpeg4", rate=1, width=64, height=64) if with_picture else None
        sound = container.add_stream(codec, rate=rate, layout="mono")
        if picture:
            black = av.VideoFrame.from_ndarray(np.zeros((64, 64, 3), np.uint8), format="rgb24")
            container.mux([*picture.encode(black), *picture.encode(None)])
        container.mux([*sound.encode(frame), *sound.encode(None)])
    return file.getvalue()


def synthetic_traffic(seconds=20):
    """Pink noise that swells and fades like passing cars."""
    count = seconds * SAMPLE_RATE
    spectrum = np.fft.rfft(np.random.default_rng(0).standard_normal(count))
    rumble = np.fft.irfft(spectrum / np.sqrt(np.maximum(np.fft.rfftfreq(count, 1 / SAMPLE_RATE), 40)), count)
    swell = 1 + 0.5 * np.sin(np.arange(count) * 2 * np.pi / (5 * SAMPLE_RATE))
    return (0.1 * rumble * swell / rumble.std()).astype(np.float32)
