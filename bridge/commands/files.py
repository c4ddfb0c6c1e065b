"""The files of an agent's project."""

from bridge.conversation.confirming import command_button
from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Attachment, Reply
from bridge.wording.phrases import clipped, count
from core.projects.project_files import find_files, read_project_file
from intents import Command, Intent

handlers = Handlers()
MOST_OFFERED = 8


@handlers.command(
    Intent.FETCH, help="A file from an agent's project", describe="fetch this from {agent}", reads_only=True
)
async def fetch(ctx: Context, command: Command) -> Reply:
    host = ctx.crew.machines.of(agent := ctx.agent(command)).host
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
