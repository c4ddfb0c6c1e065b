import contextlib
import sys
from pathlib import Path
from typing import BinaryIO

import click

from bridge.channels.terminal.client import connect, exchange

_CUT_OFF = "The service stopped. The teammate carries on when it is back, and answers in .ralph/teammates/."


@click.command()
@click.argument("role", required=False)
@click.argument("task", nargs=-1)
@click.option("--subtasks", type=click.File("rb"), help="A JSON file of subtasks to run side by side, as a team.")
@click.option("--team/--alone", default=None, help="Have the planner split it, or not, whatever its wording.")
@click.option("--apply", is_flag=True, help="Apply the patch to this checkout, if the teammate completes.")
def teammate(
    role: str | None, task: tuple[str, ...], subtasks: BinaryIO | None, team: bool | None, apply: bool
) -> None:
    """Give a GLM teammate a task in this project, and print its answer.

    ROLE is coder, reviewer, tester, planner, researcher or one of the project's own. A TASK of - is read from
    standard input. Ctrl-C cancels it.
    """
    words = sys.stdin.buffer.read().decode(errors="replace") if task == ("-",) else " ".join(task)
    if subtasks is None and not (role and words.strip()):
        raise click.UsageError("Give a ROLE and a TASK, or --subtasks FILE.")
    errand = {
        "folder": str(Path.cwd()),
        "role": role or "coder",
        "task": words,
        "subtasks": subtasks.read().decode("utf-8-sig", errors="replace") if subtasks else None,
        "team": team,
        "apply": apply,
    }
    with connect() as connection:
        try:
            for line in exchange(connection, {"teammate": errand}, _CUT_OFF):
                click.echo(line.get("reply") or line["note"], err="note" in line)
        except KeyboardInterrupt:
            with contextlib.suppress(OSError):
                connection.sendall(b"cancel\n")
            raise
