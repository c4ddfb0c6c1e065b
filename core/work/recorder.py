"""Takes a snapshot as each turn begins and ends, and works out which of the changes between them are the turn's.

No prompt waits for a snapshot. The turn's first tool does, if it comes that soon.
"""

import asyncio
import contextlib
import hashlib
import logging
import os
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from core import events
from core.agents import Agent, Agents
from core.background import Background
from core.errors import CrewError, OutOfReach
from core.hosts import Host
from core.hosts.git import Git
from core.kinds import reports
from core.kinds.request import Outcome, Request, RequestKind
from core.machines import Machines
from core.store import EventLog, Store
from core.work.checkpoints import Checkpoint, Checkpoints, Kind, ToolRun
from core.work.snapshots import Snapshot, changes_between, take_snapshot, tree_changes

log = logging.getLogger(__name__)
_CLOCK_GRAIN_SECONDS = 0.02
# The person's own hook may format a file that a tool has written.
_FORMATTER_SECONDS = 3
_LATE_LOOK_SECONDS = 10
# For the prompt to reach the model, before git competes for the processor.
_HEAD_START_SECONDS = 0.03
_TURN_START_SECONDS = 5
_RUNNING = "agent_id = ? AND kind = 'turn' AND ended_at IS NULL"
_UNFINISHED = "kind = 'turn' AND after IS NULL AND changes IS NULL"


class Recorder:
    def __init__(
        self,
        store: Store,
        event_log: EventLog,
        background: Background,
        machines: Machines,
        agents: Agents,
        records: Checkpoints,
    ) -> None:
        self._store = store
        self._background = background
        self._machines = machines
        self._agents = agents
        self._records = records
        self._locks: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._maybe_paused: set[int] = set()
        self._prompted_at: dict[int, float] = {}
        # Another crewcall may use the same repository.
        self._refs = f"refs/crewcall/{hashlib.sha256(os.fsencode(store.path)).hexdigest()[:8]}/"
        self.first: Callable[[Agent], Awaitable[None]] | None = None
        """What else is done to an agent's files while its tools wait, ahead of any snapshot."""
        event_log.subscribe(self._on_event)
        agents.prompt_listeners.append(self._on_prompt)
        agents.tool_listeners.append(self._on_tool)

    def open(self) -> None:
        unfinished = self._records.where(f"ended_at IS NULL OR {_UNFINISHED}")
        self._maybe_paused = {agent.id for agent in self._agents.roster.live()}
        for agent_id in {*(one.agent_id for one in unfinished), *self._maybe_paused}:
            self.wake(agent_id)

    def wake(self, agent_id: int) -> None:
        work = partial(self.catch_up, agent_id)
        self._store.after_commit(lambda: self._background.kick(("checkpoints", agent_id), work))

    async def catch_up(self, agent_id: int) -> None:
        """Returns once every turn that has ended has its changes. It can be run again at any point."""
        async with self._locks[agent_id]:
            agent = self._agents.roster.get(agent_id)
            # A service that was killed may have left its tools paused.
            if not (self._is_due(agent) or self._records.undos_due(agent.id) or agent_id in self._maybe_paused):
                return
            self._maybe_paused.discard(agent_id)
            try:
                await self._look_while_paused(agent)
            except OutOfReach:
                self._maybe_paused.add(agent_id)
                raise

    async def _look_while_paused(self, agent: Agent) -> None:
        async with self._agents.kind_of(agent).pausing_tools(agent.session):
            if self.first:
                await self.first(agent)
            while self._is_due(agent) or await self._is_due_once_prompted(agent):
                # Still paused: over a slow link, the next prompt could otherwise get ahead of the next pause.
                if snapshot := await self._look(agent):
                    with contextlib.suppress(CrewError):
                        await self.keep(self._machines.of(agent).host, snapshot)

    async def _is_due_once_prompted(self, agent: Agent) -> bool:
        if (prompted_at := self._prompted_at.pop(agent.id, None)) is None:
            return False
        roster = self._agents.roster
        await roster.changed.until(lambda: (roster.get(agent.id).active_at or 0) > prompted_at, _TURN_START_SECONDS)
        if self._is_due(agent):
            await asyncio.sleep(_HEAD_START_SECONDS)
        return self._is_due(agent)

    async def keep(self, host: Host, snapshot: Snapshot) -> None:
        """From git's own pruning. The ref names a tree, so no list of branches or commits shows it."""
        if snapshot.tree != snapshot.head:
            await Git(host, Path(snapshot.top)).run("update-ref", self._refs + snapshot.tree, snapshot.tree)

    async def drop_unused_refs(self, git: Git) -> None:
        refs = (await git.run("for-each-ref", "--format=%(refname)", self._refs)).split()
        used = self._records.trees()
        if unused := [ref for ref in refs if ref.removeprefix(self._refs) not in used]:
            await git.run("update-ref", "--stdin", stdin="".join(f"delete {ref}\n" for ref in unused).encode())

    def _on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AgentReady | events.AgentAdopted):
            self.wake(event.agent_id)
        elif isinstance(event, events.AgentWorking):
            self._running_turn(self._agents.roster.get(event.agent_id))
        elif isinstance(event, events.RequestDecided) and event.outcome not in (Outcome.ELSEWHERE, Outcome.BY_HOOK):
            self._leave_out_wait(self._agents.requests.get(event.request_id), event.at)
        elif isinstance(event, events.TurnFinished | events.TurnFailed | events.AgentIdle | events.AgentEnded):
            for turn in self._records.where(_RUNNING, event.agent_id):
                reported = isinstance(event, events.TurnFinished) and self._agents.roster.get(turn.agent_id).active_at
                self._records.note(turn, ended_at=reported or time.time())
                self.wake(turn.agent_id)

    def _on_prompt(self, agent: Agent) -> None:
        """Its tools are paused now, since on a busy machine one could run before its turn is seen to begin."""
        if not (agent.profile.managed or self._agents.roster.get(agent.id).is_mid_task):
            self._prompted_at[agent.id] = time.time()
            self._maybe_paused.add(agent.id)
            self.wake(agent.id)

    def _on_tool(self, agent: Agent, report: reports.Working | reports.ToolFinished) -> None:
        if isinstance(report, reports.ToolFinished):
            self._change_run(agent.id, report.call, ended_at=report.at)
        elif report.can_write and (running := self._running_turn(agent)):
            self._records.note(running, tools=[*running.tools, ToolRun(report.call, report.at, None, report.file)])

    def _leave_out_wait(self, request: Request, until: float) -> None:
        """While it waited for the person, it wrote nothing."""
        for turn in self._records.where(_RUNNING, request.agent_id):
            running = [run for run in turn.tools if run.call and not run.ended_at]
            if any(run.call == request.call for run in running):
                self._change_run(request.agent_id, request.call, began_at=until)
            elif request.kind is RequestKind.PERMISSION and not request.is_background:
                # Not every kind says which call asks, and that call may have written before it did.
                before = [replace(run, ended_at=request.asked_at) if run in running else run for run in turn.tools]
                self._records.note(turn, tools=[*before, *(replace(run, began_at=until) for run in running)])

    def _change_run(self, agent_id: int, call: str, **times: Any) -> None:
        for turn in self._records.where(_RUNNING, agent_id):
            if run := next((run for run in reversed(turn.tools) if run.call == call and not run.ended_at), None):
                self._records.note(turn, tools=[replace(one, **times) if one is run else one for one in turn.tools])

    def _running_turn(self, agent: Agent) -> Checkpoint | None:
        """It is added if there is none. A plan keeps its workers' work itself."""
        if agent.profile.managed:
            return None
        if running := self._records.where(_RUNNING, agent.id):
            return running[0]
        began, prompt = agent.active_at or time.time(), "".join(self._agents.turns.last_prompts(agent, 1))[:300]
        # An adopted session reports no tools, so its whole turn counts as one.
        tools = [ToolRun("", began, None, None)] if agent.profile.adopted else []
        self.wake(agent.id)
        added = self._records.add(agent_id=agent.id, kind=Kind.TURN, prompt=prompt, began_at=began, tools=tools)
        return self._records.get(added)

    def _unfinished(self, agent: Agent) -> list[Checkpoint]:
        return self._records.where(f"agent_id = ? AND {_UNFINISHED}", agent.id)

    def _is_due(self, agent: Agent) -> bool:
        turns = self._unfinished(agent)
        for turn in [turn for turn in turns if turn.ended_at and not turn.tools]:
            self._records.remove(turn)
            turns.remove(turn)
        is_new = agent.is_live and agent.ready_at and self._store.fact(f"snapshot:{agent.id}") is None
        return bool(is_new and not agent.profile.managed) or any(turn.ended_at or not turn.before for turn in turns)

    async def _look(self, agent: Agent) -> Snapshot | None:
        """One snapshot ends the turns that were over before it, and begins the next. Returns it if it is new."""
        ended_at = {turn.id: turn.ended_at for turn in self._unfinished(agent)}
        last = Snapshot(**fact) if (fact := self._store.fact(f"snapshot:{agent.id}")) else None
        host, now = self._machines.of(agent).host, None
        try:
            now = await take_snapshot(host, await self._agents.folder_of(agent))
            looked_at = time.time()
            await self._agents.catch_up(agent)
            for turn in self._with_missed_turns_joined(agent):
                if turn.id in ended_at and not turn.before:
                    is_late = bool(turn.tools) and await self._was_written_to(host, last, now, turn.tools[0].began_at)
                    turn = replace(turn, before=last if is_late else now, is_late=turn.is_late or is_late)
                    self._records.note(turn, before=turn.before, is_late=turn.is_late)
                    if not turn.before:
                        self._records.note(turn, changes={})
                if turn.before and turn.ended_at and turn.ended_at == ended_at.get(turn.id):
                    await self._close(host, turn, turn.before, now, looked_at)
        except (CrewError, OSError) as error:
            log.debug("No checkpoint for %s: %s", agent.name, error)
            for turn in self._unfinished(agent):
                if turn.id in ended_at and (turn.ended_at or not turn.before):
                    self._records.note(turn, changes={})
        self._store.set_fact(f"snapshot:{agent.id}", asdict(now) if now else {})
        return None if now and last and now.tree == last.tree else now

    def _with_missed_turns_joined(self, agent: Agent) -> list[Checkpoint]:
        """A turn that wrote before the last one had been looked at, as while the service was down, goes on from it."""
        turns: list[Checkpoint] = []
        with self._store.transaction():
            for turn in self._unfinished(agent):
                if turns and turns[-1].tools and turn.tools:
                    both = [*turns[-1].tools, *turn.tools]
                    turns[-1] = replace(turns[-1], tools=both, ended_at=turn.ended_at, is_late=True)
                    self._records.note(turns[-1], tools=both, ended_at=turn.ended_at, is_late=True)
                    self._records.remove(turn)
                elif turn.tools or not turn.ended_at:
                    turns.append(turn)
        return turns

    async def _was_written_to(self, host: Host, last: Snapshot | None, now: Snapshot, since: float) -> bool:
        """A snapshot that a tool got ahead of is still good if all that is new in it is older than that tool."""
        if last is None:
            return True
        paths = await tree_changes(Git(host, Path(now.top)), last.tree, now.tree)
        there = await host.statuses(Path(now.top), paths)
        return any(path not in there or there[path].modified_at >= since for path in paths)

    async def _close(self, host: Host, turn: Checkpoint, before: Snapshot, now: Snapshot, looked_at: float) -> None:
        if before.top != now.top and before.head and await host.is_folder(Path(before.top)):
            # It has gone into another worktree, which has none of the first one's uncommitted files.
            before = replace(before, tree=before.head)
        during = ("kind = 'turn' AND agent_id != ? AND coalesce(ended_at, 9e99) > ?", turn.agent_id, turn.began_at)
        beside = [
            one
            for one in self._records.where(*during)
            if one.before and one.before.top == now.top and self._agents.roster.get(one.agent_id).host == host.name
        ]
        own, others = (
            await self._by_file(host, turn.tools, now),
            await self._by_file(host, [t for b in beside for t in b.tools], now),
        )
        changes, doubted, changed = {}, [], await changes_between(host, before, now)
        there = await host.statuses(Path(now.top), changed)
        for number, (path, entries) in enumerate(changed.items(), 1):
            if not number % 200:
                await asyncio.sleep(0)
            named = own.get(path.casefold(), [])
            if able := [*named, *own.get(None, [])]:
                changes[path], at = entries, there[path].modified_at if path in there else None
                rivals = others.get(path.casefold(), []) + ([] if named else others.get(None, []))
                if not _explains(able, at, turn, looked_at) or _explains(rivals, at, turn, looked_at):
                    doubted.append(path)
        before, now = replace(before, ignored=()), replace(now, ignored=())
        self._records.note(turn, before=before, after=now, changes=changes, doubted=doubted, tools=turn.tools)

    async def _by_file(self, host: Host, tools: Sequence[ToolRun], now: Snapshot) -> dict[str | None, list[ToolRun]]:
        """Under None, those that can write any."""
        found = defaultdict(list)
        files = list({run.file for run in tools if run.file})
        paths = await asyncio.gather(*(host.real_path(Path(now.top, file)) for file in files))
        real_paths = dict(zip(files, paths, strict=True))
        for run in tools:
            real = real_paths.get(run.file or "")
            found[os.path.relpath(real, now.top).casefold() if real else None].append(run)
        return found


def _explains(tools: Sequence[ToolRun], modified_at: float | None, turn: Checkpoint, looked_at: float) -> bool:
    """Whether one of them was running then. A file that is gone, or was moved or unpacked, does not show when."""
    over = turn.ended_at or time.time()
    if modified_at is None or modified_at < turn.began_at - _CLOCK_GRAIN_SECONDS:
        is_looked_at_late = modified_at is None and looked_at - over > _LATE_LOOK_SECONDS
        return not is_looked_at_late and any((run.ended_at or over) > turn.began_at for run in tools)
    return any(
        run.began_at - _CLOCK_GRAIN_SECONDS
        <= modified_at
        <= min((run.ended_at or over) + (_FORMATTER_SECONDS if run.file else _CLOCK_GRAIN_SECONDS), over)
        for run in tools
    )
