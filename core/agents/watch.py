"""Compares the store with what is really there. No hook fires on Escape, on most dialogs, or when tmux dies."""

import contextlib
import time
from dataclasses import dataclass, field
from pathlib import Path

from core.agents.agent import Agent, Reason, State
from core.agents.ending import Ending
from core.agents.follower import Follower
from core.agents.requests import Requests
from core.agents.roster import Roster
from core.errors import ToolUnusable
from core.kinds.request import Outcome
from core.machines import Machines

_SETTLE_SECONDS = 0.7
_RESTING_AFTER_SECONDS = 8


@dataclass
class Watch:
    machines: Machines
    roster: Roster
    requests: Requests
    follower: Follower
    ending: Ending
    _missed_once: set[str] = field(default_factory=set)

    async def look_at(self, agent: Agent) -> None:
        await self.follower.catch_up(agent.id)
        if not (agent := self.roster.get(agent.id)).is_live or agent.pane is None or agent.ending:
            return
        if agent.profile.adopted and not await self.ending.is_running(agent):
            self.ending.retire(agent, Reason.EXITED)
            return
        await self.notice_withdrawn(agent)
        await self.notice_move(agent)
        with contextlib.suppress(ToolUnusable):
            if await self._is_gone(agent):
                # Its last reports, written as it went, may say more.
                await self.follower.catch_up(agent.id)
                self.ending.retire(agent, Reason.DIED)
            elif agent.ready_at:
                await self._correct_state(self.roster.get(agent.id))

    async def notice_withdrawn(self, agent: Agent) -> None:
        for request in self.requests.open(agent):
            is_withdrawn = await self.machines.kind_of(agent).is_asking(agent.session, request) is False
            # One that died has not been answered.
            if is_withdrawn and await self.ending.is_running(agent) and self.requests.get(request.id).outcome is None:
                self.requests.decide(request, Outcome.ELSEWHERE)

    async def notice_move(self, agent: Agent) -> None:
        host, process = self.machines.of(agent).host, await self.ending.process_of(agent) if agent.is_live else None
        if process and process.folder not in (None, agent.works_in) and await host.is_folder(process.folder or Path()):
            moved_to = None if process.folder == await host.real_path(agent.folder) else process.folder
            if moved_to != agent.moved_to:
                self.roster.note(agent, moved_to=moved_to and str(moved_to))

    def is_resting(self, agent: Agent) -> bool:
        """Idle for a while, and sure to report through a hook when it next has work."""
        is_in_doubt = agent.ending or agent.profile.adopted or agent.tag in self._missed_once
        is_quiet = time.time() - max(agent.since, agent.active_at or 0) > _RESTING_AFTER_SECONDS
        return agent.state is State.IDLE and is_quiet and not is_in_doubt

    async def _is_gone(self, agent: Agent) -> bool:
        """One failed look is not a death."""
        missed_before = agent.tag in self._missed_once
        self._missed_once.discard(agent.tag)
        if await self.ending.is_running(agent) or agent.tag in await self.machines.of(agent).tmux.tagged_panes(
            agent.socket
        ):
            return False
        if not missed_before:
            self._missed_once.add(agent.tag)
        return missed_before

    async def _correct_state(self, agent: Agent) -> None:
        if self.requests.unclosed(agent) or time.time() - max(agent.since, agent.active_at or 0) < _SETTLE_SECONDS:
            return
        if (
            activity := await self.machines.kind_of(agent).activity(
                agent.session, may_look=agent.state is not State.IDLE
            )
        ) is None:
            return
        seen = State(activity.state)
        if seen is State.WAITING and agent.reason is Reason.DIALOG and (activity.since or 0) > agent.since:
            # One dialog was answered and another has opened, between two looks.
            self.roster.move(agent, State.WORKING if agent.is_mid_task else State.IDLE)
            agent = self.roster.get(agent.id)
        if seen is agent.state:
            return
        screen = await self.machines.kind_of(agent).screen(agent.session) if seen is State.WAITING else None
        await self.follower.catch_up(agent.id)
        now = self.roster.get(agent.id)
        if (now.since, now.active_at) != (agent.since, agent.active_at):
            return
        if screen is None:
            self.roster.move(agent, seen)
        elif screen.has_dialog:
            self.roster.move(agent, seen, Reason.DIALOG, screen=screen.coloured)
