import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from bridge.home import database_path
from bridge.settings import load_settings
from bridge.setup.repositories import add_project, current_projects
from core.kinds.names import KIND_NAMES
from core.projects import Projects
from core.store import Store


@click.group()
def project() -> None:
    """Add, list and remove projects. The service may be up or down."""


@project.command()
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--name", help="What to call it. Default: the folder's name.")
@click.option("--setup", metavar="CMD", help="Prepares a fresh worktree of the project.")
@click.option("--check", metavar="CMD", help="Tests the project.")
@click.option("--kind", type=click.Choice([*KIND_NAMES, "default"], case_sensitive=False), help="Of its new agents.")
def add(path: Path, name: str | None, setup: str | None, check: str | None, kind: str | None) -> None:
    """Add a folder, or change what is given for one that is known."""
    with _projects() as projects:
        added = add_project(projects, path, name, setup, check)
        if kind:
            projects.set_kind(added, None if kind == "default" else kind)
    click.echo(f"Added {added.name} ({added.path})")


@project.command("list")
def list_projects() -> None:
    """Print each project's name and folder."""
    with _projects() as projects:
        known = projects.all()
    for one in known:
        click.echo(f"{one.name}\t{one.path}{'' if one.has_folder else '  (folder is gone)'}")
    if not known:
        click.echo("No projects yet. Add one with `crewcall project add PATH`.", err=True)


@project.command()
@click.argument("name_or_path")
def remove(name_or_path: str) -> None:
    """Forget a project. Its folder and its agents are left alone."""
    with _projects() as projects:
        known = projects.all()
        by_name = [one for one in known if one.name == name_or_path]
        by_path = [one for one in known if one.path == Path(name_or_path).expanduser().resolve()]
        found = next(iter(by_name + by_path), None) or projects.named(name_or_path)
        projects.remove(found)
    click.echo(f"Removed {found.name}")


@contextlib.contextmanager
def _projects() -> Iterator[Projects]:
    settings = load_settings()
    with contextlib.closing(Store(database_path(settings.home))) as store:
        yield current_projects(store, settings)
