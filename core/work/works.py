"""Finds each agent's and each plan's work, and how it stands to its base branch. git's own facts decide."""

import contextlib
import time
from collections.abc import Container
from pathlib import Path

from core import events
from core.agents import Agent, Agents
from core.background import Background
from core.errors import CrewError, OutOfReach
from core.hosts.git import Git
from core.machines import Machine, Machines
from core.machines.survey import Survey, survey
from core.plans.branch import topic_of
from core.plans.records import Plan, PlanRecords
from core.projects import Project, Projects
from core.store import EventLog, Row, Store
from core.work.checkpoints import Checkpoint, Checkpoints, is_own, moved_from_others
from core.work.recorder import Recorder
from core.work.snapshots import take_snapshot, uncommitted_in
from core.work.undo import Undos
from core.work.work import Outcome, Ownership, Standing, Work


class Works:
    def __init__(
        self,
        store: Store,
        log: EventLog,
        background: Background,
        machines: Machines,
        projects: Projects,
        agents: Agents,
        plans: PlanRecords,
    ) -> None:
        self._store = store
        self._background = background
        self._machines = machines
        self._projects = projects
        self._agents = agents
        self._plans = plans
        self.checkpoints = Checkpoints(store)
        self._recorder = Recorder(store, log, background, machines, agents, self.checkpoints)
        self.undos = Undos(store, log, background, machines, agents, self.checkpoints, self._recorder)
        log.subscribe(self._on_event)

    def open(self) -> None:
        self._recorder.open()

    async def prune(self, before: float) -> None:
        """Old checkpoints, but for those that show whose work it is that has not landed."""
        ended = self._agents.roster.ids_ended_before(before)
        self._store.delete_facts(f"{fact}:{agent_id}" for agent_id in ended for fact in ("snapshot", "undone"))
        for row in self._store.all("SELECT DISTINCT agent_id FROM checkpoints WHERE ended_at < ?", before):
            with contextlib.suppress(CrewError, OSError, OutOfReach):
                standing = await self.standing(work := await self.get(f"agent:{row[0]}"))
                with self._store.transaction():
                    for old in self.checkpoints.where("agent_id = ? AND ended_at < ?", row[0], before):
                        is_needed = standing.commits or not set(standing.uncommitted).isdisjoint(old.changes or ())
                        if not (work.is_shared and is_needed):
                            self.checkpoints.remove(old)
        for project in self._projects.all():
            if self._store.one("SELECT 1 FROM agents WHERE project_id = ?", project.id):
                with contextlib.suppress(CrewError, OSError, OutOfReach):
                    await self._recorder.drop_unused_refs(Git(self._machines.of(project).host, project.path))

    async def checkpoints_of(self, work: Work) -> list[Checkpoint]:
        """Oldest first, with the changes of every turn that has ended."""
        if not work.agent:
            return []
        await self._recorder.catch_up(work.agent.id)
        return self.checkpoints.of(work.agent.id)

    async def get(self, key: str) -> Work:
        """As it is now. Raises CrewError if its project is gone, or is not a git repository."""
        sort, _, number = key.partition(":")
        if sort == "plan":
            return await self.of_plan(self._plans.plan(int(number)))
        return await self.of_agent(self._agents.roster.get(int(number)))

    async def of_agent(self, agent: Agent) -> Work:
        key, project, folder = agent_key(agent), self._projects.get(agent.project_id), None
        # Until its worktree is made, its folder is the project's.
        if not (agent.branch and agent.folder == project.path):
            with contextlib.suppress(CrewError, OSError):
                folder = await self._agents.folder_of(agent)
        is_shared = not (agent.profile.worktree or agent.profile.managed)
        git = Git(self._machines.of(agent).host, folder if folder and not agent.branch else project.path)
        row = await self._beginning(key, git, agent.branch, agent.launched_at)
        if is_shared and not agent.is_live:
            seen = [one.after.branch for one in self.checkpoints.of(agent.id) if one.after]
            branch = seen[-1] if seen else row["base"]
        else:
            branch = (folder and await git.at(folder).branch()) or agent.branch
        base = row["base"] if is_shared and branch == row["base"] else await _base(git, row["base"], agent.branch)
        return _work(row, project, agent.task or "", folder, branch, base, is_shared, agent=agent)

    async def of_plan(self, plan: Plan) -> Work:
        project = self._projects.get(plan.project_id)
        git = Git(self._machines.of(project).host, project.path)
        row = await self._beginning(plan_key(plan), git, plan.branch, plan.started_at)
        title = topic_of(plan.file).replace("-", " ") or plan.file
        return _work(
            row, project, title, None, plan.branch, await _base(git, row["base"], plan.branch), False, plan=plan
        )

    async def ownership(self, work: Work) -> Ownership:
        """In a worktree of its own, everything is the agent's."""
        if not (work.folder and work.agent):
            return Ownership()
        host = self.git(work).host
        checkpoints, now = await self.checkpoints_of(work), await take_snapshot(host, work.folder)
        uncommitted = await uncommitted_in(host, now)
        if not work.is_shared:
            return Ownership(tuple(sorted({*uncommitted, *now.left_out})))
        found = {path: is_own(path, old, new, checkpoints) for path, (old, new) in uncommitted.items()}
        found |= dict.fromkeys(now.left_out)
        found |= {path: False for path in moved_from_others(uncommitted, checkpoints) if found.get(path)}
        return Ownership(*(tuple(path for path in found if found[path] is sort) for sort in (True, False, None)))

    async def standing(self, work: Work) -> Standing:
        git = self.git(work)
        tip = await git.resolve(f"refs/heads/{work.branch}") if work.branch else None
        paths = await self.ownership(work)
        commits = await self._commits_waiting(git, work, tip) if tip else 0
        return Standing(tip, commits, tuple(sorted((*paths.own, *paths.mixed))))

    async def unlanded(self, project_ids: Container[int] | None = None) -> Survey[tuple[Work, Standing]]:
        """Oldest first. Work whose repository cannot be read just now is passed over, and not forgotten."""
        owners = {key: self._projects.get(project_id) for key, project_id in self._unsettled()}
        hosts = {key: owner.host for key, owner in owners.items() if project_ids is None or owner.id in project_ids}

        async def look(machine: Machine) -> list[tuple[Work, Standing]]:
            found = []
            for key in (key for key, host in hosts.items() if host == machine.name):
                with contextlib.suppress(CrewError, OSError):
                    work = await self.get(key)
                    if not (standing := await self.standing(work)).is_landed:
                        found.append((work, standing))
                    elif work.is_shared or not (work.folder or standing.tip):
                        # Once it has ended, nothing can be added to it, so git is not asked again.
                        self._store.execute("UPDATE works SET settled_at = ? WHERE key = ?", time.time(), key)
            return found

        surveyed = await survey((one for one in self._machines if one.name in hosts.values()), look)
        places = {key: place for place, key in enumerate(hosts)}
        return Survey(sorted(surveyed.found, key=lambda one: places[one[0].key]), surveyed.missing)

    def mark(self, work: Work, outcome: Outcome, tip: str | None) -> None:
        """For what git cannot show, such as a pull request that was squashed. Commits after `tip` count again."""
        self._store.execute("UPDATE works SET outcome = ?, settled_tip = ? WHERE key = ?", outcome, tip, work.key)

    def outcome(self, key: str) -> Outcome | None:
        return Outcome(row["outcome"]) if (row := self._row(key)) and row["outcome"] else None

    def git(self, work: Work) -> Git:
        return Git(self._machines.of(work.project).host, work.folder or work.project.path)

    async def bases(self, work: Work) -> list[str]:
        """The commits that hold what has landed: the base branch's tip and its upstream's, or else the start."""
        git = self.git(work)
        listing = ("for-each-ref", "--format=%(objectname) %(upstream)", f"refs/heads/{work.base}")
        tip, upstream, *_ = (*(await git.line(*listing) if work.base else "").split(), None, None)
        return list(filter(None, [tip or work.start, upstream and await git.resolve(upstream)]))

    async def _commits_waiting(self, git: Git, work: Work, tip: str) -> int:
        if work.branch == work.base or (work.is_shared and not self._has_committed(work)):
            return 0
        bases, row = await self.bases(work), self._row(work.key)
        settled = await git.resolve(row["settled_tip"]) if row and row["settled_tip"] else None
        if not (commits := int(await git.line("rev-list", "--count", tip, "--not", *bases, *filter(None, [settled])))):
            return 0
        # A squash or a rebase lands the changes without the commits.
        names = ("diff-tree", "-r", "--name-only", "--no-renames")
        for base in bases:
            if fork := await git.line("merge-base", base, tip, accept=(0, 1)):
                changed = set(await git.names(*names, fork, tip))
                if changed.isdisjoint(await git.names(*names, base, tip)):
                    # It cannot be seen again once the base has changed one of those files.
                    self._store.execute("UPDATE works SET settled_tip = ? WHERE key = ?", tip, work.key)
                    return 0
        return commits

    def _has_committed(self, work: Work) -> bool:
        """On this branch. In a shared checkout the branch may be the person's own."""
        turns = [(one.before, one.after) for one in self.checkpoints.of(work.agent.id)] if work.agent else []
        return any(old and new and new.branch == work.branch and old.head != new.head for old, new in turns)

    def _unsettled(self) -> list[tuple[str, int]]:
        """A plan that carries another on has its branch. In a shared checkout, only checkpoints show any work."""
        rows = self._store.all(
            """SELECT key, project_id FROM (
                   SELECT 'agent:' || id AS key, since AS at, state != 'ended' AS is_open, project_id FROM agents
                   WHERE json_extract(profile, '$.worktree') OR id IN (SELECT agent_id FROM checkpoints)
                   UNION ALL
                   SELECT 'plan:' || max(id), started_at, status IN ('running', 'paused'), project_id
                   FROM plans GROUP BY branch
               ) LEFT JOIN works USING (key) WHERE is_open OR coalesce(settled_at, 0) < at ORDER BY at"""
        )
        return [(row["key"], row["project_id"]) for row in rows]

    def _row(self, key: str) -> Row | None:
        return self._store.one("SELECT * FROM works WHERE key = ?", key)

    async def _beginning(self, key: str, git: Git, branch: str | None, began_at: float) -> Row:
        """Recorded as the work begins. For work that an earlier release began, it is worked out from the history."""
        if row := self._row(key):
            return row
        base, start = await git.branch(), await git.head()
        if branch and (tip := await git.resolve(f"refs/heads/{branch}")):
            ahead = {
                name: int(await git.line("rev-list", "--count", f"refs/heads/{name}..{tip}"))
                for name in dict.fromkeys((base, "main", "master"))
                if name and name != branch and await git.resolve(f"refs/heads/{name}")
            }
            base = min(ahead, key=ahead.__getitem__, default=None)
            start = await git.line("merge-base", f"refs/heads/{base}" if base else "HEAD", tip, accept=(0, 1)) or start
        elif start and time.time() - began_at > 60:
            start = await git.line("rev-list", "--max-count=1", f"--before=@{int(began_at)}", start) or start
        self._store.execute("INSERT OR IGNORE INTO works (key, base, start) VALUES (?, ?, ?)", key, base, start)
        return await self._beginning(key, git, branch, began_at)

    def _on_event(self, event: events.Event) -> None:
        if isinstance(event, events.PlanStarted):
            self._record_beginning(f"plan:{event.plan_id}")
        elif isinstance(event, events.FilesRestored):
            self._store.execute("UPDATE works SET settled_at = NULL WHERE key = ?", f"agent:{event.agent_id}")
        elif isinstance(event, events.AgentCreated) and not self._agents.roster.get(event.agent_id).profile.managed:
            self._record_beginning(f"agent:{event.agent_id}")

    def _record_beginning(self, key: str) -> None:
        async def look() -> None:
            with contextlib.suppress(CrewError):
                await self.get(key)

        self._store.after_commit(lambda: self._background.kick(("beginning", key), look))


def agent_key(agent: Agent) -> str:
    return f"agent:{agent.id}"


def plan_key(plan: Plan) -> str:
    return f"plan:{plan.id}"


async def _base(git: Git, began_on: str | None, own: str | None) -> str | None:
    """If it began on no branch, or that has been renamed or deleted since, the one that is checked out now."""
    with contextlib.suppress(CrewError):
        if not (began_on and await git.resolve(f"refs/heads/{began_on}")) and (now := await git.branch()) != own:
            return now or began_on
    return began_on


def _work(
    row: Row,
    project: Project,
    title: str,
    folder: Path | None,
    branch: str | None,
    base: str | None,
    is_shared: bool,
    agent: Agent | None = None,
    plan: Plan | None = None,
) -> Work:
    outcome = row["outcome"] and Outcome(row["outcome"])
    return Work(row["key"], project, title, folder, branch, base, row["start"], is_shared, agent, plan, outcome)
