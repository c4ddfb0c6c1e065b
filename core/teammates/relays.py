"""Claude Code subagents that hand their task to a GLM teammate."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import yaml

from core.errors import CrewError, ProjectPathGone
from core.hosts import Host
from core.teammates.roles import AGENTS_FOLDER, RELAY_FIELD, RELAY_VALUE, Role, built_in_roles

_INSTRUCTIONS = """\
You pass one task to a GLM teammate and bring back its answer. Do none of the work yourself.

Run this once with the Bash tool, with a timeout of 600000 ms:

    crewcall teammate {name} 'THE TASK'

The teammate can read the project but not this conversation, so give it the whole task, word for word. Write each
single quote in the task as '\\''.

Reply with what the command printed, unshortened. If it fails, reply with its message and do not try again.
"""
_ABOUT_THE_PATCH = "The teammate edits a copy of the project. Say where its patch is, and do not apply it.\n"


class AgentsFolderUnusable(CrewError):
    pass


@dataclass(frozen=True)
class Installed:
    path: Path
    outcome: Literal["written", "unchanged", "kept"]


def relay_definition(role: Role) -> str:
    fields = {
        "name": role.agent_type,
        "description": f"{role.description} Runs on GLM. Give it a task that makes sense without this conversation.",
        "tools": "Bash",
        "model": "haiku",
        RELAY_FIELD: RELAY_VALUE,
    }
    body = _INSTRUCTIONS.format(name=role.name) + (_ABOUT_THE_PATCH if role.writes else "")
    return f"---\n{yaml.safe_dump(fields, sort_keys=False, width=1000)}---\n\n{body}"


async def install_relays(host: Host, project_folder: Path) -> list[Installed]:
    """A file that is already there is never written to."""
    if not await host.is_folder(project_folder):
        raise ProjectPathGone(f"{project_folder} is not a folder.", "Give the path of the project's folder.")
    folder = project_folder / AGENTS_FOLDER
    if await host.resolve_inside(project_folder, str(AGENTS_FOLDER)) is None:
        raise AgentsFolderUnusable(f"{folder} leads out of the project by a symbolic link.", "Make it a real folder.")
    try:
        await host.make_folder(folder)
        return [await _install(host, folder, role) for role in built_in_roles()]
    except OSError as error:
        cure = "Check that it is a folder that you can write to."
        raise AgentsFolderUnusable(f"{folder} cannot be used: {error.strerror}.", cure) from error


async def _install(host: Host, folder: Path, role: Role) -> Installed:
    path, definition = folder / f"{role.agent_type}.md", relay_definition(role)
    if await host.create(path, definition):
        return Installed(path, "written")
    is_same = (await host.read_text(path) or "").splitlines() == definition.splitlines()
    return Installed(path, "unchanged" if is_same else "kept")
