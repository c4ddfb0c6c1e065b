"""Tells a stalled agent from a quiet one."""

import contextlib
import time

from core.agents import Agent, Agents, State
from core.errors import CrewError
from core.machines import Machine

# A tool that is running gets at least this long: a build can be silent for most of an hour.
QUIET_TOOL_SECONDS = 2 * 3600


class Stalls:
    def __init__(self, agents: Agents, machine: Machine, after: float) -> None:
        self._agents = agents
        self._machine = machine
        self._after = after
        self._seen: dict[str, tuple[str | None, float]] = {}

    async def stalled_since(self, now: float, already: set[int | None]) -> dict[int, float]:
        """By agent. Those `already` stalled stay so across a restart of the service, until they show progress."""
        working = [agent for agent in self._agents.roster.live_on(self._machine.name) if agent.state is State.WORKING]
        self._seen = {agent.tag: self._seen[agent.tag] for agent in working if agent.tag in self._seen}
        stalled = {}
        for agent in working:
            last = await self._last_progress(agent, now, first_seen=0 if agent.id in already else now)
            if now - last >= (
                max(self._after, QUIET_TOOL_SECONDS) if await self._is_running_a_tool(agent) else self._after
            ):
                stalled[agent.id] = last
        return stalled

    async def _last_progress(self, agent: Agent, now: float, first_seen: float) -> float:
        """A hook, or new output: a reply that is streaming fires no hook."""
        output, changed_at = self._seen.get(agent.tag, (None, first_seen))
        with contextlib.suppress(CrewError):
            screen = await self._agents.screen(agent)
            if screen.progress is not None:
                output, changed_at = screen.progress, changed_at if output in (None, screen.progress) else now
        self._seen[agent.tag] = (output, changed_at)
        return max(changed_at, agent.active_at or 0, agent.since)

    async def _is_running_a_tool(self, agent: Agent) -> bool:
        began = agent.turn_started_at or agent.since
        children = await self._machine.host.children(agent.pid) if agent.pid and not agent.activity else []
        # Hooks and the status line come and go in a moment, and are not counted.
        return bool(agent.activity) or any(began - 1 <= child.started_at < time.time() - 2 for child in children)
