"""Ends an agent: by its own exit command first, whatever is on its screen, then by signals."""

import asyncio
import contextlib
import signal
import time

from core import events
from core.agents.agent import Agent, Reason, State
from core.agents.orders import UNDER_WAY, Orders, Stage
from core.agents.requests import Requests
from core.agents.roster import Roster
from core.background import Background
from core.errors import CrewError, ToolUnusable
from core.hosts import Tmux
from core.hosts.host import Process
from core.kinds.kind import AgentKind
from core.kinds.request import Outcome
from core.store import EventLog, Store

EXIT_SECONDS = 5
SIGNAL_SECONDS = 2


class Ending:
    def __init__(
        self,
        store: Store,
        events: EventLog,
        background: Background,
        kind: AgentKind,
        tmux: Tmux,
        roster: Roster,
        orders: Orders,
        requests: Requests,
        socket: str,
    ) -> None:
        self._store = store
        self._events = events
        self._background = background
        self._kind = kind
        self._tmux = tmux
        self._host = tmux.host
        self._roster = roster
        self._orders = orders
        self._requests = requests
        self._socket = socket

    async def process_of(self, agent: Agent) -> Process | None:
        return await self._host.running(agent.pid, agent.active_at or agent.launched_at)

    async def is_running(self, agent: Agent) -> bool:
        """Whether its process is there, whatever has become of its pane."""
        return await self.process_of(agent) is not None

    async def shut_down(self, agent: Agent) -> None:
        def is_over() -> bool:
            return self._roster.current(agent) is None

        if agent.pane is None:
            return self.retire(agent, Reason.KILLED)
        if agent.profile.adopted:
            return await self._end_adopted(agent)
        with self._store.transaction():
            for request in self._requests.open(agent):
                self._requests.decide(request, Outcome.ENDED)
        await self._roster.changed.until(lambda: not self._requests.unclosed(agent), SIGNAL_SECONDS)
        with contextlib.suppress(ToolUnusable):
            if agent.ready_at and await self._kind.ask_to_exit(agent.session):
                await self._roster.changed.until(is_over, EXIT_SECONDS)
        with contextlib.suppress(ToolUnusable):
            for number in (signal.SIGTERM, signal.SIGKILL):
                if not is_over():
                    for child in await self._host.children(await self._tmux.process_id(agent.pane), recursive=True):
                        await self._host.send_signal(child.pid, number)
                    await self._roster.changed.until(is_over, SIGNAL_SECONDS)
        if not is_over() and agent.pid and await self.is_running(agent):
            # It has outlived its pane, or tmux is out of reach.
            await self._host.send_signal(agent.pid, signal.SIGKILL)
        with contextlib.suppress(ToolUnusable):
            await self._tmux.close(agent.pane)
        return self.retire(agent, Reason.KILLED)

    def retire(self, agent: Agent, reason: Reason, failure: CrewError | None = None) -> None:
        """Records that the agent has ended, and what became of all that waited on it."""
        with self._store.transaction():
            if (now := self._roster.current(agent)) is None:
                return
            relaunching = now.ending is Reason.RELAUNCHING
            if not relaunching:
                self._roster.move(now, State.ENDED, now.ending or reason, failure=failure)
            for request in self._requests.unclosed(now):
                self._requests.close(request, Outcome.ENDED)
            for order in self._orders.at(now, Stage.QUEUED, *UNDER_WAY, Stage.RECEIVED):
                if order.state not in (Stage.QUEUED, Stage.TYPING):
                    self._orders.conclude(order, events.OrderUnsure(cause=f"{now.name} has ended."))
                elif relaunching:
                    self._orders.mark(order, Stage.QUEUED)
                else:
                    self._orders.conclude(order, events.OrderFailed(cause=f"{now.name} has ended."))
            self._store.after_commit(lambda: self._background.spawn(self._kind.forget(now.tag)))
            if relaunching:
                self._roster.change_profile(now, adopted=False, arguments=())
                self._roster.reopen(now, self._socket, now.origin)

    async def _end_adopted(self, agent: Agent) -> None:
        """The pane and its shell are the person's, so only the agent's program is ended."""

        async def wait_for_exit(seconds: float) -> None:
            deadline = time.monotonic() + seconds
            while await self.is_running(agent) and time.monotonic() < deadline:
                await asyncio.sleep(0.05)

        if agent.ending is Reason.RELAUNCHING and not await self._may_reopen(agent):
            return
        with contextlib.suppress(ToolUnusable):
            if await self.is_running(agent) and await self._kind.ask_to_exit(agent.session):
                await wait_for_exit(EXIT_SECONDS)
        for number in (signal.SIGTERM, signal.SIGKILL):
            if agent.pid and await self.is_running(agent):
                await self._host.send_signal(agent.pid, number)
                await wait_for_exit(SIGNAL_SECONDS)
        self.retire(agent, Reason.KILLED)

    async def _may_reopen(self, agent: Agent) -> bool:
        """Not over a draft or a dialog, which would be lost. Its permission mode is carried over."""
        with contextlib.suppress(ToolUnusable):
            screen = await self._kind.screen(agent.session)
            if not (screen.has_unsent_text or screen.has_dialog or await self._kind.is_busy(agent.session)):
                self._roster.change_profile(agent, permission_mode=screen.permission_mode)
                return True
        with self._store.transaction():
            self._roster.note(agent, ending=None)
            self._events.record(events.AgentNotReopened(agent_id=agent.id, origin=agent.origin))
        return False
