"""`crewcall host`: the other machines that agents run on."""

import asyncio
import contextlib
import re
import shlex
from dataclasses import replace
from pathlib import Path

import click

from bridge.home import database_path
from bridge.redaction import Redactor
from bridge.settings import Settings, load_settings
from bridge.setup.findings import Verdict, ok, show_finding
from bridge.setup.hosts import examine_tools, reached
from core.agents.roster import CALL_SIGNS
from core.errors import HostRefused
from core.hosts import LOCAL, Host
from core.machines.home import new_home, prepare_home
from core.machines.records import HostRecord, HostRecords
from core.projects import Projects
from core.projects.registry import as_spoken, existing_folder
from core.store import Store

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
@click.option("--root", "roots", multiple=True, metavar="PATH", help="Its child git repositories are projects.")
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
    if as_spoken(name) == LOCAL:
        raise click.UsageError(f"{LOCAL} is the name of this machine. Choose another.")
    if destination is not None and not _DESTINATION.fullmatch(destination):
        raise click.UsageError(
            "DESTINATION should be such as user@server, ssh://user@server:2222 or a name from ~/.ssh/config. "
            "Options go in that file, or in CREWCALL_SSH_COMMAND."
        )
    settings = load_settings()
    with contextlib.closing(Store(database_path(settings.home))) as store:
        records = HostRecords(store)
        known = records.find(name)
        if destination is None and (known is None or known.is_removed):
            raise click.UsageError(f"Give {name}'s DESTINATION, as `ssh` takes it.")
        record = known or HostRecord(name, "", Path(), "", settings.max_agents)
        record = replace(
            record,
            destination=destination or record.destination,
            limit=max_agents or record.limit,
            commands=tuple((dict(record.commands) | {kind: one for kind, one in commands.items() if one}).items()),
            is_removed=False,
        )
        record = asyncio.run(_check_and_save(settings, store, record, known, roots))
    click.echo(f"Added {record.name} ({record.destination})")


async def _check_and_save(
    settings: Settings, store: Store, record: HostRecord, known: HostRecord | None, roots: tuple[str, ...]
) -> HostRecord:
    async with reached(settings, record) as there:
        if known is None or known.destination != record.destination:
            home, socket = new_home(there)
            record = replace(record, home=home, socket=socket)
        record = replace(record, commands=tuple((kind, _expanded(there, words)) for kind, words in record.commands))
        if roots:
            record = replace(record, roots=tuple([await existing_folder(there, Path(root)) for root in roots if root]))
        findings = [("ssh", ok(f"Reached {record.destination}")), *await examine_tools(settings, record, there)]
        for subject, finding in findings:
            show_finding(subject, finding, Redactor(settings.secrets))
        if any(finding.verdict is Verdict.FAILED for _, finding in findings):
            raise HostRefused(f"{record.name} was not added.", "Cure what failed, and run this again.")
        await prepare_home(there, record.home, record.socket)
        HostRecords(store).save(record)
        projects = Projects(store)
        projects.roots[record.name] = record.roots
        await projects.refresh(there)
    return record


def _expanded(there: Host, words: tuple[str, ...]) -> tuple[str, ...]:
    return (re.sub(r"^(~|\$HOME)(?=/)", lambda _: str(there.user_folder), words[0]), *words[1:])
