"""Pictures of an agent's terminal, with keys for a screen that crewcall does not know."""

from bridge.commands.telling import order_of
from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Arguments, Relation, Step, Subject, on
from bridge.messages.reply import Attachment, Button, Call, Priority, Reply
from core import events
from core.agents import Agent, Reason, State
from intents import Command, Intent

_KEYS = {"Escape": "Escape", "↑": "Up", "↓": "Down", "←": "Left", "→": "Right", "Enter": "Enter"}


async def screen(scene: Scene, command: Command) -> Reply:
    agent = scene.agent(command)
    shown = await scene.crew.agents.screen(agent)
    return screen_reply(scene, agent, f"{agent.name}'s screen.", shown.coloured, f"screen:{scene.origin}:{agent.id}")


def screen_reply(
    scene: Scene, agent: Agent, headline: str, coloured: str, card: str, priority: Priority = Priority.ANSWER
) -> Reply:
    shown = scene.crew.agents.kind.read_screen(coloured)
    seen, is_form = {"agent": agent.tag, "seen": shown.fingerprint, "card": card}, shown.has_text_field
    return Reply(
        headline,
        buttons=tuple(Button(label, Call("key", {**seen, "key": key})) for label, key in _KEYS.items()),
        attachment=Attachment(f"{agent.name}.png", coloured.encode(errors="replace"), is_screen=True),
        footer="Reply to this with the words for that field." if is_form else "",
        question=Call("form.words", {"agent": agent.tag}) if is_form else None,
        card=card,
        agent_id=agent.id,
        priority=priority,
    )


def _press(scene: Scene, arguments: Arguments) -> None:
    scene.crew.agents.press(scene.tagged(arguments), arguments["key"], arguments["seen"], scene.origin)


def _pressed(scene: Scene, event: events.KeyPressed) -> None:
    agent = scene.agent_of(event)
    if not (tapped := scene.outbox.button(scene.message.chat, scene.message.text)):
        return
    headline = f"{agent.name}'s screen." if event.pressed else "The screen had changed, so I didn't press Enter."
    scene.answer(screen_reply(scene, agent, headline, event.screen, tapped[1].call.arguments["card"]))


def _fill(scene: Scene, arguments: Arguments, relation: Relation) -> Step | None:
    if relation is not Relation.REPLY:
        return None
    return lambda: scene.crew.agents.fill_form(scene.tagged(arguments), scene.message.text, scene.origin)


def _filled(scene: Scene, event: events.FormFilled) -> None:
    agent, order = order_of(scene, event)
    if event.screen:
        scene.answer(
            screen_reply(scene, agent, f"{agent.name}'s form is still open.", event.screen, f"screen:{event.id}")
        )
    elif event.filled:
        scene.answer(Reply(f"{agent.name} has your answer.", agent_id=agent.id))
    else:
        scene.answer(Reply(f"That form is no longer open, so {agent.name} did not get this:", order.text))


def _unknown_dialog(scene: Scene, event: events.AgentWaiting) -> None:
    agent = scene.agent_of(event)
    # A dialog that opens in an idle agent was opened by a person.
    blocks_work = event.was == State.WORKING or agent.ready_at is None
    if event.reason == Reason.DIALOG and event.screen and blocks_work:
        headline = f"{agent.name} needs you: Claude Code is showing a dialog."
        scene.announce(screen_reply(scene, agent, headline, event.screen, f"screen:{event.id}", Priority.BLOCKING))


SUBJECT = Subject(
    actions={
        Intent.SCREEN: Action(screen, "A picture of an agent's terminal", "show {agent}'s screen", reads_only=True)
    },
    taps={"key": _press},
    repeatable={"key": lambda scene, arguments: arguments["key"] not in ("Escape", "Enter")},
    answers={"form.words": _fill},
    notices=(on(events.KeyPressed, _pressed), on(events.FormFilled, _filled), on(events.AgentWaiting, _unknown_dialog)),
)
