"""What agents say when a turn ends."""

from dataclasses import replace

from bridge.conversation.commands import command_button
from bridge.conversation.scene import Scene
from bridge.conversation.subject import Action, Arguments, Subject, always_repeatable, on
from bridge.messages.message import main_chat
from bridge.messages.reply import Button, Call, Reply
from bridge.wording.gist import gist
from bridge.wording.long_text import with_long_detail_as_file
from bridge.wording.phrases import HEADLINE_WORDS
from core import events
from core.agents import Agent
from core.agents.turns import Turn
from intents import Command, Intent

LONGEST_COMMENTARY = 200
_FAILURES = {
    "rate_limit": "hit a usage or rate limit",
    "authentication_failed": "can't work: Claude Code's log-in was refused",
    "billing_error": "can't work: the account has a billing problem",
    "server_error": "stopped: the API is overloaded or failing",
    "overloaded": "stopped: the API is overloaded",
    "invalid_request": "stopped: the API refused the request",
    "max_output_tokens": "stopped: the reply ran past the output limit",
}


async def read(scene: Scene, command: Command) -> Reply:
    await scene.crew.agents.catch_up(scene.agent(command))
    agent = scene.agent(command)
    if turn := scene.crew.agents.turns.last_reply(agent):
        return _said(scene, agent, turn, in_full=True)
    return Reply(f"{agent.name} hasn't said anything yet.", agent_id=agent.id)


def _said(scene: Scene, agent: Agent, turn: Turn, card: str | None = None, *, in_full: bool = False) -> Reply:
    """What it said between its tool calls comes too, unless that was only running commentary."""
    earlier = [one.text for one in scene.crew.agents.turns.leading_up_to(turn)]
    is_whole = in_full or not earlier or any(len(text) > LONGEST_COMMENTARY for text in earlier)
    opening, text = gist(turn.text, HEADLINE_WORDS - 1), "\n\n".join([*earlier, turn.text]) if is_whole else turn.text
    reply = Reply(
        f"{agent.name}: {opening}" if opening else f"{agent.name} has answered.",
        "" if opening == text else text,
        "markdown",
        buttons=() if is_whole else (Button("Whole turn", Call("turn.read", {"agent": agent.id, "turn": turn.id})),),
        card=card,
        agent_id=agent.id,
        turn_id=turn.id,
    )
    return with_long_detail_as_file(reply, f"{agent.name}-answer.md")


def _read_whole(scene: Scene, arguments: Arguments) -> Reply:
    agents = scene.crew.agents
    turn = agents.turns.get(arguments["turn"])
    if turn is None:
        return Reply("That turn is no longer kept.", brief=True)
    return _said(scene, agents.roster.get(arguments["agent"]), turn, in_full=True)


def _finished(scene: Scene, event: events.TurnFinished) -> None:
    agent = scene.agent_of(event)
    # An adopted session was adopted in order to be heard from, so its desk turns come too, silently.
    if event.at_desk and not agent.profile.adopted:
        return
    turn = scene.crew.agents.turns.get(event.turn_id or 0)
    nothing = Reply(f"{agent.name} has finished, and said nothing.", card=f"event:{event.id}", agent_id=agent.id)
    # Everyone who had a hand in the turn hears how it ended.
    others = map(scene.inbox.of_origin, scene.crew.agents.orders.origins_since(agent, event.began))
    causes = {
        main_chat(cause.chat): cause
        for cause in others
        if cause and scene.cause and main_chat(cause.chat) != main_chat(scene.cause.chat)
    }
    for cause in (scene.cause, *causes.values()):
        reply = _said(scene, agent, turn, f"turn:{turn.id}") if turn else nothing
        replace(scene, cause=cause).announce(replace(reply, silent=event.at_desk))


def _extended(scene: Scene, event: events.TurnExtended) -> None:
    """The Stop hook has only an answer's last block. The rest can reach the transcript a moment later."""
    agent, card = scene.agent_of(event), f"turn:{event.turn_id}"
    if turn := scene.crew.agents.turns.get(event.turn_id):
        for entry in scene.outbox.cards(card):
            scene.outbox.revise(entry, scene.notifier.without_secrets(_said(scene, agent, turn, card)))


def _interrupted(scene: Scene, event: events.TurnInterrupted) -> None:
    agent = scene.agent_of(event)
    scene.announce(Reply(f"{agent.name} was interrupted at the terminal.", agent_id=agent.id, silent=True))


def failure(agent: Agent, error: str) -> str:
    return f"{agent.name} {_FAILURES.get(error, 'stopped on an API error')}."


def retry_button(scene: Scene, agent: Agent) -> Button:
    return command_button(scene, "Try again", Command(Intent.TELL, agent.name, text="Please continue."))


def _failed(scene: Scene, event: events.TurnFailed) -> None:
    agent, error, said = scene.agent_of(event), event.error, event.said
    # A limit has a message of its own, with the offer to carry on.
    if error != "rate_limit":
        detail = f"{said}\n{scene.crew.agents.kind.login_cure}" if error == "authentication_failed" else said
        buttons = (retry_button(scene, agent),)
        scene.announce(Reply(failure(agent, error), detail, buttons=buttons, agent_id=agent.id, silent=event.at_desk))


SUBJECT = Subject(
    actions={Intent.READ: Action(read, "An agent's last reply", "read {agent}'s last reply", reads_only=True)},
    taps={"turn.read": _read_whole},
    repeatable=always_repeatable("turn.read"),
    notices=(
        on(events.TurnFinished, _finished),
        on(events.TurnExtended, _extended),
        on(events.TurnFailed, _failed),
        on(events.TurnInterrupted, _interrupted),
    ),
)
