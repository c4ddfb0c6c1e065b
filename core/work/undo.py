"""Puts back the files that a turn changed. It moves no branch, and leaves the index alone."""

import contextlib
import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core import events
from core.agents import Agent, Agents
from core.agents.orders import Kind as OrderKind
from core.agents.orders import Stage
from core.background import Background
from core.errors import CrewError
from core.hosts import Host
from core.hosts.git import Git
from core.machines import Machines
from core.projects.submodules import GITLINK
from core.store import EventLog, Store
from core.work.checkpoints import Checkpoint, Checkpoints, Kind
from core.work.recorder import Recorder
from core.work.restoring import restore
from core.work.snapshots import Changes, Snapshot, is_among, take_snapshot, tree_changes

_MOST_NAMED = 50


class CannotUndo(CrewError):
    pass


@dataclass(frozen=True)
class UndoPlan:
    agent: Agent
    target: Checkpoint
    now: Snapshot
    changes: Changes
    """From each file's entry now, to the one that it will have."""
    contested: Sequence[str]
    """Someone else has changed them, or may have. They are among `changes` only if that was asked for."""
    uncovered: Sequence[str]
    commits: int
    """Made in that turn."""

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps([self.target.id, self.changes, self.contested]).encode()).hexdigest()


@dataclass(frozen=True)
class Undos:
    store: Store
    event_log: EventLog
    background: Background
    machines: Machines
    agents: Agents
    records: Checkpoints
    recorder: Recorder

    def __post_init__(self) -> None:
        self.recorder.first = self._carry_out_all
        self.event_log.subscribe(self._on_event)

    async def plan(self, agent: Agent, checkpoint_id: int | None = None, *, overwrite: bool = False) -> UndoPlan:
        """For the last turn or undo that changed files, unless another is given. It changes nothing."""
        await self.agents.catch_up(agent)
        self._require_idle(agent)
        await self.recorder.catch_up(agent.id)
        host = self.machines.of(agent).host
        now = await take_snapshot(host, await self.agents.folder_of(agent))
        target = self.records.get(checkpoint_id) if checkpoint_id else self.latest(agent)
        if target is None:
            raise CannotUndo(f"I have no checkpoint of a turn in which {agent.name} changed files.")
        before, after = target.before, target.after
        if not (before and after and target.changes):
            cure = "I was not running, or git could not read the folder. Nothing was changed."
            raise CannotUndo(f"I have no checkpoint from before {agent.name}'s last turn, so I can't undo it.", cure)
        was_renamed = agent.moved_to and not await host.is_folder(agent.folder)
        if after.top != now.top and not was_renamed:
            raise CannotUndo(f"{agent.name} has left the folder of that turn, so I won't undo it.", after.top)
        git = Git(host, Path(now.top))
        since, unseen = await tree_changes(git, after.tree, now.tree), {*now.left_out, *now.ignored}
        changes, contested, uncovered = {}, [], [*before.left_out, *after.left_out]
        for path, (old, new) in target.changes.items():
            if (current := since[path][1] if path in since else new) == old:
                continue
            if await _is_hidden(git, path, unseen) or GITLINK in (old[:6], current[:6]):
                uncovered.append(path)
                continue
            is_doubted = path in target.doubted or (target.is_late and not agent.profile.worktree)
            if is_contested := current != new or (target.kind is Kind.TURN and is_doubted):
                contested.append(path)
            if overwrite or not is_contested:
                changes[path] = (current, old)
        made = ("rev-list", "--count", after.head or "", "--not", *filter(None, [before.head]))
        commits = int(await git.line(*made)) if after.head not in (None, before.head) else 0
        return UndoPlan(agent, target, now, changes, contested, sorted(set(uncovered)), commits)

    def latest(self, agent: Agent, before: int | None = None) -> Checkpoint | None:
        """That changed files, or may have. With `before`, the turn before that one."""
        found = (one for one in reversed(self.records.of(agent.id)) if one.changes or (one.tools and not one.after))
        return next((one for one in found if not before or (one.kind is Kind.TURN and one.id < before)), None)

    def start(self, plan: UndoPlan, origin: str | None) -> None:
        """Only stores it. The work follows the commit, and ends in an event."""
        agent, target = plan.agent, plan.target
        self._require_idle(agent)
        if self.records.undos_due(agent.id):
            raise CannotUndo(f"Another undo of {agent.name}'s is under way, so I did nothing.")
        kind, is_redo = (Kind.REDO, True) if target.kind is Kind.UNDO else (Kind.UNDO, False)
        self.records.add(
            agent_id=agent.id,
            kind=kind,
            prompt=target.prompt,
            turn_id=target.turn_id or target.id,
            began_at=time.time(),
            origin=origin,
            is_late=target.is_late,
            before=replace(plan.now, ignored=()),
            changes=plan.changes,
            doubted=sorted({*plan.contested, *(path for path in target.doubted if path in plan.changes)}),
        )
        did = "restored the changes of" if is_redo else "reverted the changes of"
        self._add_note(agent, f"The user has {did} your turn {json.dumps(target.prompt[:80])}", list(plan.changes))
        self.recorder.wake(agent.id)

    def is_answer_due(self, origin: str) -> bool:
        return bool(self.records.where("ended_at IS NULL AND origin = ?", origin))

    def _require_idle(self, agent: Agent) -> None:
        agent, orders = self.agents.roster.get(agent.id), self.agents.orders
        waiting = (*orders.unfinished(agent), *orders.at(agent, Stage.RECEIVED)) if agent.is_live else ()
        if agent.is_mid_task or any(order.kind is OrderKind.PROMPT for order in waiting):
            raise CannotUndo(f"{agent.name} is working, so I won't undo now.", f"Wait, or say “stop {agent.name}”.")

    async def _carry_out_all(self, agent: Agent) -> None:
        host = self.machines.of(agent).host
        for undo in self.records.undos_due(agent.id):
            assert undo.before and undo.changes
            top, cause, after = Path(undo.before.top), None, None
            await self._leave_note(agent)
            try:
                await self.recorder.keep(host, undo.before)
                await self._restore(Git(host, top), undo.before, undo.changes)
            except (CrewError, OSError) as error:
                cause = str(error)
            entries: Changes = {}
            with contextlib.suppress(CrewError, OSError):
                await self.recorder.keep(host, after := await take_snapshot(host, top))
                entries = await tree_changes(Git(host, top), undo.before.tree, after.tree)
            # Only what is seen to be back is said to be.
            done = {
                path: pair for path, pair in undo.changes.items() if await self._is_back(host, top, path, pair, entries)
            }
            left = [path for path in undo.changes if path not in done]
            with self.store.transaction():
                after = after and replace(after, ignored=())
                self.records.note(undo, ended_at=time.time(), after=after, changes=done)
                if left:
                    self._add_note(agent, "That did not take effect", left)
                ended = events.FilesRestored(checkpoint_id=undo.id, left=left[:_MOST_NAMED], cause=cause)
                self.event_log.record(replace(ended, agent_id=agent.id, origin=undo.origin))
            if left:
                await self._leave_note(agent)

    async def _is_back(self, host: Host, top: Path, path: str, pair: Sequence[str], entries: Changes) -> bool:
        if path in entries:
            return entries[path][1] == pair[1]
        # With an earlier .gitignore back, a snapshot may not see it.
        return not pair[0] and await host.is_file(top / path)

    async def _restore(self, git: Git, agreed: Snapshot, changes: Changes) -> None:
        """Only files that are still as the person was shown them. So a second run does only what the first did not."""
        now = await take_snapshot(git.host, git.folder)
        since, unseen = await tree_changes(git, agreed.tree, now.tree), {*now.left_out, *now.ignored}
        due = {
            path: pair
            for path, pair in changes.items()
            if path not in since and not await _is_hidden(git, path, unseen)
        }
        await restore(git, due)

    def _add_note(self, agent: Agent, what: str, paths: list[str]) -> None:
        named = json.dumps(paths[:_MOST_NAMED]) + (" and more" if len(paths) > _MOST_NAMED else "")
        notes = [*self.store.fact(f"undone:{agent.id}", []), f"{what} in these files: {named}."]
        self.store.set_fact(f"undone:{agent.id}", notes[-5:])

    async def _leave_note(self, agent: Agent) -> None:
        if (notes := self.store.fact(f"undone:{agent.id}")) and (agent := self.agents.roster.get(agent.id)).is_live:
            closing = "Commits and the index were left as they were. Read those files again before you rely on them."
            await self.agents.kind_of(agent).leave_note(agent.session, "\n".join([*notes, closing]))

    def _on_event(self, event: events.Event) -> None:
        if isinstance(event, events.TurnFinished) and not self.agents.roster.get(event.agent_id).profile.adopted:
            self.store.delete_facts([f"undone:{event.agent_id}"])
        elif isinstance(event, events.AgentReady):
            agent = self.agents.roster.get(event.agent_id)
            self.store.after_commit(lambda: self.background.kick(("note", agent.id), lambda: self._leave_note(agent)))


async def _is_hidden(git: Git, path: str, unseen: set[str]) -> bool:
    """It is there, but no snapshot holds it."""
    return is_among(path, unseen) and await git.host.exists(git.folder / path)
