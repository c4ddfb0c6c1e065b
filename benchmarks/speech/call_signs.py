"""Which names survive transcription: `python -m benchmarks.speech.call_signs NAME...`."""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import intents
from benchmarks.speech.clips import VOICES, Studio
from benchmarks.speech.public import street_noise
from bridge.speech.errors import NothingHeard
from bridge.speech.hallucinations import plain_words
from bridge.speech.transcriber import Transcriber
from bridge.speech.understanding import vocabulary_prompt

_FRAMES = ("Kill {}.", "{}, run the tests.", "Tell {} to push.")
_LIVE_AT_ONCE = 6


def main(names: list[str]) -> None:
    transcriber, studio = Transcriber(None, "en"), Studio(street_noise())
    right, misses = Counter[str](), defaultdict[str, list[str]](list)
    takes = [frame for frame in _FRAMES for _ in VOICES]
    with tempfile.TemporaryDirectory() as folder:
        clip = Path(folder) / "clip.ogg"
        for place, name in enumerate(names):
            live = sorted((names * 2)[place : place + _LIVE_AT_ONCE])
            world = intents.World(("zephyr",), tuple(intents.KnownAgent(other, "zephyr") for other in live))
            for take, frame in enumerate(takes):
                studio.record(place * len(takes) + take, frame.format(name), clip)
                try:
                    text = transcriber.transcribe(clip, vocabulary_prompt(world)).text
                except NothingHeard:
                    text = ""
                if name.lower() in plain_words(text):
                    right[name] += 1
                else:
                    misses[name].append(text)
            print(f"{name:12}{right[name]} of {len(takes)}  {' | '.join(misses[name])}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
