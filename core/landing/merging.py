"""Merges a commit into its base branch: in a scratch checkout first, where the check runs, and only then for real."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from core.errors import CrewError, ToolUnusable
from core.hosts.git import NO_HOOKS, Git
from core.landing import checkout
from core.landing.checks import failing_part
from core.landing.committing import Committer
from core.landing.jobs import Cancelled, Job, Jobs, Terms
from core.landing.pending import Pending
from core.landing.persons_git import Fixable, commit_refused, has_commit_rules, require_signing
from core.projects import Project, submodules
from core.projects.worktrees import Worktree

MOST_TRIES = 3


@dataclass(frozen=True)
class Merger:
    jobs: Jobs
    committer: Committer

    async def merge(self, job: Job, pending: Pending, commit: str) -> None:
        """If the base branch moves during the check, it is merged and checked again."""
        base, tries = job.terms.base, 0
        git = await self.committer.git_for(pending)
        replaceable = await self.committer.plan_file(pending)
        while (tip := await git.resolve(f"refs/heads/{base}")) and not await git.is_ancestor(commit, tip):
            if (tries := tries + 1) > 2 * MOST_TRIES:
                raise CrewError(f"{base} kept moving while I checked, so I did not merge.", "Ask again when it rests.")
            if job.progress.merged and job.progress.merged_onto == tip:
                await checkout.advance(git, base, tip, job.progress.merged, replaceable)
            else:
                merged = await self._merged_and_checked(git, job, pending, tip, commit)
                if self.jobs.get(job.id).progress.is_unwanted:
                    raise Cancelled
                job = self.jobs.note(job, merged_onto=tip, merged=merged)
        if tip is None:
            raise CrewError(f"The branch {base} is gone, so I did not merge.")

    async def _merged_and_checked(self, git: Git, job: Job, pending: Pending, tip: str, commit: str) -> str:
        terms = job.terms
        wants_commit = await git.line("config", "merge.ff", accept=(0, 1)) in ("false", "no", "off", "0")
        is_ahead = await git.is_ancestor(tip, commit) and not (wants_commit and terms.branch != terms.base)
        if is_ahead and not terms.check:
            return commit
        project = pending.work.project
        async with self.committer.scratch_checkout(project, commit if is_ahead else tip) as worktree:
            there = git.at(worktree.root)
            if not is_ahead:
                await _merge_files(there.having(NO_HOOKS), worktree, terms, commit)
            async with self.jobs.cancellable(job):
                if terms.check or await has_commit_rules(git):
                    await self.committer.set_up(project, worktree, terms.setup or project.setup)
                if not is_ahead:
                    await self._commit_merge(project, there, terms)
                merged = await there.head() or ""
                done = await self.committer.run_command(project, terms.check, worktree.folder) if terms.check else None
            if done and done.status:
                where = "in a fresh checkout of your work" + ("" if is_ahead else f", merged with {terms.base}")
                request = f"The check `{terms.check}` fails {where}. Put that right. It said:"
                raise Fixable("The check fails on the merged result.", failing_part(done.output), request)
        return merged

    async def _commit_merge(self, project: Project, git: Git, terms: Terms) -> None:
        await require_signing(git)
        try:
            # `git merge` would have run this one. `git commit` runs the others.
            hook = Path(git.settings["core.hooksPath"], "pre-merge-commit")
            if (found := await git.host.status(hook)) and found.mode & 0o100:
                done = await self.committer.run_command(project, shlex.quote(str(hook)), git.folder)
                if done.status:
                    raise ToolUnusable("The pre-merge-commit hook failed.", failing_part(done.output))
            await git.run("commit", "--quiet", "--allow-empty", f"--message=Merge branch '{terms.onto}'")
        except ToolUnusable as error:
            raise commit_refused(error) from None


async def _merge_files(git: Git, worktree: Worktree, terms: Terms, commit: str) -> None:
    options = ("--quiet", "--no-ff", "--no-commit", "--no-squash")
    done = await git.call("merge", *options, commit, accept=(0, 1))
    if unmerged := {entry.partition("\t")[2] for entry in await git.names("ls-files", "--unmerged")}:
        how = "Bring your changes up to date with it" if terms.branch == terms.base else f"Run `git merge {terms.base}`"
        request = f"Your work conflicts with {terms.base}. {how}, and resolve these, keeping what both sides meant:"
        raise Fixable(f"It conflicts with {terms.base}.", checkout.listing(unmerged), request)
    if done.status:
        raise ToolUnusable("git could not merge it.", done.errors.strip()[-1000:])
    await submodules.fill(git, worktree.source)
