"""Listing projects, adding one from the chat, and cloning or making a new one."""

import re
from pathlib import Path

from bridge.commands.landing import start
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Handlers, Proposal
from bridge.messages.reply import Reply
from bridge.wording.phrases import aloud, count, first_that_fits, listed
from core.errors import ProjectPathGone
from core.hosts import Host
from core.landing.jobs import Deed, Terms
from core.landing.new_projects import read_new_project, require_free
from core.landing.remotes import without_credentials
from core.projects.registry import existing_folder
from intents import Command, Intent

handlers = Handlers()
HOW_TO_ADD = "Send /addproject and the folder's full path, with “as NAME” after it if you like."
LONGEST_PATH = 1000
_QUOTES = "\"'“”‘’ "


@handlers.command(Intent.PROJECTS, help="List projects", describe="list the projects", reads_only=True)
def projects(ctx: Context, command: Command) -> Reply:
    known = ctx.crew.projects.all()
    if not known:
        return Reply("There are no projects yet.", HOW_TO_ADD)
    opening = f"You have {count(len(known), 'project')}"
    return Reply(
        first_that_fits(f"{opening}: {listed([aloud(project.name) for project in known])}.", f"{opening}."),
        "\n".join(f"{project.name}: {project.path}" for project in known),
    )


@handlers.proposal(Intent.ADD_PROJECT, help="Clone a URL, or make an empty project", describe="add a project")
async def new_project(ctx: Context, command: Command) -> Proposal | Reply:
    wanted, host = read_new_project(command.text or ""), ctx.crew.machines.local.host
    if not wanted.url and re.search(r"\bclone\b", ctx.message.text.replace(command.text or "", ""), re.IGNORECASE):
        return Reply("I need the repository's whole URL.", "For example: clone https://example.com/acme/widgets.git")
    if not (roots := [root for root in ctx.crew.options.project_roots if await host.is_folder(root)]):
        return Reply("There is no project root to put it in.", "Set CREWCALL_PROJECT_ROOTS, and restart crewcall.")
    await require_free(host, folder := await host.real_path(roots[0]) / wanted.name)
    terms, source = Terms(Deed.ADD_PROJECT, url=wanted.url, folder=str(folder)), without_credentials(wanted.url or "")
    deed = f"clone {aloud(wanted.name)}" if source else f"make an empty project called {aloud(wanted.name)}"
    detail = f"From {source}\nInto {folder}" if source else f"In {folder}"
    return Proposal(deed, detail, [str(folder)], lambda: start(ctx, terms))


@handlers.slash("addproject", help="Add a project: /addproject PATH [as NAME]")
async def add_project(ctx: Context, words: str) -> Reply | Act:
    if len(words.strip()) > LONGEST_PATH or not re.match(r"[\"'“‘]?(/|~/)[^\0]*$", words.strip()):
        return Reply("Which folder?", HOW_TO_ADD)
    folder, name = await _folder_and_name(ctx.crew.machines.local.host, words)

    def add() -> Reply:
        added = aloud(ctx.crew.projects.add(folder, name).name)
        return Reply(f"Added {added}.", f"Say “start an agent for {added}”.")

    return add


async def _folder_and_name(host: Host, words: str) -> tuple[Path, str | None]:
    """A folder's own name may have “ as ” in it."""
    try:
        return await existing_folder(host, Path(words.strip().strip(_QUOTES))), None
    except ProjectPathGone:
        folder, _, name = words.strip().rpartition(" as ")
        if not folder:
            raise
        return await existing_folder(host, Path(folder.strip(_QUOTES))), name
