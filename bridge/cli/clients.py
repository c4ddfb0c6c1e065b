"""The subcommands that talk to the running service. They import little, so that they start quickly."""

import contextlib
import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

import click

from bridge.channels.terminal.client import connect, exchange, not_running
from bridge.home import find_home, service_is_running

_SAY_CUT_OFF = "The service stopped before it answered. It may still act on that when it is back."
_REFUSED = {
    "--settings": "crewcall supplies the settings that carry its hooks",
    "--bare": "it turns off the hooks that crewcall needs",
    "--print": "there would be no session to follow",
    "-p": "there would be no session to follow",
}
_TEAMMATE_CUT_OFF = "The service stopped. The teammate carries on when it is back, and answers in .ralph/teammates/."


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("text", nargs=-1)
@click.option("--audio", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A recording to send.")
def say(text: tuple[str, ...], audio: Path | None) -> None:
    """Send one message to the running service and print the reply."""
    words = " ".join(text)
    if bool(words.strip()) == bool(audio):
        raise click.UsageError("Give either the words to say, or --audio FILE.")
    request = {"audio": str(audio.resolve())} if audio else {"text": words}
    with connect() as connection:
        for line in exchange(connection, request, _SAY_CUT_OFF):
            click.echo(line["reply"])


@click.command()
@click.argument("name")
def attach(name: str) -> None:
    """Open an agent's terminal, on whichever host it is. Ctrl-B then D leaves it running."""
    attach_to({"name": name})


def attach_to(request: Mapping[str, object]) -> None:
    with connect() as connection:
        (found,) = exchange(connection, {"desk": request}, "The service stopped before it answered.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.ClickException(f"{found['name']} is running. Run `crewcall attach {found['name']}` in a terminal.")
    if command := shlex.split(found.get("command", "")):
        from bridge.env_file import OUR_NAME

        # The person's ssh configuration may pass variables on.
        os.execvpe(
            command[0], command, {name: value for name, value in os.environ.items() if not OUR_NAME.fullmatch(name)}
        )
    # Inside the same server, a second client would show itself within itself.
    is_inside = os.environ.get("TMUX", "").rsplit(",", 2)[0] == found["socket"]
    environment = {name: value for name, value in os.environ.items() if is_inside or name != "TMUX"}
    verb = "switch-client" if is_inside else "attach-session"
    os.execvpe("tmux", ["tmux", "-u", "-S", found["socket"], verb, "-t", found["pane"]], environment)


@click.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def claude(arguments: tuple[str, ...]) -> None:
    """Start an agent in this folder and attach to it. ARGUMENTS go to Claude Code."""
    for flag in (argument.partition("=")[0] for argument in arguments):
        if flag in _REFUSED:
            raise click.UsageError(f"{flag} cannot be used here: {_REFUSED[flag]}. Run `claude` itself for that.")
    attach_to({"folder": str(Path.cwd()), "arguments": arguments})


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
            for line in exchange(connection, {"teammate": errand}, _TEAMMATE_CUT_OFF):
                click.echo(line.get("reply") or line["note"], err="note" in line)
        except KeyboardInterrupt:
            with contextlib.suppress(OSError):
                connection.sendall(b"cancel\n")
            raise


@click.command()
@click.option("--address", metavar="URL", help="Where the browser reaches it, such as https://desk.example.ts.net.")
@click.option("--qr", is_flag=True, help="Also draw the link as a QR code, for a phone.")
def dashboard(address: str | None, qr: bool) -> None:
    """Print a link that signs one browser in to the dashboard. It works once, within ten minutes."""
    from bridge.channels.web.sign_in import address_file, new_link

    home = find_home()
    if address and not address.startswith(("http://", "https://")):
        raise click.UsageError("The address should start with https:// or http://.")
    if not service_is_running(home):
        raise not_running(home)
    if not address_file(home).is_file():
        raise click.ClickException("The dashboard is off: CREWCALL_HTTP is false, or CREWCALL_PORT was in use.")
    link = new_link(home, (address or address_file(home).read_text(encoding="utf-8")).rstrip("/"))
    if qr:
        import segno

        segno.make(link).terminal(compact=True)
    click.echo(link)
