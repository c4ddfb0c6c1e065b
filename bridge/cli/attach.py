import os
import sys
from collections.abc import Mapping

import click

from bridge.channels.terminal.client import connect, exchange


@click.command()
@click.argument("name")
def attach(name: str) -> None:
    """Open an agent's terminal. Ctrl-B then D leaves it running."""
    attach_to({"name": name})


def attach_to(request: Mapping[str, object]) -> None:
    with connect() as connection:
        (found,) = exchange(connection, {"desk": request}, "The service stopped before it answered.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise click.ClickException(f"{found['name']} is running. Run `crewcall attach {found['name']}` in a terminal.")
    # Inside the same server, a second client would show itself within itself.
    is_inside = os.environ.get("TMUX", "").rsplit(",", 2)[0] == found["socket"]
    environment = {name: value for name, value in os.environ.items() if is_inside or name != "TMUX"}
    verb = "switch-client" if is_inside else "attach-session"
    os.execvpe("tmux", ["tmux", "-u", "-S", found["socket"], verb, "-t", found["pane"]], environment)
