"""How often the right memory is among the five recalled. The entries and the queries are model-written."""

import asyncio
import json
import statistics
import tempfile
import time
from pathlib import Path

import click

from core.encoder import Encoder, download_encoder
from core.hosts.local import LocalHost
from core.teammates.memory import Memory

FOLDER = Path(__file__).parent
TUNING_SETS = ("tuning", "tuning-everyday")
QUERY_SETS = (*TUNING_SETS, "everyday", "held-out")
TOKEN_BUDGET = 1000


class NoEncoder(Encoder):
    def __call__(self, texts: object) -> None:
        return None


@click.command()
@click.argument("query_sets", nargs=-1, type=click.Choice(QUERY_SETS))
@click.option("--misses", is_flag=True, help="Print each tuning query that missed, and what it should have found.")
def main(query_sets: tuple[str, ...], misses: bool) -> None:
    download_encoder()
    asyncio.run(_measure(query_sets, misses))


async def _measure(query_sets: tuple[str, ...], misses: bool) -> None:
    entries = [line for line in (FOLDER / "entries.txt").read_text("utf-8").splitlines() if not line.startswith("#")]
    with tempfile.TemporaryDirectory() as folder:
        memory, by_words = (
            Memory(LocalHost({}), Path(folder), "glm5-coder", "project", Path(folder, "home"), encoder)
            for encoder in (Encoder(), NoEncoder())
        )
        for entry in entries:
            await memory.write("episodic" if entry.startswith("Task:") else "semantic", entry)
        started = time.process_time()
        await memory.index()
        click.echo(f"Encoding {len(entries)} entries took {time.process_time() - started:.1f} s of CPU")
        for name in query_sets or QUERY_SETS:
            await _score(memory, name, "meaning and words", misses and name in TUNING_SETS)
            await _score(by_words, name, "words alone", misses=False)


async def _score(memory: Memory, query_set: str, method: str, misses: bool) -> None:
    cases = [json.loads(line) for line in (FOLDER / f"{query_set}.jsonl").read_text("utf-8").splitlines()]
    in_five, first, seconds = 0, 0, []
    for case in cases:
        started = time.process_time()
        recalled = (await memory.recall(case["query"], TOKEN_BUDGET)).splitlines()[:5]
        seconds.append(time.process_time() - started)
        right = [line.endswith(case["memory"]) for line in recalled]
        in_five += any(right)
        first += any(right[:1])
        if misses and not any(right):
            click.echo(f"  missed: {case['query']} -> {case['memory']}")
    click.echo(
        f"{query_set}, {method}: {in_five} of {len(cases)} in the top five, {first} first; "
        f"median {statistics.median(seconds) * 1000:.0f} ms of CPU"
    )


if __name__ == "__main__":
    main()
