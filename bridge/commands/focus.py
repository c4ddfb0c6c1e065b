"""Dictating to one agent."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Handlers
from bridge.messages.reply import Reply
from intents import Command, Intent

handlers = Handlers()


@handlers.command(Intent.FOCUS, help="Send everything to one agent", describe="talk to {agent} from now on")
def focus(ctx: Context, command: Command) -> Reply:
    agent = ctx.agent(command)
    ctx.remember(focus=agent.id)
    return Reply(
        f"You're talking to {agent.name}. All but commands goes there until “stop talking to {agent.name}”.",
        agent_id=agent.id,
    )


@handlers.command(Intent.UNFOCUS, help="Stop doing that", describe="stop dictating", targets=lambda ctx, command: [])
def unfocus(ctx: Context, command: Command) -> Reply:
    if (focused := ctx.memory.focus) is None:
        return Reply("You weren't talking to any agent.")
    ctx.remember(focus=None)
    return Reply(f"You're no longer talking to {ctx.roster.get(focused).name}.")
