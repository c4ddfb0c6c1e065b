"""What has gone wrong for an agent, read from the store, so that every browser shows the same while it holds."""

import time
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal
from zoneinfo import ZoneInfo

from bridge.channels.web.bodies import Body
from bridge.wording.agents import failure
from bridge.wording.phrases import spoken_time
from core import events
from core.agents import Agent, Reason, State
from core.agents.orders import TAKEN_BACK, Kind, Stage
from core.crew import Crew
from core.kinds.kind import Hold
from core.store import Store, StoredEvent

_DISMISSED = "dismissed_notices"
MOST_DISMISSED = 500
_TURNS = (events.TurnFailed, events.TurnFinished, events.AgentWorking, events.AgentCreated)
_FAILURES = (events.OrderFailed, events.OrderUnsure)
_MOST_READ = 50
_HOLDS = {
    Hold.DIALOG: "until you have answered",
    Hold.TYPING: "while someone types at its terminal",
    Hold.DRAFT: "while its input box has a draft",
    Hold.UNRESPONSIVE: "until its terminal responds",
}


class Notice(Body):
    id: int
    """Of the event that caused it."""
    kind: Literal["died", "not_started", "turn_failed", "limited", "undelivered"]
    headline: str
    detail: str


def notices_of(crew: Crew, agent: Agent, zone: ZoneInfo) -> list[Notice]:
    """A plan sees to its own agents."""
    if agent.profile.managed:
        return []
    found = [_stop(crew, agent, zone) if agent.is_live else _end(crew, agent), _undelivered(crew, agent)]
    return [notice for notice in found if notice and notice.id not in crew.store.fact(_DISMISSED, [])]


def dismiss(store: Store, notice_id: int) -> None:
    store.set_fact(_DISMISSED, [*store.fact(_DISMISSED, []), notice_id][-MOST_DISMISSED:])


def why_held(crew: Crew, agent: Agent) -> str | None:
    """What keeps its messages back, beyond its being busy."""
    for order in crew.agents.orders.at(agent, Stage.QUEUED, Stage.PAUSED):
        if order.state is Stage.PAUSED:
            return "since it was interrupted"
        if order.kind is Kind.PROMPT and order.held_for in _HOLDS:
            return _HOLDS[Hold(order.held_for)]
    return None


def _latest(crew: Crew, agent: Agent, *classes: type[events.Event]) -> StoredEvent | None:
    return next(iter(crew.events.latest_of(agent.id, [one.kind for one in classes], after=0, limit=1)), None)


def _end(crew: Crew, agent: Agent) -> Notice | None:
    if agent.reason not in (Reason.DIED, Reason.FAILED) or not (event := _latest(crew, agent, events.AgentEnded)):
        return None
    if agent.reason is Reason.FAILED:
        why = " ".join(filter(None, map(event.data.get, ("cause", "cure"))))
        return Notice(id=event.id, kind="not_started", headline=f"{agent.name} could not start.", detail=why)
    when = " in mid-task" if event.data["was"] in (State.WORKING, State.WAITING) else ""
    detail = "Its program ended without being asked to. Resume brings the conversation back."
    return Notice(id=event.id, kind="died", headline=f"{agent.name} died{when}.", detail=detail)


def _stop(crew: Crew, agent: Agent, zone: ZoneInfo) -> Notice | None:
    event = _latest(crew, agent, *_TURNS) if agent.state is State.IDLE else None
    if not (failed := event and event.as_a(events.TurnFailed)):
        return None
    lines = [failed.said]
    if failed.error == "authentication_failed":
        lines.append(crew.agents.kind_of(agent).login_cure)
    if stop := crew.health.limit_stops.of(agent):
        if stop.resets_at and stop.resets_at > (now := time.time()):
            lines.append(f"It resets {spoken_time(stop.resets_at, now, zone)}.")
        lines.append("It will carry on by itself." * stop.carries_on)
    headline, detail = failure(crew, agent, failed.error), "\n".join(filter(None, lines))
    return Notice(id=failed.id, kind="limited" if stop else "turn_failed", headline=headline, detail=detail)


def _undelivered(crew: Crew, agent: Agent) -> Notice | None:
    """One for all since the last that was dismissed. A message leaves it once the same words have got through."""
    dismissed = set(crew.store.fact(_DISMISSED, []))
    failures = takewhile(lambda event: event.id not in dismissed, _recent(crew, agent, _FAILURES, after=0))
    if not (lost := [event for event in failures if event.data.get("cause") != TAKEN_BACK]):
        return None
    orders = crew.agents.orders
    received = _recent(crew, agent, (events.OrderReceived,), after=lost[-1].id)
    last_received = {order.text: one.id for one in reversed(received) if (order := orders.find(one.data["order"]))}
    found = {
        order: event
        for event in reversed(lost)
        if (order := orders.find(event.data["order"])) and order.kind is Kind.PROMPT
        if order.state in (Stage.FAILED, Stage.UNSURE) and last_received.get(order.text, 0) < event.id
    }
    if not found:
        return None
    subject, was = ("A message", "was") if len(found) == 1 else (f"{len(found)} messages", "were")
    fate = f"{was} not delivered to" if all(one.state is Stage.FAILED for one in found) else "may not have reached"
    whys = (" ".join(filter(None, map(one.data.get, ("cause", "cure")))) for one in found.values())
    paragraphs = [*dict.fromkeys(why or "It gave no receipt." for why in whys)]
    detail = "\n\n".join([*paragraphs, *(f"Your message: {order.text}" for order in found)])
    return Notice(id=lost[0].id, kind="undelivered", headline=f"{subject} {fate} {agent.name}.", detail=detail)


def _recent(crew: Crew, agent: Agent, classes: Sequence[type[events.Event]], after: int) -> list[StoredEvent]:
    return crew.events.latest_of(agent.id, [one.kind for one in classes], after=after, limit=_MOST_READ)
