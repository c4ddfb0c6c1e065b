"""Prints the speech figures. The clips are made afresh each time, so the figures move a little."""

import subprocess
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.speech import dictation
from benchmarks.speech.cases import read_cases
from benchmarks.speech.clips import Studio
from benchmarks.speech.people import report_people
from benchmarks.speech.priming import own_names, report_priming
from benchmarks.speech.public import has_street_noise, street_noise
from benchmarks.speech.speed import report_parsing, report_speed
from benchmarks.speech.understanding import report_non_commands, report_voice_notes
from bridge.cli.parse import load_world
from bridge.speech.cores import usable_threads
from bridge.speech.transcriber import Transcriber

_PARTS = ("understanding", "non-commands", "speed", "people", "priming", "dictation")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option(
    "--sentences",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=Path(__file__).with_name("sentences"),
    help="A folder with world.json and utterances.jsonl.",
)
@click.option("--timed", type=click.IntRange(1), default=30, help="How many notes the speed table takes.")
@click.option("--misses", is_flag=True, help="Print each note that was not understood, or whose words are compared.")
def main(parts: tuple[str, ...], sentences: Path, timed: int, misses: bool) -> None:
    parts = parts or _PARTS
    cases, world = read_cases(sentences / "utterances.jsonl"), load_world(sentences / "world.json")
    timed_cases = cases[:: max(len(cases) // timed, 1)][:timed]
    transcriber, studio = Transcriber(None, "en"), Studio(street_noise())
    noise = "a recorded street" if has_street_noise() else "synthetic, since the street recording is absent"
    print(f"Whisper base on {transcriber.whisper.device}, {usable_threads()} threads. The noise is {noise}.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        to_record = cases if "understanding" in parts else timed_cases if "speed" in parts else []
        for number, case in enumerate(to_record):
            case["clip"] = scratch / f"{number}.ogg"
            case |= studio.record(number, case["text"], case["clip"])
        if "understanding" in parts:
            report_voice_notes(transcriber, cases, world, misses)
        if "non-commands" in parts:
            report_non_commands(transcriber, world, scratch)
        if "speed" in parts:
            report_speed(transcriber, timed_cases, world)
            report_parsing()
        if "people" in parts:
            report_people(transcriber, world, own_names(), misses)
        if "priming" in parts:
            report_priming(transcriber, studio, world, scratch, misses)
        if "dictation" in parts:
            studio.record(0, " ".join(dictation.SCRIPT.read_text("utf-8").split()), scratch / "long.ogg")
            sys.stdout.flush()
            subprocess.run([sys.executable, "-m", dictation.__name__, scratch / "long.ogg"], check=True)


if __name__ == "__main__":
    main()
