"""What has happened since the last digest, from the event log and git."""

import asyncio
import contextlib
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path

from core.agents import Agents
from core.errors import CrewError
from core.events import Event, EventLog
from core.host import Host
from core.host.git import Git
from core.host.programs import Keep
from core.projects import Project, Projects
from core.store import Store

MOST_COMMITS = 200
_TOLD = ("turn.finished", "turn.failed", "agent.ended")


@dataclass(frozen=True)
class Mark:
    """Where the last digest ended."""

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


@dataclass
class Tally:
    """For one kind of event."""

    count: Counter[int | None] = field(default_factory=Counter)
    """By agent."""
    latest: dict[int | None, Event] = field(default_factory=dict)


@dataclass(frozen=True)
class Digest:
    start: Mark
    end: Mark
    tallies: dict[str, Tally]
    """By the kind of event."""
    projects: list[ProjectChanges]

    def tally(self, kind: str) -> Tally:
        return self.tallies.get(kind) or Tally()


class Digests:
    def __init__(self, store: Store, events: EventLog, agents: Agents, projects: Projects, host: Host) -> None:
        self._store = store
        self._events = events
        self._agents = agents
        self._projects = projects
        self._host = host

    async def gather(self, now: float) -> Digest:
        for agent in self._agents.roster.live():
            await self._agents.catch_up(agent)
        start, tallies, last_event = Mark(**self._store.fact("digest_mark", {})), dict[str, Tally](), 0
        since = start.at
        while events := self._events.after(last_event or start.event):
            since, last_event = since or events[0].at, events[-1].id
            for event in events:
                tally = tallies.setdefault(event.kind, Tally())
                tally.count[event.agent_id] += 1
                tally.latest[event.agent_id] = event
            await asyncio.sleep(0)
        end = Mark(last_event or start.event, now, self._agents.dollars_spent(), *self._agents.turns.tokens_used())
        active = {agent_id for kind in _TOLD for agent_id in tallies.get(kind, Tally()).count if agent_id}
        agents = [*map(self._agents.roster.get, active), *self._agents.roster.live()]
        projects = sorted({self._projects.get(agent.project_id) for agent in agents}, key=lambda project: project.name)
        changes = []
        for project in projects:
            worktrees = {one.works_in for one in agents if one.project_id == project.id and one.profile.worktree}
            changes.append(await self._changes(project, worktrees, since or now))
        return Digest(start, end, tallies, [one for one in changes if one.commits or one.uncommitted_files])

    def mark_told(self, digest: Digest) -> None:
        """Call it in the transaction that stores the telling."""
        self._store.set_fact("digest_mark", asdict(digest.end))

    async def _changes(self, project: Project, worktrees: set[Path], since: float) -> ProjectChanges:
        git, commits, files = Git(self._host, project.path), [], 0
        for folder in {project.path, *worktrees}:
            with contextlib.suppress(CrewError):
                status = ("status", "--porcelain", "--untracked-files=all", "--", ".")
                files += (await git.at(folder).call(*status, keep=Keep("start"))).output.count("\n")
        with contextlib.suppress(CrewError):
            window = (f"--since=@{int(since) + 1}", f"--max-count={MOST_COMMITS}", "--no-merges", "--branches")
            commits = (await git.run("log", "--format=%s", *window)).encode(errors="replace").decode().splitlines()
        return ProjectChanges(project.name, commits, files)
