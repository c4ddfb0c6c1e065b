"""Takes an agent from a row in the store to its program waiting for a prompt."""

import asyncio
import json
import os
import shlex
import time
from dataclasses import dataclass, field
from pathlib import Path

from core import events
from core.agents.agent import Agent, Reason, State
from core.agents.desk import DeskOptions
from core.agents.ending import Ending
from core.agents.follower import Follower
from core.agents.orders import Orders
from core.agents.roster import Roster
from core.agents.tasks import Retitle
from core.agents.turns import Turns
from core.errors import CrewError, ProjectPathGone, Refused, ToolUnusable
from core.hosts.versions import require_tmux
from core.kinds.kind import Hold, Launch, Startup
from core.machines import Machines
from core.projects import Projects
from core.store import EventLog, Store

# After this long, whatever is on the screen is shown to the person.
SLOW_START_SECONDS = 30
_LOOK_SECONDS = 0.1
_NO_CREWCALL = """#!/bin/sh
echo "crewcall runs on another machine, and cannot be called from this one. The user can ask it in their chat." >&2
exit 1
"""


@dataclass(frozen=True)
class AgentOptions:
    permission_mode: str | None
    program: Path | None = None
    """The `crewcall` to put on agents' PATH."""
    retitle: Retitle = lambda title, prompt: title
    desk: DeskOptions = field(default_factory=DeskOptions)


@dataclass
class Starter:
    store: Store
    event_log: EventLog
    machines: Machines
    options: AgentOptions
    roster: Roster
    orders: Orders
    turns: Turns
    follower: Follower
    ending: Ending
    _hosts_with_tmux: set[str] = field(default_factory=set)

    async def bring_up(self, agent: Agent) -> None:
        """Returns when the agent is ready, has failed, or needs the person. It can be called again at any point."""
        try:
            if agent.profile.adopted:
                return await self._take_over(agent)
            if agent.pane is None:
                await self._open_pane(agent)
            watched_since = time.time()
            while (agent := self.roster.get(agent.id)).is_live and not agent.ending:
                # Time in which the service was down, or the person was thinking, is not a slow start.
                is_slow = time.time() - max(agent.since, watched_since) > SLOW_START_SECONDS
                if await self._has_settled(agent, is_slow=is_slow):
                    break
                await self.roster.changed.wait(_LOOK_SECONDS)
        except CrewError as error:
            agent = self.roster.get(agent.id)
            self.ending.retire(agent, Reason.FAILED, error)
            tmux = self.machines.of(agent).tmux
            if agent.pane and agent.tag in await tmux.tagged_panes(agent.socket):
                await tmux.close(agent.pane)
        return None

    async def _take_over(self, agent: Agent) -> None:
        session = await self.machines.kind_of(agent).adopt(agent.session)
        is_busy = (
            seen := await self.machines.kind_of(agent).activity(session, may_look=False)
        ) and seen.state != "idle"
        is_busy = is_busy or await self.machines.kind_of(agent).is_busy(session)
        with self.store.transaction():
            where = {"socket": session.pane.socket, "pane": session.pane.id} if session.pane else {}
            self.roster.note(agent, **where, session_id=session.id, transcript=str(session.transcript))
            self.roster.note(agent, cursor=json.dumps(session.cursor), ready_at=time.time())
            self.roster.move(agent, State.WORKING if is_busy else State.IDLE)
            self.event_log.record(events.AgentAdopted(agent_id=agent.id, origin=agent.origin))
        await self.follower.catch_up(agent.id)

    async def _open_pane(self, agent: Agent) -> None:
        machine = self.machines.of(agent)
        if machine.name not in self._hosts_with_tmux:
            await require_tmux(machine.host)
            self._hosts_with_tmux.add(machine.name)
        await self.machines.kind_of(agent).check()
        if agent.profile.worktree:
            await self._prepare_worktree(agent)
        if (agent := self.roster.get(agent.id)).ending:
            return
        if not await machine.host.is_folder(agent.folder):
            raise ProjectPathGone(f"The folder that {agent.name} works in is gone.", f"It was {agent.folder}.")
        panes = await machine.tmux.tagged_panes(agent.socket)
        if earlier := panes.get(self.store.fact(f"left_running:{agent.id}", "")):
            # Its host was removed and added again. Two programs must not work on one conversation.
            await machine.tmux.close(earlier)
        # After a crash of the service the pane may be there already.
        if (pane := panes.get(agent.tag)) is None:
            await machine.host.make_folder(machine.uploads, 0o700)
            script, new_id = await self.machines.kind_of(agent).prepare(agent.session, await self._launch(agent))
            if new_id:
                self.roster.note(agent, session_id=new_id, transcript=None, cursor="{}", gauges="{}")
            pane = await machine.tmux.open(agent.socket, agent.tag, agent.name, script)
        self.roster.note(agent, pane=pane.id)

    async def _prepare_worktree(self, agent: Agent) -> None:
        """Whatever is unmerged there outlives the agent."""
        project, machine = Projects(self.store).get(agent.project_id), self.machines.of(agent)
        if agent.folder != project.path and await machine.host.is_folder(agent.folder):
            return
        # One that is made again, after it was deleted, is not its folder until it is whole and set up.
        self.roster.note(agent, folder=str(project.path))
        worktree = await machine.worktrees.open(project, f"{agent.name}-{agent.id}", branch=agent.branch)
        if worktree.branch != agent.branch:
            self.roster.change_profile(agent, branch=worktree.branch)
        if project.setup:
            setup = asyncio.create_task(machine.worktrees.run_command(project.setup, worktree.folder))
            setup.add_done_callback(lambda _: self.roster.changed.fire())
            try:
                await self.roster.changed.until(lambda: setup.done() or self.roster.get(agent.id).ending, None)
                if not setup.done():
                    return
                if setup.result().status:
                    failure = setup.result().output[-1500:]
                    raise ToolUnusable("The project's setup command failed in its worktree.", failure)
            finally:
                setup.cancel()
        self.roster.note(agent, folder=str(worktree.folder))

    async def _launch(self, agent: Agent) -> Launch:
        options, machine, profile = self.options, self.machines.of(agent), agent.profile
        variables = {"CREWCALL_HOME": str(machine.home)} if machine.is_local else {}
        if options.program and machine.is_local:
            # Alone in its folder: the rest of crewcall's virtual environment stays off the PATH.
            script = f'#!/bin/sh\nexec {shlex.quote(str(options.program))} "$@"\n'
            await machine.host.write(machine.home / "bin/crewcall", script, 0o700)
            variables["PATH"] = f"{machine.home / 'bin'}{os.pathsep}{machine.host.environment['PATH']}"
        elif not machine.is_local:
            # For the GLM relays, which a repository can bring with it. It is last, behind a real one.
            await machine.host.write(machine.home / "bin/crewcall", _NO_CREWCALL, 0o700)
            variables["PATH"] = f"{machine.host.environment['PATH']}{os.pathsep}{machine.home / 'bin'}"
        mode = profile.permission_mode or options.permission_mode
        return Launch(self.turns.has_any(agent), mode, profile.glm, profile.arguments, variables, machine.uploads)

    async def _has_settled(self, agent: Agent, *, is_slow: bool) -> bool:
        try:
            stage, screen = await self.machines.kind_of(agent).startup(
                agent.session, on_glm=agent.profile.glm, is_slow=is_slow
            )
        except Refused:
            raise
        except ToolUnusable:
            # The launcher's report, or the watch, will say what became of it.
            return True
        if stage is Startup.READY:
            self._announce(agent)
        elif stage is not Startup.LOADING or (agent.reason is Reason.DIALOG and screen.has_dialog):
            reason = Reason.TRUST if stage is Startup.ASKS_FOR_TRUST else Reason.DIALOG
            with self.store.transaction():
                self.roster.move(agent, State.WAITING, reason, screen=screen.coloured)
                for order in self.orders.unfinished(agent):
                    self.orders.hold(order, Hold.STARTING)
        else:
            if agent.reason in (Reason.TRUST, Reason.DIALOG):
                self.roster.move(agent, State.STARTING)
            return False
        return True

    def _announce(self, agent: Agent) -> None:
        with self.store.transaction():
            if (now := self.roster.get(agent.id)).is_live and not now.ending:
                self.roster.note(now, ready_at=time.time())
                if not now.is_mid_task:
                    self.roster.move(now, State.IDLE)
                self.event_log.record(
                    events.AgentReady(agent_id=now.id, origin=now.origin, resumed=self.turns.has_any(now))
                )
