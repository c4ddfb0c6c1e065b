import asyncio
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import click

from bridge.home import database_path
from bridge.settings import Settings, load_settings
from bridge.setup.repositories import add_project, current_projects
from core.errors import UnknownProject
from core.hosts import LOCAL
from core.kinds.names import KIND_NAMES
from core.machines.home import user_folder_of
from core.machines.places import split_place
from core.machines.records import HostRecords
from core.projects import Project, Projects
from core.store import Store


@click.group()
def project() -> None:
    """Add, list and remove projects. The service may be up or down."""


@project.command()
@click.argument("place", metavar="[HOST:]PATH")
@click.option("--name", help="What to call it. Default: the folder's name.")
@click.option("--setup", metavar="CMD", help="Prepares a fresh worktree of the project.")
@click.option("--check", metavar="CMD", help="Tests the project.")
@click.option("--kind", type=click.Choice([*KIND_NAMES, "default"], case_sensitive=False), help="Of its new agents.")
def add(place: str, name: str | None, setup: str | None, check: str | None, kind: str | None) -> None:
    """Add a folder, here or on a host, or change what is given for one that is known."""
    with _opened() as (settings, projects, hosts):
        host, path = split_place(place, hosts, is_here=os.path.lexists(place))
        if host == LOCAL:
            added = add_project(projects, Path(path), name, setup, check)
        else:
            from bridge.setup.hosts import folder_on

            folder = asyncio.run(folder_on(settings, hosts.named(host), Path(path)))
            added = projects.add(folder, name, setup, check, host=host)
        if kind:
            projects.set_kind(added, None if kind == "default" else kind)
    click.echo(f"Added {added.name} ({added.place})")


@project.command("list")
def list_projects() -> None:
    """Print each project's name and folder."""
    with _opened() as (_, projects, _):
        known = projects.all()
    for one in known:
        click.echo(f"{one.name}\t{one.place}{'' if one.has_folder else '  (folder is gone)'}")
    if not known:
        click.echo("No projects yet. Add one with `crewcall project add PATH`.", err=True)


@project.command()
@click.argument("name_or_path", metavar="[HOST:]NAME_OR_PATH")
def remove(name_or_path: str) -> None:
    """Forget a project. Its folder and its agents are left alone."""
    with _opened() as (_, projects, hosts):
        found, *others = _meant(projects, hosts, name_or_path)
        if others:
            choices = " or ".join(f"{one.host}:{one.name}" for one in (found, *others))
            raise click.ClickException(f"{found.name} is on several hosts. Say which: {choices}.")
        projects.remove(found)
    click.echo(f"Removed {found.name}{'' if found.host == LOCAL else f' on {found.host}'}")


def _meant(projects: Projects, hosts: HostRecords, given: str) -> list[Project]:
    """It asks no host, so a project on one that is out of reach can be removed."""
    if any(one.name == given for one in projects.all()):
        return projects.matching(given)
    host, rest = split_place(given, hosts, is_here=True)
    path = (
        Path(rest).expanduser().resolve()
        if host == LOCAL
        else user_folder_of(hosts.named(host)) / rest.removeprefix("~/")
    )
    if by_path := [one for one in projects.on(host) if one.path == path]:
        return by_path
    if by_name := [one for one in projects.matching(rest) if rest == given or one.host == host]:
        return by_name
    raise UnknownProject(f"There is no project called {given}.", "`crewcall project list` shows them.")


@contextlib.contextmanager
def _opened() -> Iterator[tuple[Settings, Projects, HostRecords]]:
    settings = load_settings()
    with contextlib.closing(Store(database_path(settings.home))) as store:
        yield settings, current_projects(store, settings), HostRecords(store)
