"""Dictating to one agent."""

from bridge.conversation.context import Context
from bridge.conversation.handlers import Action, Handlers
from bridge.messages.reply import Reply
from intents import Command, Intent


def focus(ctx: Context, command: Command) -> Reply:
    agent = ctx.agent(command)
    ctx.remember(focus=agent.id)
    return Reply(
        f"You're talking to {agent.name}. All but commands goes there until “stop talking to {agent.name}”.",
        agent_id=agent.id,
    )


def unfocus(ctx: Context, command: Command) -> Reply:
    if (focused := ctx.memory.focus) is None:
        return Reply("You weren't talking to any agent.")
    ctx.remember(focus=None)
    return Reply(f"You're no longer talking to {ctx.crew.agents.roster.get(focused).name}.")


HANDLERS = Handlers(
    actions={
        Intent.FOCUS: Action(focus, "Send everything to one agent", "talk to {agent} from now on"),
        Intent.UNFOCUS: Action(unfocus, "Stop doing that", "stop dictating", targets=lambda ctx, command: []),
    }
)
