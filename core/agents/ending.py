"""Ends an agent: by its own exit command first, whatever is on its screen, then by signals."""

import asyncio
import contextlib
import signal
import time
from dataclasses import dataclass
from functools import partial

from core import events
from core.agents.agent import Agent, Reason, State
from core.agents.orders import UNDER_WAY, Orders, Stage
from core.agents.requests import Requests
from core.agents.roster import Roster
from core.background import Background
from core.errors import CrewError, ToolUnusable
from core.hosts.host import Process
from core.kinds.request import Outcome
from core.machines import Machines
from core.machines.links import outage_of
from core.store import EventLog, Store

EXIT_SECONDS = 5
SIGNAL_SECONDS = 2


@dataclass
class Ending:
    store: Store
    event_log: EventLog
    background: Background
    machines: Machines
    roster: Roster
    orders: Orders
    requests: Requests

    async def process_of(self, agent: Agent) -> Process | None:
        return await self.machines.of(agent).host.running(agent.pid, agent.active_at or agent.launched_at)

    async def is_running(self, agent: Agent) -> bool:
        """Whether its process is there, whatever has become of its pane."""
        return await self.process_of(agent) is not None

    def has_never_arrived(self, agent: Agent) -> bool:
        """Its host has been out of reach since before it was asked for, so there is nothing to end there."""
        return (outage := outage_of(self.store, agent.host)) is not None and outage.since < agent.launched_at

    async def shut_down(self, agent: Agent) -> None:
        def is_over() -> bool:
            return self.roster.current(agent) is None

        if agent.pane is None:
            if not (machine := self.machines.of(agent)).is_local and not agent.profile.adopted:
                # The link may have been lost just as its pane was opened.
                with contextlib.suppress(ToolUnusable):
                    if pane := (await machine.tmux.tagged_panes(agent.socket)).get(agent.tag):
                        await machine.tmux.close(pane)
            return self.retire(agent, Reason.KILLED)
        if agent.profile.adopted:
            return await self._end_adopted(agent)
        with self.store.transaction():
            for request in self.requests.open(agent):
                self.requests.decide(request, Outcome.ENDED)
        await self.roster.changed.until(lambda: not self.requests.unclosed(agent), SIGNAL_SECONDS)
        with contextlib.suppress(ToolUnusable):
            if agent.ready_at and await self.machines.kind_of(agent).ask_to_exit(agent.session):
                await self.roster.changed.until(is_over, EXIT_SECONDS)
        with contextlib.suppress(ToolUnusable):
            for number in (signal.SIGTERM, signal.SIGKILL):
                if not is_over():
                    for child in await self.machines.of(agent).host.children(
                        await self.machines.of(agent).tmux.process_id(agent.pane), recursive=True
                    ):
                        await self.machines.of(agent).host.send_signal(child.pid, number)
                    await self.roster.changed.until(is_over, SIGNAL_SECONDS)
        if not is_over() and agent.pid and await self.is_running(agent):
            # It has outlived its pane, or tmux is out of reach.
            await self.machines.of(agent).host.send_signal(agent.pid, signal.SIGKILL)
        with contextlib.suppress(ToolUnusable):
            await self.machines.of(agent).tmux.close(agent.pane)
        return self.retire(agent, Reason.KILLED)

    def retire(self, agent: Agent, reason: Reason, failure: CrewError | None = None) -> None:
        """Records that the agent has ended, and what became of all that waited on it."""
        with self.store.transaction():
            if (now := self.roster.current(agent)) is None:
                return
            relaunching = now.ending is Reason.RELAUNCHING
            if not relaunching:
                self.roster.move(now, State.ENDED, now.ending or reason, failure=failure)
            for request in self.requests.unclosed(now):
                self.requests.close(request, Outcome.ENDED)
            why = f"{now.name}'s host was removed." if reason is Reason.HOST_REMOVED else f"{now.name} has ended."
            for order in self.orders.at(now, Stage.QUEUED, *UNDER_WAY, Stage.RECEIVED, Stage.PAUSED):
                if relaunching and order.state is Stage.PAUSED:
                    continue
                if order.state not in (Stage.QUEUED, Stage.TYPING, Stage.PAUSED):
                    self.orders.conclude(order, events.OrderUnsure(cause=why))
                elif relaunching:
                    self.orders.mark(order, Stage.QUEUED)
                else:
                    self.orders.conclude(order, events.OrderFailed(cause=why))
            self.store.after_commit(lambda: self.background.kick(("forget", now.tag), partial(self._forget, now)))
            if relaunching:
                self.roster.change_profile(now, adopted=False, arguments=())
                self.roster.reopen(now, self.machines.of(now).socket, now.origin)

    async def _forget(self, agent: Agent) -> None:
        with contextlib.suppress(OSError, CrewError):
            await self.machines.kind_of(agent).forget(agent.tag)

    async def _end_adopted(self, agent: Agent) -> None:
        """The pane and its shell are the person's, so only the agent's program is ended."""

        async def wait_for_exit(seconds: float) -> None:
            deadline = time.monotonic() + seconds
            while await self.is_running(agent) and time.monotonic() < deadline:
                await asyncio.sleep(0.05)

        if agent.ending is Reason.RELAUNCHING and not await self._may_reopen(agent):
            return
        with contextlib.suppress(ToolUnusable):
            if await self.is_running(agent) and await self.machines.kind_of(agent).ask_to_exit(agent.session):
                await wait_for_exit(EXIT_SECONDS)
        for number in (signal.SIGTERM, signal.SIGKILL):
            if agent.pid and await self.is_running(agent):
                await self.machines.of(agent).host.send_signal(agent.pid, number)
                await wait_for_exit(SIGNAL_SECONDS)
        self.retire(agent, Reason.KILLED)

    async def _may_reopen(self, agent: Agent) -> bool:
        """Not over a draft or a dialog, which would be lost. Its permission mode is carried over."""
        with contextlib.suppress(ToolUnusable):
            screen = await self.machines.kind_of(agent).screen(agent.session)
            if not (
                screen.has_unsent_text or screen.has_dialog or await self.machines.kind_of(agent).is_busy(agent.session)
            ):
                self.roster.change_profile(agent, permission_mode=screen.permission_mode)
                return True
        with self.store.transaction():
            self.roster.note(agent, ending=None)
            self.event_log.record(events.AgentNotReopened(agent_id=agent.id, origin=agent.origin))
        return False
