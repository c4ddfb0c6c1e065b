"""Listing projects, adding one from the chat, and cloning or making a new one."""

import re
from pathlib import Path

from bridge.commands.landing import start
from bridge.conversation.context import Context
from bridge.conversation.handlers import Act, Handlers, Proposal
from bridge.messages.reply import Reply
from bridge.wording.hosts import on_host
from bridge.wording.phrases import aloud, count, first_that_fits, listed
from core.errors import ProjectPathGone
from core.hosts import LOCAL, Host
from core.landing.jobs import JobKind, Terms
from core.landing.new_projects import read_new_project, require_free
from core.landing.remotes import without_credentials
from core.machines.places import split_place
from core.projects.registry import existing_folder
from intents import Command, Intent

handlers = Handlers()
HOW_TO_ADD = "Send /addproject and the folder's full path, with “as NAME” after it if you like."
LONGEST_PATH = 1000
_PLACE = r"[\"'“‘]?([\w.-]+:(?!//))?[\"'“‘]?(/|~/)[^\0]*$"
_QUOTES = "\"'“”‘’ "


@handlers.command(Intent.PROJECTS, help="List projects", describe="list the projects", reads_only=True)
def projects(ctx: Context, command: Command) -> Reply:
    registry, there = ctx.crew.projects, f" on {command.host}" if command.host else ""
    if not (known := registry.on(command.host) if command.host else registry.all()):
        return Reply(f"There are no projects{there} yet.", _how_to_add(ctx))
    names = [aloud(name) for name in ([one.name for one in known] if command.host else registry.names())]
    opening = f"You have {count(len(names), 'project')}{there}"
    return Reply(
        first_that_fits(f"{opening}: {listed(names)}.", f"{opening}."),
        "\n".join(f"{project.name}{on_host(ctx.crew, project.host)}: {project.path}" for project in known),
    )


@handlers.proposal(Intent.ADD_PROJECT, help="Clone a URL, or make an empty project", describe="add a project")
async def new_project(ctx: Context, command: Command) -> Proposal | Reply:
    wanted = read_new_project(command.text or "")
    if not wanted.url and re.search(r"\bclone\b", ctx.message.text.replace(command.text or "", ""), re.IGNORECASE):
        return Reply("I need the repository's whole URL.", "For example: clone https://example.com/acme/widgets.git")
    host = await _reached(ctx, command.host or LOCAL)
    where = on_host(ctx.crew, host.name)
    if not (roots := [root for root in ctx.crew.projects.roots[host.name] if await host.is_folder(root)]):
        return Reply(f"There is no project root{where} to put it in.", _how_to_get_a_root(ctx, host.name))
    await require_free(host, folder := await host.real_path(roots[0]) / wanted.name)
    terms = Terms(JobKind.ADD_PROJECT, url=wanted.url, folder=str(folder), host=host.name)
    source = without_credentials(wanted.url or "")
    deed = f"clone {aloud(wanted.name)}" if source else f"make an empty project called {aloud(wanted.name)}"
    detail = f"From {source}\nInto {folder}" if source else f"In {folder}"
    return Proposal(deed + where, detail, [str(folder)], lambda: start(ctx, terms))


def _how_to_add(ctx: Context) -> str:
    return HOW_TO_ADD + " On another host, write HOST:PATH." * ctx.crew.machines.are_several


def _how_to_get_a_root(ctx: Context, host: str) -> str:
    here = "Set CREWCALL_PROJECT_ROOTS, and restart crewcall."
    cure = here if host == LOCAL else f"At the desk, run `crewcall host add {host} --root PATH`."
    others = [f"“on {one.name}”" for one in ctx.crew.machines if one.name != host and ctx.crew.projects.roots[one.name]]
    return f"{cure} Or say it again with {listed(others, 'or')}." if others else cure


async def _reached(ctx: Context, name: str) -> Host:
    ctx.crew.placement.require_reach(name)
    await (host := ctx.crew.machines.listed(name).host).reach()
    return host


@handlers.slash("addproject", help="Add a project: /addproject [HOST:]PATH [as NAME]")
async def add_project(ctx: Context, words: str) -> Reply | Act:
    if len(words.strip()) > LONGEST_PATH or not re.match(_PLACE, words.strip()):
        return Reply("Which folder?", _how_to_add(ctx))
    on, path = split_place(words.strip().lstrip(_QUOTES), ctx.crew.machines.records)
    folder, name = await _folder_and_name(await _reached(ctx, on), path)

    def add() -> Reply:
        added = aloud(ctx.crew.projects.add(folder, name, host=on).name)
        return Reply(f"Added {added}{on_host(ctx.crew, on)}.", f"Say “start an agent for {added}”.")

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
