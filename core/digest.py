"""What has happened since the last digest, from the event log and git."""

import asyncio
import contextlib
from collections import Counter
from dataclasses import asdict, dataclass
from operator import attrgetter

from core import events
from core.agents import Agent, Agents
from core.errors import CrewError
from core.hosts.git import Git
from core.hosts.programs import Keep
from core.machines import Machine, Machines
from core.machines.survey import survey
from core.projects import Project, Projects
from core.store import EventLog, Store, StoredEvent

MOST_COMMITS = 200


@dataclass(frozen=True)
class DigestEnd:
    """The last event in a digest, and the totals at that time."""

    event: int = 0
    at: float | None = None
    dollars: float = 0
    tokens_in: int = 0
    tokens_out: int = 0


@dataclass(frozen=True)
class ProjectChanges:
    name: str
    commits: list[str]
    uncommitted_files: int


@dataclass(frozen=True)
class Digest:
    start: DigestEnd
    end: DigestEnd
    counts: Counter[tuple[str, int | None]]
    """By the kind of event, and the agent."""
    finished: list[events.TurnFinished]
    """This and the next two have the latest for each agent."""
    failed: list[events.TurnFailed]
    ended: list[events.AgentEnded]
    projects: list[ProjectChanges]
    missing: list[str]
    """The hosts that could not be asked."""

    def count(self, event: type[events.Event], agent_id: int | None = None) -> int:
        return sum(n for (kind, agent), n in self.counts.items() if kind == event.kind and agent_id in (None, agent))


@dataclass(frozen=True)
class Digests:
    _store: Store
    _events: EventLog
    _agents: Agents
    _projects: Projects
    _machines: Machines

    async def gather(self, now: float) -> Digest:
        async def catch_up(machine: Machine) -> tuple[()]:
            for agent in self._agents.roster.live_on(machine.name):
                await self._agents.catch_up(agent)
            return ()

        async def changes_on(machine: Machine) -> list[ProjectChanges]:
            return [await self._changes(one, agents, since or now) for one in projects if one.host == machine.name]

        busy = [machine for machine in self._machines if self._agents.roster.live_on(machine.name)]
        silent = (await survey(busy, catch_up)).missing
        start, last_event = DigestEnd(**self._store.fact("digest_mark", {})), 0
        since, counts = start.at, Counter[tuple[str, int | None]]()
        latest: dict[tuple[str, int | None], StoredEvent] = {}
        while batch := self._events.after(last_event or start.event):
            since, last_event = since or batch[0].at, batch[-1].id
            latest |= {(one.kind, one.agent_id): one for one in batch}
            counts.update((one.kind, one.agent_id) for one in batch)
            await asyncio.sleep(0)
        end = DigestEnd(last_event or start.event, now, self._agents.dollars_spent(), *self._agents.turns.tokens_used())
        finished = [event for one in latest.values() if (event := one.as_a(events.TurnFinished))]
        failed = [failure for one in latest.values() if (failure := one.as_a(events.TurnFailed))]
        ended = [ending for one in latest.values() if (ending := one.as_a(events.AgentEnded))]
        active = {event.agent_id for event in (*finished, *failed, *ended)}
        agents = [*map(self._agents.roster.get, active), *self._agents.roster.live()]
        projects = {self._projects.get(agent.project_id) for agent in agents}
        hosts = {project.host for project in projects}.difference(silent)
        changes = await survey((machine for machine in self._machines if machine.name in hosts), changes_on)
        changed = sorted((one for one in changes.found if one.commits or one.uncommitted_files), key=attrgetter("name"))
        return Digest(start, end, counts, finished, failed, ended, changed, silent + changes.missing)

    def mark_told(self, digest: Digest) -> None:
        """Call it in the transaction that stores the message."""
        self._store.set_fact("digest_mark", asdict(digest.end))

    async def _changes(self, project: Project, agents: list[Agent], since: float) -> ProjectChanges:
        worktrees = {one.works_in for one in agents if one.project_id == project.id and one.profile.worktree}
        git, commits, files = Git(self._machines.of(project).host, project.path), [], 0
        for folder in {project.path, *worktrees}:
            with contextlib.suppress(CrewError):
                status = ("status", "--porcelain", "--untracked-files=all", "--", ".")
                files += (await git.at(folder).call(*status, keep=Keep("start"))).output.count("\n")
        with contextlib.suppress(CrewError):
            window = (
                f"--since=@{int(since + git.host.clock_offset) + 1}",
                f"--max-count={MOST_COMMITS}",
                "--no-merges",
                "--branches",
            )
            commits = (await git.run("log", "--format=%s", *window)).encode(errors="replace").decode().splitlines()
        return ProjectChanges(project.name + git.host.where, commits, files)
