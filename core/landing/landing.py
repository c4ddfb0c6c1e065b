"""Takes jobs, and carries them out one at a time in each repository. Any job can be run again from any point."""

import asyncio
import contextlib
import logging
from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from core import events
from core.agents import Agents
from core.background import Background
from core.errors import CrewError, OutOfReach
from core.hosts.git import Git
from core.landing import new_projects
from core.landing.checks import failing_part
from core.landing.cleanup import Cleanup
from core.landing.committing import Changed, Committer
from core.landing.forge import Forge, PullRequest
from core.landing.jobs import Cancelled, Job, JobKind, Jobs, Terms
from core.landing.merging import Merger
from core.landing.pending import Pending, look_at, side_branch
from core.landing.persons_git import Fixable
from core.landing.previews import Previews
from core.landing.pull_requests import PullRequests
from core.landing.remotes import push, without_credentials
from core.machines import Machines
from core.plans.records import PlanRecords
from core.projects import Project, Projects
from core.store import EventLog, Store
from core.store.failures import is_store_failure
from core.work import Outcome, Work, Works
from core.work.works import agent_key

log = logging.getLogger(__name__)


class Landing:
    def __init__(
        self,
        store: Store,
        event_log: EventLog,
        background: Background,
        machines: Machines,
        projects: Projects,
        agents: Agents,
        plans: PlanRecords,
        works: Works,
    ) -> None:
        self._store = store
        self._events = event_log
        self._background = background
        self._machines = machines
        self._projects = projects
        self._agents = agents
        self._works = works
        self._locks: defaultdict[tuple[str, Path], asyncio.Lock] = defaultdict(asyncio.Lock)
        self.jobs = jobs = Jobs(store)
        self._committer = committer = Committer(machines, plans)
        self._merger = Merger(jobs, committer)
        self._cleanup = Cleanup(jobs, works, machines, projects, agents, plans)
        self.previews = Previews(works, agents, plans, committer)
        self.pull_requests = PullRequests(store, event_log, background, machines, projects)
        event_log.subscribe(self._on_event)

    def open(self) -> None:
        for job in self.jobs.unfinished():
            self._kick(job.terms)
        self.pull_requests.open()

    def submit(self, terms: Terms, origin: str | None) -> Job:
        """It ends in a `JobEnded`."""
        ahead = [job.terms for job in self.jobs.unfinished() if job.terms.queue == terms.queue]
        if any((one.deed, one.work, one.folder) == (terms.deed, terms.work, terms.folder) for one in ahead):
            raise CrewError("I'm doing that already, and will say how it ends.")
        if terms.deed is JobKind.CHECK:
            self._keep_check(terms)
        job = self.jobs.add(terms, origin)
        self._store.after_commit(partial(self._kick, terms))
        return job

    def cancel(self, job: Job) -> None:
        """One that has begun ends at its next part that can be cancelled, if any is left."""
        if job.progress.is_begun:
            self.jobs.cancel(job)
        else:
            self._end(job, Cancelled())

    def give_up(self, job: Job) -> None:
        self._end(job, CrewError("Its host was removed.", "Part of it may have been done." * job.progress.is_begun))

    def host_of(self, terms: Terms) -> str:
        return self._projects.get(terms.project_id).host if terms.project_id else terms.host

    def is_answer_due(self, origin: str) -> bool:
        return any(job.origin == origin for job in self.jobs.unfinished())

    def is_discarding(self, key: str) -> bool:
        return any((job.terms.deed, job.terms.work) == (JobKind.DISCARD, key) for job in self.jobs.unfinished())

    async def pull_request_of(self, work: Work) -> tuple[PullRequest | None, Forge]:
        """Also one that the agent, or the person, opened."""
        pending = await look_at(self._works, work)
        forge = Forge(pending.git.host, pending.source)
        branch = await side_branch(pending) if pending.branch == work.base else None
        for name in filter(None, (branch, pending.branch)):
            if found := await forge.find(name):
                return found, forge
        return await forge.view(url) if (url := self.pull_requests.url_of(work.key)) else None, forge

    async def prune(self, before: float) -> None:
        await self.jobs.prune(before)
        for key in await self._cleanup.with_branches():
            self.tidy_soon(key)

    def tidy_soon(self, key: str) -> None:
        async def tidy() -> None:
            if self.is_discarding(key):
                return
            with contextlib.suppress(CrewError):
                async with self._repository((await self._works.get(key)).project):
                    await self._cleanup.tidy(await self._works.get(key), self.pull_requests.merged_head(key))

        self._store.after_commit(lambda: self._background.kick(("tidy", key), tidy))

    async def carry_out(self, job: Job) -> None:
        try:
            if any(earlier.progress.cause for earlier in self.jobs.before(job)):
                raise CrewError("What came before it failed.")
            if job.terms.project_id is None:
                await self._add_project(job)
            else:
                project = self._projects.get(job.terms.project_id)
                async with self._repository(project):
                    await self._do(job, project)
        except Exception as error:
            if is_store_failure(error) or isinstance(error, OutOfReach):
                raise
            if not isinstance(error, CrewError | OSError):
                log.exception("A job failed")
            self._end(job, error)
        else:
            self._end(job, None)

    def _kick(self, terms: Terms) -> None:
        async def work_through() -> None:
            while job := next((one for one in self.jobs.unfinished() if one.terms.queue == terms.queue), None):
                # Until it has begun, it can be cancelled at once.
                self._machines.named(self.host_of(terms)).require_ready()
                await self.carry_out(self.jobs.note(job, is_begun=True))

        self._background.kick(("landing", terms.queue), work_through)

    @contextlib.asynccontextmanager
    async def _repository(self, project: Project) -> AsyncIterator[None]:
        """One repository can hold several projects, and a project that is only checked need not be in one."""
        await project.check_folder(host := self._machines.of(project).host)
        shared = await host.run(["git", "rev-parse", "--git-common-dir"], project.path)
        async with self._locks[host.name, await host.real_path(project.path / shared.output.removesuffix("\n"))]:
            yield

    async def _do(self, job: Job, project: Project) -> None:
        terms = job.terms
        work = await self._works.get(terms.work) if terms.work else None
        if terms.deed is JobKind.CHECK or work is None:
            return await self._check(job, project, work)
        if terms.deed is JobKind.DISCARD:
            return await self._cleanup.discard(job, work)
        pending = await look_at(self._works, work)
        try:
            commit = job.progress.commit or await self._commit(job, pending)
            job = self.jobs.note(job, commit=commit)
            if terms.deed is JobKind.MERGE:
                await self._merge(job, pending, commit)
            elif terms.remote:
                if not job.progress.is_prepared:
                    git = (await self._committer.git_for(pending)).at(pending.git.folder)
                    async with self.jobs.cancellable(job):
                        await push(git, terms.remote, commit, terms.onto)
                    job = self.jobs.note(job, is_prepared=True)
                self.jobs.note(job, link=await self._link(terms, pending))
        except CrewError:
            # The files are still in the checkout, and a failed attempt should not become part of the next.
            if terms.is_new_branch and not job.progress.is_prepared:
                await pending.git.run("branch", "--quiet", "--delete", "--force", "--", terms.onto, accept=(0, 1))
            raise
        return None

    async def _commit(self, job: Job, pending: Pending) -> str:
        if not job.terms.follows_merge:
            return await self._committer.commit(pending, job.terms)
        merges = [one.progress for one in self.jobs.before(job) if one.terms.deed is JobKind.MERGE]
        if not (merges and merges[-1].merged and merges[-1].merged_onto == job.terms.head):
            raise Changed
        return merges[-1].merged

    async def _merge(self, job: Job, pending: Pending, commit: str) -> None:
        await self._merger.merge(job, pending, commit)
        if self.jobs.get(job.id).progress.merged:
            self._keep_check(job.terms)
        self._works.mark(pending.work, Outcome.LANDED, commit)
        with contextlib.suppress(CrewError):
            self.jobs.note(job, is_tidied=await self._cleanup.tidy(pending.work))

    async def _link(self, terms: Terms, pending: Pending) -> str | None:
        assert terms.remote and terms.work, "a push has both"
        if terms.deed is JobKind.PUSH:
            is_open = terms.onto != terms.base and not self.pull_requests.merged_head(terms.work)
            return self.pull_requests.url_of(terms.work) if is_open else None
        if not terms.has_gh:
            return terms.remote.compare_link(terms.base, terms.onto)
        forge = Forge(pending.git.host, pending.source)
        return await forge.create(terms.remote, terms.onto, terms.base, terms.title, terms.body)

    async def _check(self, job: Job, project: Project, work: Work | None) -> None:
        """Where the files are. Work that is only on a branch gets a scratch checkout."""
        terms, worktree, machine = job.terms, None, self._machines.of(project)
        async with contextlib.AsyncExitStack() as stack:
            if (folder := work.folder if work else project.path) is None:
                if not (work and (tip := await Git(machine.host, project.path).resolve(f"refs/heads/{work.branch}"))):
                    raise CrewError("That work's branch is gone, so there is nothing to check.")
                worktree = await stack.enter_async_context(self._committer.scratch_checkout(project, tip))
                folder = worktree.folder
            await stack.enter_async_context(self.jobs.cancellable(job))
            if worktree:
                await self._committer.set_up(project, worktree, terms.setup)
            elif terms.is_proposed and work and not work.is_shared:
                await machine.worktrees.run_command(terms.setup or "true", folder)
            done = await machine.worktrees.run_command(terms.check or "", folder)
        if done.status:
            request = f"The check `{terms.check}` fails. Put that right. It said:"
            raise Fixable("The check fails.", failing_part(done.output), request)

    def _keep_check(self, terms: Terms) -> None:
        if terms.is_proposed and terms.project_id and not (project := self._projects.get(terms.project_id)).check:
            self._projects.add(project.path, None, terms.setup, terms.check, host=project.host)

    async def _add_project(self, job: Job) -> None:
        folder, machine = Path(job.terms.folder), self._machines.of(job.terms)
        # Two folders down, where no search for projects finds it.
        draft = folder.parent / f".crewcall-new-{job.id}" / folder.name
        try:
            if not job.progress.is_prepared:
                async with self.jobs.cancellable(job):
                    await new_projects.prepare(machine.worktrees, draft, job.terms.url)
                self.jobs.note(job, is_prepared=True)
            await new_projects.put_in_place(machine.host, draft, folder)
        except CrewError:
            await machine.host.remove(draft.parent)
            raise
        await machine.host.remove(draft.parent)
        self.jobs.note(job, link=self._projects.add_found(folder, machine.name).name)

    def _end(self, job: Job, error: Exception | None) -> None:
        with self._store.transaction():
            terms, progress = job.terms, self.jobs.get(job.id).progress
            if error:
                known = error if isinstance(error, CrewError) else CrewError("That failed on my side.", str(error))
                cause, cure = (
                    without_credentials(text).encode(errors="replace").decode() for text in (known.cause, known.cure)
                )
                self.jobs.note(
                    job, cause=cause, cure=cure, request=error.request if isinstance(error, Fixable) else None
                )
            elif progress.link and (terms.has_gh or terms.deed is JobKind.PUSH) and terms.work and terms.project_id:
                self.pull_requests.watch(terms.work, terms.project_id, progress.link, progress.commit or "", job.origin)
            self.jobs.end(job)
            self._events.record(events.JobEnded(job_id=job.id, deed=terms.deed, failed=bool(error), origin=job.origin))

    def _on_event(self, event: events.Event) -> None:
        if isinstance(event, events.AgentEnded) and (agent := self._agents.roster.get(event.agent_id)).branch:
            self.tidy_soon(agent_key(agent))
        elif isinstance(event, events.TurnFinished) and not event.at_desk:
            self._store.after_commit(lambda: self._background.spawn(self._note_changes(event)))

    async def _note_changes(self, event: events.TurnFinished) -> None:
        """After the answer has gone out, which never waits for git."""
        turns = self._works.checkpoints.where("agent_id = ? AND ended_at >= ?", event.agent_id, event.began)
        with contextlib.suppress(CrewError):
            if turns and turns[-1].tools:
                work = await self._works.of_agent(self._agents.roster.get(event.agent_id))
                if changes := next(
                    (one.changes for one in await self._works.checkpoints_of(work) if one.id == turns[-1].id), None
                ):
                    left = events.TurnLeftChanges(
                        turn_id=event.turn_id,
                        files=len(changes),
                        has_remote=bool(await self._works.git(work).run("remote")),
                    )
                    self._events.record(replace(left, agent_id=event.agent_id, origin=event.origin))
