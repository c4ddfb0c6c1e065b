"""An agent's changes, and the files of its project."""

from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Attachment, Reply
from bridge.wording.phrases import aloud, at_most, clipped, count
from core.projects.changes import LARGEST_PATCH
from core.projects.project_files import find_files, read_project_file
from intents import Command, Intent

handlers = Handlers()
MOST_FILES_LISTED = 30
MOST_OFFERED = 8


@handlers.command(Intent.DIFF, help="What an agent has changed", describe="show {agent}'s changes", reads_only=True)
async def diff(ctx: Context, command: Command) -> Reply:
    agent = ctx.agent(command)
    changes = await ctx.agents.changes(agent)
    files = changes.files
    if not files:
        return Reply(f"{agent.name} has no uncommitted changes in {aloud(agent.project)}.", agent_id=agent.id)
    lines = at_most(MOST_FILES_LISTED, [f"{file.path} +{file.added} −{file.removed}" for file in files])
    if changes.patch is None:
        lines.append(f"The patch is over {LARGEST_PATCH // 1_000_000} MB, so it is not attached.")
    return Reply(
        f"{count(len(files), 'file')} changed where {agent.name} works: "
        f"{count(sum(file.added for file in files), 'line')} added, {sum(file.removed for file in files):,} removed.",
        "\n".join(lines),
        attachment=Attachment(f"{agent.name}.patch", changes.patch) if changes.patch else None,
        agent_id=agent.id,
    )


@handlers.command(
    Intent.FETCH, help="A file from an agent's project", describe="fetch this from {agent}", reads_only=True
)
async def fetch(ctx: Context, command: Command) -> Reply:
    agent, host = ctx.agent(command), ctx.crew.host
    folder = await ctx.agents.folder_of(agent)
    found = await find_files(host, folder, command.text or "")
    if len(found) > 1:
        choices = [Command(Intent.FETCH, agent.name, text=f"./{path}") for path in found[:MOST_OFFERED]]
        buttons = tuple(command_button(ctx, (choice.text or "")[2:][-60:], choice) for choice in choices)
        return Reply(f"{count(len(found), 'file')} fit that. Which one?", "\n".join(found[:30]), buttons=buttons)
    content, name = await read_project_file(host, folder, found[0]), found[0].rpartition("/")[2]
    if not content:
        return Reply(f"{agent.name}'s {clipped(name, 6, 80)} is empty.", found[0])
    return Reply(
        f"{agent.name}'s {clipped(name, 6, 80)}.", found[0], attachment=Attachment(name, content), agent_id=agent.id
    )
