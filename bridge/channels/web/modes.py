"""Each agent's permission mode. Only its screen knows, since the person can change it at the terminal."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from core import events
from core.agents import Agent, Agents, State
from core.background import Background
from core.errors import CrewError, OutOfReach

FRESH_SECONDS = 20
# A screen that is caught half drawn shows no mode.
_PAUSES_BEFORE_LOOKS = (0, 0.3, 1)
_MAY_CHANGE_IT = (events.StateChanged, events.ModeSwitched, events.CommandTyped, events.RequestClosed)


@dataclass
class Modes:
    """Screens are read only while somebody asks, and nobody waits for them."""

    agents: Agents
    background: Background
    on_change: Callable[[], None]
    _seen: dict[int, str] = field(default_factory=dict)
    _read_at: dict[int, float] = field(default_factory=dict)

    def of(self, agent: Agent) -> str | None:
        return self._seen.get(agent.id) if agent.is_live else None

    def on_event(self, event: events.Event) -> None:
        if isinstance(event, _MAY_CHANGE_IT):
            self._read_at.pop(event.agent_id, None)
        if isinstance(event, events.AgentEnded | events.AgentCreated):
            self._seen.pop(event.agent_id, None)

    def refresh(self, agents: Iterable[Agent]) -> None:
        now = time.time()
        for agent in agents:
            is_readable = agent.is_live and agent.ready_at and not agent.out_of_reach
            if is_readable and now - self._read_at.get(agent.id, 0) > FRESH_SECONDS:
                self._read_at[agent.id] = now
                self.background.kick(("mode", agent.id), partial(self._read, agent.id))

    async def _read(self, agent_id: int) -> None:
        for pause in _PAUSES_BEFORE_LOOKS:
            await asyncio.sleep(pause)
            agent = self.agents.roster.get(agent_id)
            with contextlib.suppress(CrewError, OutOfReach):
                if mode := (await self.agents.screen(agent)).permission_mode:
                    if mode != self.of(agent):
                        self._seen[agent.id] = mode
                        self.on_change()
                    return
            # A dialog hides the mode, which then stays as it was.
            if agent.state is State.WAITING or not agent.is_live:
                return
