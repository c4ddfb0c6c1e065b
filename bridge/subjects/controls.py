"""Interrupting, compacting, clearing, switching model, and Claude Code's own slash commands."""

import re

from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Slash, Subject
from bridge.messages.reply import Reply
from bridge.subjects.screens import screen_reply
from bridge.subjects.telling import order_of
from bridge.wording.phrases import clipped
from core.agents.orders import Kind
from core.events import Event
from intents import Command, Intent

_USAGE = "Send /cc, the agent's name and Claude Code's command: /cc Alex /context"


def interrupt(scene: Scene, command: Command) -> None:
    scene.crew.agents.interrupt(scene.agent(command), scene.origin)


def compact(scene: Scene, command: Command) -> None:
    scene.crew.agents.run_slash_command(scene.agent(command), "/compact", scene.origin)


def clear(scene: Scene, command: Command) -> None:
    scene.crew.agents.run_slash_command(scene.agent(command), "/clear", scene.origin)


def model(scene: Scene, command: Command) -> None:
    scene.crew.agents.switch_model(scene.agent(command), command.text or "", scene.origin)


def claude_command(scene: Scene, words: str) -> Reply | None:
    found = re.fullmatch(r"(?:([A-Za-z]+)[,:]?\s+)?(/?\w.*)", words.strip(), re.DOTALL)
    if found is None or not (found[1] or found[2].startswith("/")):
        return Reply("Which agent, and which command?", _USAGE)
    agent = scene.agent_named(found[1] or "")
    scene.crew.agents.run_slash_command(agent, found[2], scene.origin)
    scene.speak_of(agent)
    return None


def _done(scene: Scene, event: Event) -> None:
    agent, order = order_of(scene, event)
    name, result = agent.name, event.data
    match order.kind, order.text:
        case Kind.INTERRUPT, _ if result.get("has_more"):
            headline = f"{name} is interrupted, and goes on to the messages that were queued."
        case Kind.INTERRUPT, _ if result.get("goes_on"):
            headline = f"I tried to interrupt {name}, but the turn has not ended."
        case Kind.INTERRUPT, _:
            headline = f"{name} is interrupted." if result["interrupted"] else f"{name} wasn't working on anything."
        case Kind.STAY, _:
            headline = f"All right, {name} stays stopped when the limit resets."
        case Kind.MODEL, _:
            headline = f"{name} is now on {result['model']}."
        case Kind.SLASH, "/clear" if result["cleared"]:
            headline = f"{name} is cleared, and has a fresh start."
        case Kind.SLASH, "/compact" if result["reacted"]:
            headline = f"{name} is compacting." if agent.is_mid_task else ""
        case Kind.SLASH, _:
            headline = f"I sent {name} the {clipped(order.text[1:], 1, 30).rstrip('…')} command. This is the screen."
            return scene.answer(screen_reply(agent, headline, result["screen"], f"screen:{event.id}"))
        case _:
            headline = ""
    return scene.answer(Reply(headline, agent_id=agent.id)) if headline else None


def _compacted(scene: Scene, event: Event) -> None:
    if event.data["manual"] and not event.data["at_desk"]:
        agent = scene.agent_of(event)
        scene.announce(Reply(f"{agent.name}'s conversation is compacted.", agent_id=agent.id))


def _not_compacted(scene: Scene, event: Event) -> None:
    agent = scene.agent_of(event)
    scene.announce(Reply(f"{agent.name}'s conversation was not compacted.", event.data["reason"], agent_id=agent.id))


SUBJECT = Subject(
    actions={
        Intent.INTERRUPT: Action(interrupt, "Stop the current turn, and keep the agent", "interrupt {agent}"),
        Intent.COMPACT: Action(compact, "Compact an agent's conversation", "compact {agent}"),
        Intent.CLEAR: Action(
            clear,
            "Give an agent a fresh start",
            "clear {agent}",
            concern=lambda scene, command: f"{command.agent} will forget the whole conversation.",
        ),
        Intent.MODEL: Action(model, "Change an agent's model", "switch {agent} to this model"),
    },
    slashes={"cc": Slash(claude_command, "One of Claude Code's own commands: /cc NAME /COMMAND")},
    notices=(("order.done", _done), ("agent.compacted", _compacted), ("agent.not_compacted", _not_compacted)),
)
