"""`python -m benchmarks.speed [ROW ...]`. The method is in benchmarks/README.md."""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import click

from benchmarks.speed import aipager, alone, side_by_side, speech
from benchmarks.speed.isolation import leave_the_network

BESIDE_AIPAGER = {"latency": side_by_side.latency, "burst": side_by_side.burst, "idle": side_by_side.idle}
ALONE = {"status": alone.status, "memory": alone.memory, "start": alone.start, "voice": speech.voice}
ROWS = [*BESIDE_AIPAGER, *ALONE]


@click.command()
@click.argument("rows", nargs=-1, type=click.Choice(ROWS))
@click.option(
    "--aipager-venv",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=Path(tempfile.gettempdir()) / f"crewcall-aipager-{os.getuid()}",
    help="Where aipager is installed, or is to be.",
)
@click.option("--isolated", is_flag=True, hidden=True)
def main(rows, aipager_venv, isolated):
    """Measure the named rows, or all of them. Exits with 1 if a target is missed."""
    rows = rows or ROWS
    if not isolated:
        if BESIDE_AIPAGER.keys() & set(rows):
            aipager.install(aipager_venv)
        leave_the_network([sys.executable, "-m", __package__, "--isolated", f"--aipager-venv={aipager_venv}", *rows])
    measures = ALONE | {row: partial(measure, aipager_venv) for row, measure in BESIDE_AIPAGER.items()}
    missed = False
    for row in rows:
        load = os.getloadavg()[0]
        for result in measures[row]():
            print(f"{result} (load {load:.1f})", flush=True)
            missed |= not result.is_met
    sys.exit(missed)


main()
