"""From file to command, against other settings of the same Whisper model, taking turns on the same cores."""

import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from statistics import mean, median
from typing import Any

from faster_whisper import WhisperModel

from benchmarks.speech.cases import UNDERSTOOD, Case, verdict
from benchmarks.speech.understanding import heard
from bridge.speech.cores import usable_threads
from bridge.speech.hallucinations import plain_words
from bridge.speech.models import whisper_folder
from bridge.speech.transcriber import Transcriber
from intents import KnownAgent, Reading, World, examples, understand

Listener = Callable[[Path, World], tuple[str, Reading]]

_OURS = "crewcall"


def report_speed(transcriber: Transcriber, cases: list[Case], world: World) -> None:
    listeners: dict[str, Listener] = {
        _OURS: partial(heard, transcriber),
        # The stock model is float16, which a CPU runs as float32.
        "faster-whisper, stock": peer("float32"),
        "aipager (int8, greedy)": peer("int8", beam_size=1),
    }
    seconds: dict[str, list[float]] = {name: [] for name in listeners}
    names_right, understood = dict.fromkeys(listeners, 0), dict.fromkeys(listeners, 0)
    for listen in listeners.values():
        listen(cases[0]["clip"], world)
    for case, (name, listen) in product(cases, listeners.items()):
        started = time.perf_counter()
        text, reading = listen(case["clip"], world)
        seconds[name].append(time.perf_counter() - started)
        names_right[name] += len(_names_in(text, world) & _names_in(case["text"], world))
        understood[name] += verdict(case["expect"], reading, world) in UNDERSTOOD
    names_said = sum(len(_names_in(case["text"], world)) for case in cases)
    print(f"\n| {len(cases)} notes | median s | mean s | times ours, median | mean | names right | understood |")
    print(f"{'|---' * 7}|")
    for name, times in seconds.items():
        print(
            f"| {name} | {median(times):.2f} | {mean(times):.2f} | {median(times) / median(seconds[_OURS]):.1f} "
            f"| {mean(times) / mean(seconds[_OURS]):.1f} | {names_right[name]} of {names_said} | {understood[name]} |"
        )


def report_parsing() -> None:
    stems = ("billing", "zephyr", "search", "mobile", "infra", "docs", "auth", "shop", "maps", "chat")
    kinds = ("api", "web", "ops", "sdk", "worker", "admin", "proxy", "data", "tools", "site")
    projects = tuple(f"{stem}-{kind}" for stem, kind in product(stems, kinds))
    names = (
        *("Alex", "Betty", "Cleo", "Dexter", "Oscar", "Jasper", "Felix", "Harriet", "Victor", "Ruby"),
        *("Gordon", "Nathan", "Monica", "Iris", "Sophie", "Wendy", "Thomas", "Bruno", "Kevin", "Lucy"),
    )
    world = World(projects, tuple(map(KnownAgent, names, projects[::5])))
    times = []
    for sentence in (each for group in examples().values() for each in group):
        started = time.perf_counter()
        understand(sentence, world)
        times.append(time.perf_counter() - started)
    print(
        f"\nParsing one typed message, 20 agents and 100 projects known: {median(times) * 1000:.1f} ms at the median."
    )


def peer(compute_type: str, **options: Any) -> Listener:
    folder = str(whisper_folder(None))
    model = WhisperModel(folder, device="cpu", compute_type=compute_type, cpu_threads=usable_threads())

    def listen(clip: Path, world: World) -> tuple[str, Reading]:
        segments, _ = model.transcribe(str(clip), **options)
        text = "".join(segment.text for segment in segments).strip()
        return text, understand(text, world, spoken=True)

    return listen


def _names_in(text: str, world: World) -> set[str]:
    """Spacing and case aside."""
    names = (*world.projects, *(agent.name for agent in (*world.agents, *world.ended)))
    return {name for name in names if "".join(plain_words(name)) in "".join(plain_words(text))}
