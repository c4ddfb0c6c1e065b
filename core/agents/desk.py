"""Holds an agent's news back while the person is at its terminal, and lets it go once they are not, or do not react."""

import asyncio
import time
from dataclasses import dataclass
from functools import partial
from typing import get_args

from core import events
from core.agents.agent import Agent, Reason, State
from core.agents.follower import Follower
from core.agents.orders import Orders
from core.agents.requests import Requests
from core.agents.roster import Roster
from core.agents.turns import Turns
from core.background import Background, Pulse
from core.errors import OutOfReach, ToolUnusable
from core.hosts.tmux import Presence
from core.kinds.request import Outcome
from core.machines import Machines
from core.store import EventLog, Repair, Row, Store

LOOK_SECONDS = 1
# A key or a prompt this soon after an answer was on its way before the answer could be read.
_REACTION_SECONDS = 2
News = events.TurnFinished | events.TurnFailed | events.LimitStopped | events.RequestOpened | events.AgentWaiting


@dataclass(frozen=True)
class DeskOptions:
    wait: float = 120
    """For a reaction, before the news is told all the same."""
    idle: float = 300
    """With no key for this long, nobody is there."""


@dataclass
class Desk:
    # What a backup still holds may have been told since.
    REPAIRS = (Repair("DELETE FROM desk_news"),)

    store: Store
    event_log: EventLog
    background: Background
    machines: Machines
    roster: Roster
    orders: Orders
    requests: Requests
    turns: Turns
    follower: Follower
    options: DeskOptions

    def __post_init__(self) -> None:
        self._changed = Pulse()

    @property
    def is_away(self) -> bool:
        return bool(self.store.fact("away"))

    @property
    def away_origin(self) -> str | None:
        """Of the message that said so."""
        origin: str | None = (self.store.fact("away") or {}).get("origin")
        return origin

    def leave(self, origin: str | None) -> None:
        self.store.set_fact("away", {"origin": origin})
        self.look_soon()

    def come_back(self) -> None:
        self.store.delete_facts(["away"])

    def holds_back(self, event: News) -> bool:
        """Ask before telling it. If it is held, `DeskNewsDue` follows unless the person reacts to it at the desk."""
        if row := self.store.one("SELECT is_due FROM desk_news WHERE id = ?", event.id):
            return not row["is_due"]
        if not self._may_be_watched(agent := self.roster.get(event.agent_id), event):
            return False
        # An event is recorded late when the service has been down.
        happened_at = event.at if isinstance(event, events.AgentWaiting) else min(agent.active_at or event.at, event.at)
        self.store.insert("desk_news", id=event.id, agent_id=agent.id, happened_at=happened_at)
        self.look_soon()
        return True

    def news(self, event_id: int) -> News | None:
        stored = [one for one in self.event_log.after(event_id - 1, 1) if one.id == event_id]
        found = (one.as_a(kind) for one in stored for kind in get_args(News))
        return next(filter(None, found), None)

    def look_soon(self) -> None:
        def look() -> None:
            self._changed.fire()
            for host in {self.roster.get(row[0]).host for row in self.store.all("SELECT agent_id FROM desk_news")}:
                self.background.kick(("desk", host), partial(self._look_until_nothing_is_held, host))

        self.store.after_commit(look)

    def _may_be_watched(self, agent: Agent, event: News) -> bool:
        """Whoever had a hand in the turn from afar is waiting for its news there."""
        # A prompt from the command line can be answered before the agent is seen to be ready.
        is_starting = agent.ready_at is None and (agent.pane is None or isinstance(event, events.AgentWaiting))
        if agent.profile.managed or is_starting:
            return False
        if isinstance(event, events.RequestOpened | events.AgentWaiting):
            began, at_desk = agent.turn_started_at or event.at, agent.at_desk
            at_desk |= self.requests.last_outcome(agent, began) is Outcome.ELSEWHERE
        else:
            began, at_desk = event.began, event.at_desk
        # `at_desk` alone would not do: the transcript can show a prompt after its first request has come.
        return at_desk or not self._is_wanted_afar(agent, began)

    def _is_wanted_afar(self, agent: Agent, since: float) -> bool:
        return self.orders.has_prompted(agent, since) or self.requests.answerer(agent, since) is not None

    def _held_on(self, host: str) -> list[Row]:
        held = self.store.all("SELECT * FROM desk_news ORDER BY id")
        return [row for row in held if self.roster.get(row["agent_id"]).host == host]

    async def _look_until_nothing_is_held(self, host: str) -> None:
        while held := self._held_on(host):
            changed = asyncio.ensure_future(self._changed.wait(LOOK_SECONDS))
            try:
                for agent_id in dict.fromkeys(row["agent_id"] for row in held):
                    try:
                        presence = await self._presence(self.roster.get(agent_id))
                        await self.follower.catch_up(agent_id)
                    except OutOfReach:
                        presence = None
                    for row in held:
                        if row["agent_id"] == agent_id:
                            self._settle(row, presence)
                await changed
            finally:
                changed.cancel()

    async def _presence(self, agent: Agent) -> Presence | None:
        try:
            return await self.machines.of(agent).tmux.presence(agent.pane) if agent.pane and agent.is_live else None
        except ToolUnusable:
            return None

    def _settle(self, row: Row, presence: Presence | None) -> None:
        agent, event, now = self.roster.get(row["agent_id"]), self.news(row["id"]), time.time()
        typed_at = self.turns.last_prompt_time(agent) if agent.at_desk else 0
        if presence and (self.is_away or now - max(presence.active_at, typed_at) >= self.options.idle):
            presence = None
        if event and not self._is_dealt_with(agent, event, row["happened_at"], presence, typed_at):
            has_waited = now - row["happened_at"] >= self.options.wait
            if presence and not has_waited and not self._is_wanted_afar(agent, event.at + 1):
                return
            with self.store.transaction():
                self.store.update("desk_news", row["id"], is_due=True)
                self.event_log.record(events.DeskNewsDue(agent_id=agent.id, event_id=event.id))
                self.store.execute("DELETE FROM desk_news WHERE id = ?", row["id"])
        else:
            self.store.execute("DELETE FROM desk_news WHERE id = ?", row["id"])

    def _is_dealt_with(
        self, agent: Agent, event: News, happened_at: float, presence: Presence | None, typed_at: float
    ) -> bool:
        if isinstance(event, events.RequestOpened):
            return event.request_id not in [request.id for request in self.requests.open(agent)]
        if isinstance(event, events.AgentWaiting):
            return agent.state is not State.WAITING or agent.since > event.at
        if agent.reason is Reason.EXITED and agent.since > happened_at:
            return True
        if presence is None:
            return typed_at > happened_at + _REACTION_SECONDS
        # Detaching takes keys too, so a key counts once they have stayed on after it.
        now, has_pressed = time.time(), presence.pressed_at > happened_at + _REACTION_SECONDS / 2
        has_stayed = now - presence.pressed_at > _REACTION_SECONDS or now - happened_at >= self.options.wait
        return typed_at > happened_at or (has_pressed and has_stayed)
