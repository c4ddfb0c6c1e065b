"""Dictating to one agent."""

from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Subject
from bridge.messages.reply import Reply
from intents import Command, Intent


def focus(scene: Scene, command: Command) -> Reply:
    agent = scene.agent(command)
    scene.remember(focus=agent.id)
    return Reply(
        f"You're talking to {agent.name}. All but commands goes there until “stop talking to {agent.name}”.",
        agent_id=agent.id,
    )


def unfocus(scene: Scene, command: Command) -> Reply:
    if (focused := scene.memory.focus) is None:
        return Reply("You weren't talking to any agent.")
    scene.remember(focus=None)
    return Reply(f"You're no longer talking to {scene.crew.agents.roster.get(focused).name}.")


SUBJECT = Subject(
    actions={
        Intent.FOCUS: Action(focus, "Send everything to one agent", "talk to {agent} from now on"),
        Intent.UNFOCUS: Action(unfocus, "Stop doing that", "stop dictating", targets=lambda scene, command: []),
    }
)
