"""Follow-ups to an agent that works on this repository, heard with its names and without them."""

import asyncio
import os
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks.speech.clips import Studio
from benchmarks.speech.dictation import SCRIPT
from benchmarks.speech.people import word_errors
from bridge.speech.misheard_names import letters
from bridge.speech.transcriber import Transcriber
from bridge.speech.understanding import understand_audio
from core.hosts.local import LocalHost
from core.projects.code_names import code_names
from intents import World

_SENTENCES = Path(__file__).with_name("priming.txt")


@cache
def own_names() -> tuple[str, ...]:
    return asyncio.run(code_names(LocalHost(dict(os.environ)), Path(__file__).parents[2]))


def report_priming(transcriber: Transcriber, studio: Studio, world: World, scratch: Path, show: bool) -> None:
    world = replace(world, speaker=world.agents[0].name)

    def both_ways(number: int, said: str) -> list[str]:
        studio.record(number, said, clip := scratch / f"priming-{number}.ogg")
        texts = [
            understand_audio(transcriber, clip, world, names)[0] for names in (lambda _: (), lambda _: own_names())
        ]
        if show:
            print(said, *dict.fromkeys(texts), sep="\n    ", flush=True)
        return texts

    named = [line.split(" | ") for line in _SENTENCES.read_text("utf-8").splitlines()]
    plain = [f"{sentence.strip('.')}." for sentence in " ".join(SCRIPT.read_text("utf-8").split()).split(". ")]
    with_a_name = [(name, both_ways(number, said)) for number, (name, said) in enumerate(named)]
    with_none = [(said, both_ways(number, said)) for number, said in enumerate(plain, len(named))]
    words = sum(len(said.split()) for said in plain)
    print(f"\n| dictation | names right, of {len(named)} | errors in {words} words with no name |\n|---|---|---|")
    for way, title in enumerate(("not primed", f"primed with {len(own_names()):,} names")):
        right = sum(letters(name) in letters(texts[way]) for name, texts in with_a_name)
        print(f"| {title} | {right} | {sum(word_errors(said, texts[way]) for said, texts in with_none)} |")
