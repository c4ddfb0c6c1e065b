"""`crewcall host`: the other machines that agents run on."""

import asyncio
import contextlib
import re
import shlex
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from bridge.home import database_path, service_is_running
from bridge.redaction import Redactor
from bridge.settings import load_settings
from bridge.setup.findings import show_finding
from bridge.setup.host_changes import check_and_save, remove_host
from bridge.wording.phrases import count, duration
from core.agents.roster import CALL_SIGNS, Roster
from core.hosts import LOCAL
from core.kinds.names import KIND_NAMES
from core.machines.links import outage_of
from core.machines.records import HostRecord, HostRecords
from core.projects import Projects
from core.projects.registry import as_spoken
from core.store import EventLog, Store

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")
_DESTINATION = re.compile(r"[\w\[][\w.@:%+/\[\]-]{0,254}", re.ASCII)


@click.group()
def host() -> None:
    """Add, list and remove other machines that agents run on. The service may be up or down."""


def _command(ctx: click.Context, option: click.Parameter, value: str | None) -> tuple[str, ...] | None:
    if value is None:
        return None
    try:
        if words := shlex.split(value):
            return tuple(words)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    raise click.BadParameter("It should name a program.")


@host.command()
@click.argument("name")
@click.argument("destination", required=False)
@click.option(
    "--root",
    "roots",
    multiple=True,
    metavar="PATH",
    help="A folder there whose child git repositories are projects. Give it once for each.",
)
@click.option("--max-agents", type=click.IntRange(1, len(CALL_SIGNS)), help="Default: CREWCALL_MAX_AGENTS.")
@click.option("--claude-command", "claude", metavar="CMD", callback=_command, help="What starts Claude Code there.")
@click.option("--codex-command", "codex", metavar="CMD", callback=_command, help="What starts Codex there.")
@click.option("--gemini-command", "gemini", metavar="CMD", callback=_command, help="What starts Gemini CLI there.")
def add(
    name: str,
    destination: str | None,
    roots: tuple[str, ...],
    max_agents: int | None,
    **commands: tuple[str, ...] | None,
) -> None:
    """Check a machine and add it, or change what is given for one that is known.

    DESTINATION is as `ssh` takes it: user@server, or a name from ~/.ssh/config.
    """
    if not _NAME.fullmatch(name):
        raise click.UsageError("A host's name is up to 40 letters, digits, dots and dashes, such as build-box.")
    if as_spoken(name) in (LOCAL, "localhost"):
        raise click.UsageError(f"{name} is the name of this machine. Choose another.")
    if as_spoken(name) in (*KIND_NAMES, "glm"):
        raise click.UsageError(f"“On {name}” already says which kind of agent to start. Choose another name.")
    if destination is not None and not _DESTINATION.fullmatch(destination):
        raise click.UsageError(
            "DESTINATION should be such as user@server, ssh://user@server:2222 or a name from ~/.ssh/config. "
            "Options go in that file, or in CREWCALL_SSH_COMMAND."
        )
    settings = load_settings()
    with contextlib.closing(Store(database_path(settings.home))) as store:
        records = HostRecords(store)
        known = records.find(name) or HostRecord(name, "", Path(), "", 0, is_removed=True)
        is_new = known.is_removed
        if is_new and destination is None:
            raise click.UsageError(f"Give {name}'s DESTINATION, as `ssh` takes it.")
        given = {kind: words for kind, words in commands.items() if words}
        record = replace(
            known,
            destination=destination or known.destination,
            limit=max_agents or (settings.max_agents if is_new else known.limit),
            commands=tuple((given if is_new else dict(known.commands) | given).items()),
            is_removed=False,
        )
        if max_agents and not roots and record == replace(known, limit=max_agents):
            records.save(record)
        else:
            show = partial(show_finding, redactor=Redactor(settings.secrets))
            record = asyncio.run(check_and_save(settings, store, record, roots, show))
        projects = Projects(store).on(record.name)
    click.echo(f"{'Added' if is_new else 'Saved'} {record.name} ({record.destination})")
    if not projects:
        click.echo(f"It has no projects yet. Add one with `crewcall project add {record.name}:PATH`.")
    elif roots:
        click.echo(f"Its projects: {', '.join(project.name for project in projects)}")


@host.command("list")
def list_hosts() -> None:
    """Print each host's name, destination, agents and projects. None is asked; `crewcall doctor` does that."""
    settings = load_settings()
    is_watched = service_is_running(settings.home)
    with contextlib.closing(Store(database_path(settings.home))) as store:
        known = HostRecords(store).listed()
        for one in known:
            agents = len(Roster(store, EventLog(store)).live_on(one.name))
            facts = [f"{agents} of {count(one.limit, 'agent')}", count(len(Projects(store).on(one.name)), "project")]
            if is_watched and (outage := outage_of(store, one.name)):
                facts.append(f"out of reach for {duration(time.time() - outage.since)}: {outage.cause}")
            click.echo("\t".join([one.name, one.destination, *facts]))
    if not known:
        click.echo("No other hosts yet. Add one with `crewcall host add NAME DESTINATION`.", err=True)


@host.command()
@click.argument("name")
@click.option("--force", is_flag=True, help="Give up its agents, plans and teammates too.")
def remove(name: str, force: bool) -> None:
    """Forget a host and its projects. Nothing on it is touched, so it need not be in reach."""
    if as_spoken(name) == LOCAL:
        raise click.UsageError(f"{LOCAL} is this machine, which is always a host.")
    with contextlib.closing(Store(database_path(load_settings().home))) as store:
        record = HostRecords(store).named(name)
        given_up = remove_host(store, record, force=force)
    click.echo(f"Removed {record.name}")
    if given_up:
        ending = shlex.join(["tmux", "-S", record.socket, "kill-server"])
        click.echo(f"crewcall gives up {given_up}. To end the agents that may still run there, run there: {ending}")
    click.echo(f"crewcall's folder there, with any worktrees, is left: {record.home}")
