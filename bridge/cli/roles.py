import asyncio
import contextlib
import os
from pathlib import Path

import click

from bridge.home import database_path
from bridge.settings import load_settings
from core.errors import CrewError, ToolUnusable
from core.hosts import LOCAL
from core.hosts.local import LocalHost
from core.projects import Project, Projects
from core.projects.locating import find_in_repository
from core.store import Store
from core.teammates.relays import install_relays
from core.teammates.roles import load_role, role_names

_OUTCOMES = {"written": "Wrote {}", "unchanged": "Already installed: {}", "kept": "Kept your own {}"}


@click.group()
def roles() -> None:
    """List the GLM teammates' roles, or offer them to Claude Code as subagents."""


@roles.command("list")
@click.argument("path", type=click.Path(path_type=Path, exists=True, file_okay=False), required=False)
def list_roles(path: Path | None) -> None:
    """Print each role of a project: name, access, thinking, model, memory scope and description."""
    host, folder, faults = LocalHost(os.environ), path or project_folder_here(), []
    for name in asyncio.run(role_names(host, folder)):
        try:
            role = asyncio.run(load_role(host, folder, name))
        except CrewError as error:
            faults.append(str(error))
            continue
        access, thinking = "writes" if role.writes else "reads", "thinks" if role.thinking else "quick"
        click.echo("\t".join([name, access, thinking, role.model or "default model", role.memory, role.description]))
    if faults:
        raise click.ClickException("\n".join(faults))


@roles.command()
@click.argument("path", type=click.Path(path_type=Path), required=False)
def install(path: Path | None) -> None:
    """Write a glm5-* subagent for each role into PATH/.claude/agents. Files that are there are kept."""
    folder = path.expanduser() if path else project_folder_here(in_this_checkout=True)
    for installed in asyncio.run(install_relays(LocalHost(os.environ), folder)):
        click.echo(_OUTCOMES[installed.outcome].format(installed.path))


def project_folder_here(*, in_this_checkout: bool = False) -> Path:
    """The project that `crewcall teammate` would work in. Outside git, the one that was added, or this folder."""
    settings, here = load_settings(), Path.cwd()
    with contextlib.closing(Store(database_path(settings.home))) as store:
        projects = Projects(store, settings.project_roots)
        try:
            home, checkout = asyncio.run(find_in_repository(LocalHost(os.environ), projects, here))
        except ToolUnusable:
            return max((one.path for one in projects.on(LOCAL) if here.is_relative_to(one.path)), default=here)
    return checkout if in_this_checkout else home.path if isinstance(home, Project) else home
