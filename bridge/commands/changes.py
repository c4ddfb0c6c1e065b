"""What has changed in an agent's work tree."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Attachment, Reply
from bridge.wording.phrases import aloud, count
from core.projects.changes import LARGEST_PATCH
from intents import Command, Intent

handlers = Handlers()
MOST_FILES_LISTED = 30


@handlers.command(Intent.DIFF, help="What an agent has changed", describe="show {agent}'s changes", reads_only=True)
async def diff(ctx: Context, command: Command) -> Reply:
    agent = ctx.agent(command)
    changes = await ctx.crew.agents.changes(agent)
    files = changes.files
    if not files:
        return Reply(f"{agent.name} has no uncommitted changes in {aloud(agent.project)}.", agent_id=agent.id)
    lines = [f"{file.path} +{file.added} −{file.removed}" for file in files[:MOST_FILES_LISTED]]
    if len(files) > MOST_FILES_LISTED:
        lines.append(f"…and {len(files) - MOST_FILES_LISTED} more")
    if changes.patch is None:
        lines.append(f"The patch is over {LARGEST_PATCH // 1_000_000} MB, so it is not attached.")
    return Reply(
        f"{count(len(files), 'file')} changed where {agent.name} works: "
        f"{count(sum(file.added for file in files), 'line')} added, {sum(file.removed for file in files):,} removed.",
        "\n".join(lines),
        attachment=Attachment(f"{agent.name}.patch", changes.patch) if changes.patch else None,
        agent_id=agent.id,
    )
