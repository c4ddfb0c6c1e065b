"""One quiet message for a long turn, edited in place."""

import time
from dataclasses import replace

from bridge.conversation.scene import Scene
from bridge.conversation.subject import Subject, on
from bridge.messages.message import TERMINAL
from bridge.messages.reply import Priority, Reply
from bridge.wording.phrases import duration
from core import events
from core.agents import Agent

LOOK_SECONDS = 2
EDIT_SECONDS = 15


async def _show_long_turns(scene: Scene) -> None:
    for agent in scene.crew.agents.roster.working():
        if agent.at_desk or agent.profile.managed or agent.turn_started_at is None:
            continue
        seconds = time.time() - agent.turn_started_at
        shown = scene.crew.store.fact(f"progress:{agent.id}")
        if seconds < scene.settings.progress_after or (shown and time.time() - shown["at"] < EDIT_SECONDS):
            continue
        reply = _card(
            agent,
            f"{agent.name} is working: {duration(seconds)} so far.",
            f"progress:{agent.id}:{agent.turn_started_at}",
        )
        with scene.crew.store.transaction():
            scene.crew.store.set_fact(
                f"progress:{agent.id}", {"card": reply.card, "at": time.time(), "began": agent.turn_started_at}
            )
            detail = f"Now: {agent.activity}" if agent.activity else ""
            replace(scene, cause=scene.inbox.of_origin(agent.origin)).announce(replace(reply, detail=detail))


def _turn_over(scene: Scene, event: events.StateChanged) -> None:
    if shown := scene.crew.store.fact(f"progress:{event.agent_id}"):
        scene.crew.store.set_fact(f"progress:{event.agent_id}", None)
        agent = scene.crew.agents.roster.get(event.agent_id or 0)
        over = _card(agent, f"{agent.name} worked for {duration(event.at - shown['began'])}.", shown["card"])
        for entry in scene.outbox.cards(shown["card"]):
            if entry.chat != TERMINAL:
                scene.outbox.revise(entry, over)


def _card(agent: Agent, headline: str, card: str) -> Reply:
    return Reply(headline, card=card, agent_id=agent.id, priority=Priority.COSMETIC, silent=True)


SUBJECT = Subject(
    notices=(on(events.AgentIdle, _turn_over), on(events.AgentEnded, _turn_over)),
    chores=((LOOK_SECONDS, _show_long_turns),),
)
