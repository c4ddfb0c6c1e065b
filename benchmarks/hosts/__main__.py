"""`python -m benchmarks.hosts [ROW ...]`. The method is in benchmarks/README.md."""

import os
import sys

import click
import pytest

from benchmarks.hosts.delivery import delivery
from benchmarks.hosts.many import many

ROWS = {"delivery": delivery, "many": many}


@click.command()
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
def main(rows):
    """Measure the named rows, or all of them. Exits with 1 if a target is missed."""
    missed = False
    try:
        for row in rows or ROWS:
            for result in ROWS[row]():
                print(f"{result} (load {os.getloadavg()[0]:.1f})", flush=True)
                missed |= not getattr(result, "is_met", True)
    except pytest.skip.Exception as reason:
        raise click.ClickException(str(reason)) from None
    sys.exit(missed)


main()
