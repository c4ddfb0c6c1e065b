"""Real people's speech that is no command: the time that it takes, and the words that are lost."""

import json
import re
import time
from collections import defaultdict
from dataclasses import replace
from statistics import median

from num2words import num2words
from rapidfuzz.distance import Levenshtein

from benchmarks.speech.cases import Case
from benchmarks.speech.public import people_talking, public_folder
from benchmarks.speech.speed import Listener, peer
from bridge.speech.hallucinations import plain_words
from bridge.speech.transcriber import Transcriber
from bridge.speech.understanding import understand_audio
from intents import World

_STOCK = "faster-whisper, stock"
_ABBREVIATED = {"mr": "mister", "oz": "ounce"}


def report_people(transcriber: Transcriber, world: World, names: tuple[str, ...], show: bool) -> None:
    if not (clips := people_talking()):
        return print("\nReal people's speech is skipped: set PUBLIC_SPEECH to a folder of FLAC recordings.")
    labels = {case["audio"]: case for case in map(json.loads, (public_folder() / "labels.jsonl").open())}
    listeners: dict[str, Listener] = {
        "crewcall": lambda clip, world: understand_audio(transcriber, clip, world),
        "crewcall, as a primed follow-up": lambda clip, world: understand_audio(
            transcriber, clip, replace(world, speaker=world.agents[0].name), lambda _: names
        ),
        _STOCK: peer("float32"),
    }
    wall, processor, lost = (
        defaultdict[str, list[float]](list),
        defaultdict[str, list[float]](list),
        defaultdict[str, int](int),
    )
    for listen in listeners.values():
        listen(clips[0], world)
    for clip in clips:
        for name, listen in listeners.items():
            began, used = time.perf_counter(), time.process_time()
            text, reading = listen(clip, world)
            wall[name].append(time.perf_counter() - began)
            processor[name].append(time.process_time() - used)
            lost[name] += (missing := _words_lost(labels[clip.name], text))
            if show and missing:
                print(f"{name} lost {missing} in {text!r}, {reading.outcome}")
    print(f"\n| {len(clips)} clips | times as fast: median | in all | in CPU time | words lost |\n{'|---' * 5}|")
    for name in listeners:
        by_median, in_all = median(wall[_STOCK]) / median(wall[name]), sum(wall[_STOCK]) / sum(wall[name])
        in_cpu = sum(processor[_STOCK]) / sum(processor[name])
        print(f"| {name} | {by_median:.1f} | {in_all:.1f} | {in_cpu:.1f} | {lost[name]} |")
    return None


def word_errors(said: str, text: str) -> int:
    return Levenshtein.distance(_words(said), _words(text))


def _words_lost(label: Case, text: str) -> int:
    """A label has the whole transcript, or some phrases of it."""
    if "said" in label:
        return word_errors(label["said"], text)
    return sum(word not in _words(text) for word in _words(" ".join(label["mentions"])))


def _words(text: str) -> list[str]:
    spelt = re.sub(r"\d+", lambda number: f" {num2words(number[0])} ", text)
    return [_ABBREVIATED.get(word, word) for word in plain_words(spelt)]
