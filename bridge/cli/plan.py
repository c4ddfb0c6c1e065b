import asyncio
import json
import os
from pathlib import Path

import click

from core.hosts.local import LocalHost
from core.plans.files.on_host import read_tool_state
from core.plans.files.plan_file import MAX_BYTES, PlanFile, PlanUnreadable, ToolState
from core.plans.files.reading import read_plan


@click.group()
def plan() -> None:
    """Work with plan files. The service may be up or down."""


@plan.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON line a file.")
def check(files: tuple[str, ...], as_json: bool) -> None:
    """Show how each plan file is read, and run nothing."""
    failed = False
    for file in files:
        shown = click.format_filename(file)
        try:
            read = read_plan(_content(file), str(Path(shown).absolute()), _state(file))
        except PlanUnreadable as error:
            failed = True
            line = json.dumps({"file": shown, "error": str(error)}) if as_json else f"{shown}: {error}"
            click.echo(line, err=not as_json)
        else:
            click.echo(_json_line(shown, read) if as_json else _table(shown, read))
    if failed:
        raise SystemExit(1)


def _content(file: str) -> bytes:
    try:
        with Path(file).open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise PlanUnreadable(f"The file cannot be read: {error.strerror}.", "Check its path.") from None


def _state(file: str) -> ToolState:
    return asyncio.run(read_tool_state(LocalHost(os.environ), Path(file).absolute()))


def _dependency_ids(read: PlanFile) -> list[list[str]]:
    ids = {task.key: task.id for task in read.tasks}
    return [list(dict.fromkeys(ids[key] for key in task.depends_on)) for task in read.tasks]


def _json_line(file: str, read: PlanFile) -> str:
    tasks = [
        {"id": task.id, "title": task.title, "depends_on": depends_on, "done": task.done}
        for task, depends_on in zip(read.tasks, _dependency_ids(read), strict=True)
    ]
    return json.dumps({"file": file, "tasks": tasks, "warnings": read.warnings})


def _table(file: str, read: PlanFile) -> str:
    rows = [("line", "done", "id", "waits for", "title")]
    for task, depends_on in zip(read.tasks, _dependency_ids(read), strict=True):
        worker = task.role or task.kind or read.kind
        notes = (f" (priority {task.priority})" if task.priority else "") + (f" ({worker})" if worker else "")
        rows.append((str(task.line), "x" if task.done else "", task.id, ", ".join(depends_on), task.title + notes))
    widths = [min(32, max(map(len, column))) for column in zip(*rows, strict=True)]
    summary = f"{file}: {read.format}, {sum(task.done for task in read.tasks)} of {len(read.tasks)} done"
    lines = [
        summary + (f", capacity {read.capacity}" if read.capacity else ""),
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        *(f"Warning: {warning}" for warning in read.warnings),
    ]
    return "\n".join("".join(letter if letter.isprintable() else " " for letter in line) for line in lines)
