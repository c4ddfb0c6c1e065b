"""Removes worktrees and branches: those that are merged by itself, and the others only when told to discard them."""

import contextlib
import time
from dataclasses import dataclass

from core.agents import Agents
from core.errors import CrewError, OutOfReach
from core.hosts.git import Git
from core.landing import checkout
from core.landing.committing import Changed
from core.landing.jobs import Job, Jobs
from core.landing.pending import Pending, look_at, side_branch
from core.machines import Machines
from core.plans.records import PlanRecords
from core.projects import Projects
from core.work import Outcome, Work, Works
from core.work.works import agent_key, plan_key

ENDING_SECONDS = 60


@dataclass(frozen=True)
class Cleanup:
    jobs: Jobs
    works: Works
    machines: Machines
    projects: Projects
    agents: Agents
    plans: PlanRecords

    async def discard(self, job: Job, work: Work) -> None:
        """What goes is first put in a commit on no branch, which git keeps for two weeks."""
        terms, roster = job.terms, self.agents.roster
        if (agent := work.agent) and not work.is_shared:
            await roster.changed.until(
                lambda: not any(one.id == agent.id and one.ending for one in roster.live()), ENDING_SECONDS
            )
        if not work.is_shared and self._is_in_use(work):
            raise CrewError("An agent or a plan is still at work there, so I discarded nothing.")
        pending = await look_at(self.works, work)
        git = await self.machines.of(work.project).worktrees.committer(pending.git.folder)
        if not job.progress.commit:
            if (pending.head, pending.tree) != (terms.head, terms.tree):
                raise Changed
            # The worktree may have left its own branch, which goes too.
            tip = None if work.is_shared else await git.resolve(f"refs/heads/{terms.onto}")
            tips, kept = list(dict.fromkeys(filter(None, [terms.head, tip]))), terms.head
            # Always a new one, since git counts its two weeks from when an object was made.
            if terms.tree or tips:
                parents, tree = (word for one in tips for word in ("-p", one)), terms.tree or f"{terms.head}^{{tree}}"
                kept = await git.line("commit-tree", *parents, "-m", "Discarded work", tree)
            job = self.jobs.note(job, commit=kept)
        if work.is_shared:
            if left := await checkout.put_back(git, terms.head or await git.empty_tree(), terms.tree or ""):
                cause = "I could not put every file back, since something else is in its place."
                raise CrewError(cause, f"{checkout.listing(left)}\n\nWhat I removed is in {job.progress.commit}.")
        else:
            await self._remove(pending, terms.onto)
        self.works.mark(work, Outcome.DISCARDED, None)

    async def tidy(self, work: Work, merged_elsewhere: str | None = None) -> bool:
        """Only once nobody can be working there. `merged_elsewhere` is the head of its merged pull request."""
        if self._is_in_use(work) and not work.is_shared:
            return False
        pending = await look_at(self.works, work)
        branch = await side_branch(pending) if work.is_shared else (work.agent and work.agent.branch) or work.branch
        if not (tip := await pending.git.resolve(f"refs/heads/{branch}")) or tip == work.start:
            return False
        if not work.is_shared and (pending.tree or pending.head != tip):
            return False
        is_merged = [await pending.git.is_ancestor(tip, base) for base in await self.works.bases(work)]
        if not (any(is_merged) or tip == merged_elsewhere) or (self._is_in_use(work) and not work.is_shared):
            return False
        if await pending.keep_submodule_commits():
            return False
        self.works.mark(work, Outcome.LANDED, tip)
        await self._remove(pending, branch or "")
        return True

    async def with_branches(self) -> list[str]:
        """The keys of the ended works that still have a branch of crewcall's."""
        roster, keys = self.agents.roster, []
        listing = ("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads/crewcall/", "refs/heads/crewcall-*")
        ended, plans = set(roster.ids_ended_before(time.time())), self.plans.latest(200)
        for project in self.projects.all() if ended or plans else ():
            with contextlib.suppress(CrewError, OutOfReach):
                names = (await Git(self.machines.of(project).host, project.path).run(*listing)).split()
                numbers = {int(last) for name in names if (last := name.rpartition("-")[2]).isdecimal()}
                keys += [agent_key(roster.get(number)) for number in numbers & ended]
                keys += [plan_key(plan) for plan in plans if plan.branch in names]
        return list(dict.fromkeys(keys))

    def _is_in_use(self, work: Work) -> bool:
        live, agent = self.agents.roster.live(), work.agent
        branches = [*(one.branch for one in live), *(plan.branch for plan in self.plans.open_plans())]
        if agent is None:
            return work.branch in branches
        visited = {one.works_in for one in live if one.host == agent.host}
        has_visitors = agent.folder != work.project.path and agent.folder in visited
        return agent.branch in branches or has_visitors

    async def _remove(self, pending: Pending, branch: str) -> None:
        work, git = pending.work, pending.git.at(pending.source)
        if work.agent and not work.is_shared:
            await self.machines.of(work.project).worktrees.remove(work.project, f"{work.agent.name}-{work.agent.id}")
        if await git.resolve(f"refs/heads/{branch}"):
            await git.run("branch", "--quiet", "--delete", "--force", "--", branch)
