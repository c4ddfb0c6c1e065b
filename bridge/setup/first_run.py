"""What `crewcall run` asks and shows in a terminal before the service starts. Each question is asked once."""

import asyncio
import contextlib
from pathlib import Path

import click

from bridge.channels.telegram.access import Access
from bridge.channels.terminal.prompt import greeting
from bridge.home import database_path
from bridge.settings import Settings, load_settings
from bridge.setup.bot import ask_for_token, show_pairing
from bridge.setup.doctor import missing_tools
from bridge.setup.repositories import current_projects, nearby_repositories, offer_projects
from core.projects import Projects
from core.store import Store


def complete_setup(settings: Settings) -> Settings:
    missing = asyncio.run(missing_tools(settings))
    for error in missing:
        click.secho(f"{error.cause}\n{error.cure}\n", fg="yellow")
    with contextlib.closing(Store(database_path(settings.home))) as store:
        settings = _with_token(settings, store)
        next_step = _see_to_projects(current_projects(store, settings), store)
        # Last, so that the code is still on the screen when the service is there to take it.
        access = Access(store, settings.telegram_allowed_users)
        if settings.telegram_bot_token and not access.users():
            # The code fills a small terminal, so what has scrolled off is said again beside it.
            lacking = " ".join([*(error.cause for error in missing), "`crewcall doctor` gives the cure."])
            remark = "\n\n".join(filter(None, [lacking if missing else next_step, greeting()]))
            show_pairing(settings, access, remark)
        else:
            click.echo(f"{next_step}\n\n{greeting()}".lstrip())
    return settings


def _with_token(settings: Settings, store: Store) -> Settings:
    if settings.telegram_bot_token or store.fact("token_skipped"):
        return settings
    if ask_for_token(settings):
        return load_settings(working_directory=True)
    store.set_fact("token_skipped", True)
    click.echo("Skipped: the chat below works without Telegram. `crewcall pair` connects a bot later.\n")
    return settings


def _see_to_projects(projects: Projects, store: Store) -> str:
    """Returns what a newcomer should do next."""
    if projects.all():
        return ""
    if not store.fact("projects_offered") and (found := nearby_repositories(Path.cwd(), Path.home())):
        offer_projects(projects, found)
        store.set_fact("projects_offered", True)
    if known := projects.all():
        return f"To begin, say: start an agent for {known[0].name}"
    return "There are no projects yet. Add one with `crewcall project add PATH`."
