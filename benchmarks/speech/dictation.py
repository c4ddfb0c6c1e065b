"""A two-minute note with a short one beside it, and the memory that they leave. Run in a process of its own."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from rapidfuzz.distance import Levenshtein

from bridge.cli.parse import load_world
from bridge.speech.audio import SAMPLE_RATE, decode
from bridge.speech.hallucinations import plain_words
from bridge.speech.speaker import Speaker
from bridge.speech.transcriber import Transcriber
from bridge.speech.understanding import command_prompt, understand_audio
from tests.rig.recordings import SAMPLES

SCRIPT = Path(__file__).with_name("dictation.txt")


def main(long_note: Path) -> None:
    readings: list[int] = []
    threading.Thread(target=_watch_memory, args=(readings,), daemon=True).start()
    transcriber, voice, world = Transcriber(None, "en"), Speaker(None), load_world(SAMPLES / "world.json")

    def short_note() -> object:
        return understand_audio(transcriber, SAMPLES / "create-billing-api.ogg", world)

    loaded = _megabytes()
    short_note()
    alone = _timed(short_note)
    with ThreadPoolExecutor() as pool:
        started = time.perf_counter()
        dictation = pool.submit(understand_audio, transcriber, long_note, world)
        time.sleep(1)
        beside = _timed(short_note)
        text, _ = dictation.result()
        took = time.perf_counter() - started
    transcriber.alternatives(SAMPLES / "tell-alex.ogg", command_prompt(world))
    speaking = _timed(lambda: voice.speak("Alex has used 45 percent, 220 thousand tokens left."))
    after, peak = _megabytes(), max(readings)
    said = plain_words(SCRIPT.read_text("utf-8"))
    errors = Levenshtein.distance(said, plain_words(text)) / len(said)
    print(
        f"\nA dictation of {len(decode(long_note)) / SAMPLE_RATE:.0f} s took {took:.1f} s, at {errors:.1%} word error."
        f"\nA short note took {alone:.2f} s alone and {beside:.2f} s beside it. A spoken reply took {speaking:.2f} s."
        f"\nMemory of the process with Whisper and the voice: {loaded} MB loaded, {after} MB after all that, "
        f"{peak} MB at the peak."
    )


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def _watch_memory(readings: list[int]) -> None:
    """getrusage would report the parent's peak, which a child inherits."""
    while True:
        readings.append(_megabytes())
        time.sleep(0.02)


def _megabytes() -> int:
    return psutil.Process().memory_info().rss >> 20


if __name__ == "__main__":
    main(Path(sys.argv[1]))
