import shlex
import subprocess
import sys
import time
from collections.abc import Sequence

import click

from bridge.home import find_home
from bridge.network import settle_network
from bridge.settings import load_settings
from bridge.setup.doctor import folders_used
from bridge.setup.service_managers import Definition, Manager, define, launchd, left_behind, privacy_warning, systemd
from core.files import write_atomically

# launchd kills after 20.
STOPPING_SECONDS = 30
_WHERE_THEY_GO = (
    'Put crewcall\'s settings and any proxy in {file}. Put what agents need, such as a log-in, under "env" in '
    "Claude Code's settings.json."
)


@click.group()
def service() -> None:
    """Run crewcall in the background, as a systemd user unit or a launchd agent."""


@service.command()
@click.option("--print", "only_print", is_flag=True, help="Print the service's file, and change nothing.")
def install(only_print: bool) -> None:
    """Start crewcall now and at every log-in. Restarting it leaves agents running."""
    settings = load_settings()
    home = settings.home
    definition = define(home, settings.secrets)
    manager, missing = _manager(definition), left_behind(definition)
    # A service that could not start is not installed.
    settle_network(settings)
    if missing:
        click.echo(f"The service will not see these, which only this shell has: {', '.join(missing)}.", err=True)
        click.echo(_WHERE_THEY_GO.format(file=home / ".env"), err=True)
    if sys.platform == "darwin" and (warning := privacy_warning(folders_used(settings))):
        click.echo(" ".join(warning), err=True)
    if only_print:
        click.echo(manager.content, nl=False)
        return
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if manager.file.exists() or _is_loaded(manager):
        _stop(manager)
    write_atomically(manager.file, manager.content, 0o644)
    click.echo(f"Wrote {manager.file}")
    if failure := _run_all(manager.start):
        raise click.ClickException(failure)
    click.echo(f"crewcall is starting. `crewcall doctor` checks it. Its log: {manager.logs}")


@service.command()
def uninstall() -> None:
    """Stop crewcall and remove its service. Agents and data are left as they are."""
    manager = _manager(define(find_home()))
    if not manager.file.exists():
        raise click.ClickException(f"No service is installed: there is no {manager.file}.")
    if failure := _stop(manager):
        click.echo(failure, err=True)
    manager.file.unlink()
    click.echo(f"Removed {manager.file}")


def _manager(definition: Definition) -> Manager:
    return (launchd if sys.platform == "darwin" else systemd)(definition)


def _stop(manager: Manager) -> str | None:
    failure, deadline = _run_all(manager.stop), time.monotonic() + STOPPING_SECONDS
    while _is_loaded(manager):
        if time.monotonic() > deadline:
            raise click.ClickException(failure or f"The service has not stopped in {STOPPING_SECONDS} s. Try again.")
        time.sleep(0.2)
    return failure


def _is_loaded(manager: Manager) -> bool:
    return bool(manager.is_loaded) and _run_all([manager.is_loaded]) is None


def _run_all(commands: Sequence[Sequence[str]]) -> str | None:
    """Stops at the first failure, and returns what to say about it."""
    for position, command in enumerate(commands):
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
            cause = (done.stderr.strip() or f"exit status {done.returncode}") if done.returncode else None
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = str(error)
        if cause:
            rest = "\n".join(f"  {shlex.join(later)}" for later in commands[position:])
            return f"`{shlex.join(command)}` failed: {cause}\nOnce that is cured, run:\n{rest}"
    return None
