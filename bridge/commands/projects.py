"""Listing projects, and adding one from the chat."""

import re
from pathlib import Path

from bridge.conversation.context import Context
from bridge.conversation.handlers import Action, Handlers, Slash
from bridge.messages.reply import Reply
from bridge.wording.phrases import aloud, count, first_that_fits, listed
from core.errors import ProjectPathGone
from core.files import is_folder
from intents import Command, Intent

HOW_TO_ADD = "Send /addproject and the folder's full path, with “as NAME” after it if you like."
LONGEST_PATH = 1000


def projects(ctx: Context, command: Command) -> Reply:
    known = ctx.crew.projects.all()
    if not known:
        return Reply("There are no projects yet.", HOW_TO_ADD)
    opening = f"You have {count(len(known), 'project')}"
    return Reply(
        first_that_fits(f"{opening}: {listed([aloud(project.name) for project in known])}.", f"{opening}."),
        "\n".join(f"{project.name}: {project.path}" for project in known),
    )


def add_project(ctx: Context, words: str) -> Reply:
    folder, name = words.strip(), None
    if len(folder) > LONGEST_PATH or not re.match(r"[\"'“‘]?(/|~/)[^\0]*$", folder):
        return Reply("Which folder?", HOW_TO_ADD)
    if " as " in folder and not is_folder(Path(folder).expanduser()):
        folder, _, name = folder.rpartition(" as ")
    if not is_folder(path := Path(folder.strip("\"'“”‘’ ")).expanduser().resolve()):
        raise ProjectPathGone(f"{path} is not a folder.", "Give the path of the project's folder.")
    project = ctx.crew.projects.add(path, name)
    return Reply(f"Added {aloud(project.name)}.", f"Say “start an agent for {aloud(project.name)}”.")


HANDLERS = Handlers(
    actions={Intent.PROJECTS: Action(projects, "List projects", "list the projects", reads_only=True)},
    slashes={"addproject": Slash(add_project, "Add a project: /addproject PATH [as NAME]")},
)
