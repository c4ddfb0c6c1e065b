"""Prints the score of each labelled set, and the time to parse a message."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.understanding.timing import long_message_milliseconds, message_milliseconds
from bridge.cli.parse import load_world
from core.encoder import Encoder, download_encoder
from intents import RISKY, Encode
from tests.intents.scoring import PUBLIC, SETS, VERDICTS, Scored, labelled_lines, score_line, score_public, score_set

_HELD_OUT = Path(__file__).with_name("sets")
_PROMPTS = PUBLIC.with_name("prompts.jsonl")


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--show", is_flag=True, help="List the misses. Those of a held-out set show only if you name it.")
def main(folders: tuple[Path, ...], show: bool) -> None:
    """Score FOLDERS, each with a world.json and an utterances.jsonl; by default, the sets that ship."""
    if not folders:
        _print_times()  # First, while no message has been seen and nothing about its words is cached.
    download_encoder()
    encode = Encoder()
    click.echo(f"{'set':36}{'messages':>9}{'understood':>12}" + "".join(f"{name:>9}" for name in VERDICTS))
    for folder in folders or sorted(SETS.iterdir()):
        _print_set(folder, encode, show)
    if folders:
        return
    for folder in sorted(_HELD_OUT.iterdir()):
        _print_set(folder, encode, show=False)
    _print_row("held-out-tidy, with a speaker", _commands_with_a_speaker(_HELD_OUT / "held-out-tidy", encode), False)
    if PUBLIC.exists():
        _print_row("not-commands", score_public(encode), show)
        _print_prompts(encode)


def _print_times() -> None:
    for name in ("given", "hurried-1"):
        times = message_milliseconds(name)
        median, slow = times[len(times) // 2], times[len(times) * 95 // 100]
        click.echo(f"CPU time a message of {name}: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
    click.echo(f"Slowest of the 100,000-character messages: {long_message_milliseconds()[-1]:.0f} ms\n")


def _print_set(folder: Path, encode: Encode, show: bool) -> None:
    results = score_set(folder, encode)
    if not load_world(folder / "world.json").speaker:
        return _print_row(folder.name, results, show)
    follow_ups = [
        each for each in results if isinstance(each.expected, list) and each.expected[0].get("text") == each.text
    ]
    _print_row(f"{folder.name}, follow-ups", follow_ups, show)
    return _print_row(f"{folder.name}, the rest", [each for each in results if each not in follow_ups], show)


def _commands_with_a_speaker(folder: Path, encode: Encode) -> list[Scored]:
    world = load_world(folder / "world.json")
    commands = (case for case in labelled_lines(folder / "utterances.jsonl") if isinstance(case["expect"], list))
    return [score_line(case, replace(world, speaker=world.last_agent), encode) for case in commands]


def _print_prompts(encode: Encode) -> None:
    """The even lines were looked at in development, and the odd ones were not."""
    world = replace(load_world(SETS / "given" / "world.json"), speaker="Cleo")
    texts = map(json.loads, _PROMPTS.read_text(encoding="utf-8").splitlines())
    cases = ({"text": text, "expect": [{"intent": "tell", "agent": "Cleo", "text": text.strip()}]} for text in texts)
    results = [score_line(case, world, encode) for case in cases]
    _print_row("prompts, even lines", results[1::2], show=False)
    _print_row("prompts, odd lines", results[::2], show=False)
    risky = sum(any(command.intent in RISKY for command in each.reading.commands) for each in results)
    click.echo(f"Prompts read as a risky command, run or asked about: {risky}")


def _print_row(name: str, results: list[Scored], show: bool) -> None:
    counts = Counter(result.verdict for result in results)
    understood = (counts["right"] + counts["asked"]) / len(results)
    click.echo(f"{name:36}{len(results):9}{understood:12.1%}" + "".join(f"{counts[each]:9}" for each in VERDICTS))
    for result in results if show else ():
        if result.verdict != "right":
            click.echo(f"  {result.verdict}: {result.text!r}\n    expected {result.expected}\n    got {result.reading}")


if __name__ == "__main__":
    main()
