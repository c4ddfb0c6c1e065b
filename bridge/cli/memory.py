import asyncio
import os
import sys

import click

from bridge.cli.roles import project_folder_here
from bridge.settings import load_settings
from core.encoder import MODEL, Encoder, download_encoder
from core.hosts.local import LocalHost
from core.teammates.memory import KINDS, SCOPES, Kind, Memory, Scope
from core.teammates.memory.entries import LONGEST_CONTENT
from core.teammates.roles import load_role

_kind = click.argument("kind", type=click.Choice(KINDS, case_sensitive=False))
_SCOPE = click.Choice(SCOPES, case_sensitive=False)


@click.group()
def memory() -> None:
    """What each GLM role remembers in the project that holds the working directory."""


@memory.command()
@click.argument("role")
@click.option("--scope", type=_SCOPE, help="Default: the role's own.")
def init(role: str, scope: Scope | None) -> None:
    """Make a role's memory files. Those that exist are kept."""
    click.echo(f"The memory is in {asyncio.run(_memory(role, scope).init())}")


@memory.command()
@click.argument("role")
@_kind
@click.argument("text")
@click.option("--scope", type=_SCOPE, help="`user` shows a semantic entry to every project. Default: this one only.")
def write(role: str, kind: Kind, text: str, scope: Scope | None) -> None:
    """Remember TEXT, or standard input if it is -."""
    text = (sys.stdin.buffer.read().decode(errors="replace") if text == "-" else text).strip()
    if not 0 < len(text) <= LONGEST_CONTENT:
        raise click.UsageError(f"A memory is 1 to {LONGEST_CONTENT:,} characters, and this is {len(text):,}.")
    if scope != "user":
        asyncio.run(_memory(role, scope).write(kind, text))
    elif kind == "semantic":
        asyncio.run(_memory(role, scope).write_for_every_project(text))
    else:
        raise click.UsageError(f"The user scope holds only semantic memory, since {kind} memory is about one project.")
    click.echo(f"Remembered for {'every' if scope == 'user' else 'this'} project")


@memory.command()
@click.argument("role")
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False), required=False)
@click.option("--scope", type=_SCOPE, help="Default: all three.")
@click.option("--about", metavar="TASK", help="Only what would be recalled for this task, best first.")
def read(role: str, kind: Kind | None, scope: Scope | None, about: str | None) -> None:
    """Print entries as JSON Lines."""
    remembered = _memory(role, scope)
    entries = asyncio.run(remembered.read(*([kind] if kind else KINDS), scope=scope))
    if about is not None:
        entries = [entry for entry in asyncio.run(remembered.search(about)) if entry in entries]
    click.echo("".join(entry.line() for entry in entries), nl=False)


@memory.command()
@click.argument("role")
@click.argument("to_role")
def transfer(role: str, to_role: str) -> None:
    """Copy a role's semantic memory to another role in this project."""
    receiver = asyncio.run(load_role(LocalHost(os.environ), project_folder_here(), to_role))
    copied = asyncio.run(_memory(role, "project").transfer(receiver.agent_type))
    click.echo(f"Copied {copied} new {'entry' if copied == 1 else 'entries'} to {receiver.name}")


@memory.command()
def model() -> None:
    """Download the encoder that finds memories by meaning. `crewcall models` does too."""
    from bridge.network import settle_network
    from core.hub import show_progress

    settle_network(load_settings())
    show_progress()
    download_encoder()
    click.echo(f"The memory encoder {MODEL} is ready.")


def _memory(role_name: str, scope: Scope | None) -> Memory:
    host, folder = LocalHost(os.environ), project_folder_here()
    role = asyncio.run(load_role(host, folder, role_name))
    return Memory(host, folder, role.agent_type, scope or role.memory, load_settings().home, Encoder())
