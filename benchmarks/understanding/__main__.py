"""Prints the score of each labelled set, and the time to parse a message."""

from collections import Counter
from pathlib import Path

import click

from benchmarks.understanding.timing import long_message_milliseconds, message_milliseconds
from tests.intents.scoring import PUBLIC, SETS, VERDICTS, Scored, score_public, score_set

_HELD_OUT = Path(__file__).with_name("sets")


@click.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--show", is_flag=True, help="List the misses. Those of a held-out set show only if you name it.")
def main(folders: tuple[Path, ...], show: bool) -> None:
    """Score FOLDERS, each with a world.json and an utterances.jsonl; by default, the sets that ship."""
    if not folders:
        _print_times()  # First, while no message has been seen and nothing about its words is cached.
    click.echo(f"{'set':16}{'messages':>9}{'understood':>12}" + "".join(f"{name:>9}" for name in VERDICTS))
    for folder in folders or sorted(SETS.iterdir()):
        _print_row(folder.name, score_set(folder), show)
    if folders:
        return
    for folder in sorted(_HELD_OUT.iterdir()):
        _print_row(folder.name, score_set(folder), show=False)
    if PUBLIC.exists():
        _print_row("not-commands", score_public(), show)


def _print_times() -> None:
    times = message_milliseconds()
    median, slow = times[len(times) // 2], times[len(times) * 95 // 100]
    click.echo(f"CPU time a message, 20 agents, 100 projects: median {median:.1f} ms, 95th percentile {slow:.1f} ms")
    click.echo(f"Slowest of the 100,000-character messages: {long_message_milliseconds()[-1]:.0f} ms\n")


def _print_row(name: str, results: list[Scored], show: bool) -> None:
    counts = Counter(result.verdict for result in results)
    understood = (counts["right"] + counts["asked"]) / len(results)
    click.echo(f"{name:16}{len(results):9}{understood:12.1%}" + "".join(f"{counts[each]:9}" for each in VERDICTS))
    for result in results if show else ():
        if result.verdict != "right":
            click.echo(f"  {result.verdict}: {result.text!r}\n    expected {result.expected}\n    got {result.reading}")


if __name__ == "__main__":
    main()
