"""Commits what is left of a work, with the person's hooks and signing.

Each commit is marked in its branch's reflog, in the same step that makes it. That is how a job that was cut off, or a
second job with the same terms, knows that it has been made.
"""

import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from pathlib import Path

from core.errors import CrewError, ToolUnusable
from core.hosts import Finished
from core.hosts.git import NO_HOOKS, Git
from core.landing import checkout
from core.landing.checks import failing_part
from core.landing.jobs import Terms
from core.landing.pending import Pending
from core.landing.persons_git import Fixable, commit_refused, has_commit_rules, persons_git, require_signing
from core.machines import Machines
from core.plans.merging import BuildError, commit_work
from core.plans.records import Plan, PlanRecords
from core.projects import Project
from core.projects.worktrees import Worktree

_SCRATCH = "landing"
_BY_A_PLAN = ("--grep=^Mark .* as done in the plan$", "--grep=^Add the plan ", "--basic-regexp")


class Changed(CrewError):
    def __init__(self) -> None:
        super().__init__("The work has changed since you agreed, so I left it.", "Say it again if you still want it.")


@dataclass(frozen=True)
class Committer:
    machines: Machines
    plans: PlanRecords

    async def commit(self, pending: Pending, terms: Terms) -> str:
        """Returns the commit on `terms.onto` that holds all of the work."""
        git = (await self.git_for(pending)).at(pending.git.folder)
        marked = {**git.variables, "GIT_REFLOG_ACTION": _mark(terms)}
        git = replace(git, variables=marked).having({"core.logAllRefUpdates": "true"})
        made = await _made_on(git, terms.branch, terms)
        if not made and terms.tree is None and terms.onto == terms.branch:
            made = terms.head
        elif not made and not (made := await _made_on(git, terms.onto, terms)):
            if (pending.branch, pending.head, pending.tree) != (terms.branch, terms.head, terms.tree):
                raise Changed
            pending.require_unmixed()
            made = await self._commit(git, pending, terms)
        elif terms.onto != terms.branch and await git.resolve(f"refs/heads/{terms.onto}") != made:
            made = await self._commit(git, pending, replace(terms, head=made, tree=None))
        assert made, "terms are only made for a work that has a commit or files"
        if unkept := await pending.keep_submodule_commits():
            cure = f"Your checkout has not filled it. Push the commits in {pending.git.folder / unkept[0]} first."
            raise CrewError("A submodule has commits that are only in the worktree.", cure)
        if terms.tree:
            await _settle(git.having(NO_HOOKS), pending, terms, made)
        return await self._squash(git, pending, terms, made) if await self.must_squash(pending, terms) else made

    async def must_squash(self, pending: Pending, terms: Terms) -> bool:
        """A plan's own commits skip the hooks and are not signed. Those that have been pushed are never rewritten."""
        if pending.work.is_shared or not terms.base or terms.branch == terms.base or not pending.head:
            return False
        own = (f"refs/heads/{terms.branch}", "--not", f"refs/heads/{terms.base}", "--")
        found = await pending.git.run("rev-list", "--ignore-missing", *_BY_A_PLAN, *own)
        if not found or await pending.git.run("for-each-ref", f"--contains={found.split()[-1]}", "refs/remotes"):
            return False
        return await has_commit_rules(await self.git_for(pending))

    async def git_for(self, pending: Pending) -> Git:
        """The person's own, at the top of their checkout."""
        return await persons_git(self.machines.of(pending.work.project).worktrees, pending.source)

    async def run_command(self, project: Project, command: str, folder: Path) -> Finished:
        return await self.machines.of(project).worktrees.run_command(command, folder)

    def plan_on(self, branch: str | None) -> Plan | None:
        return next((plan for plan in self.plans.latest(200) if plan.branch == branch), None)

    async def plan_file(self, pending: Pending) -> dict[str, str]:
        """The blob that the plan began from, by its path. Its branch has all of that, and the ticks."""
        if not (plan := self.plan_on(pending.branch)):
            return {}
        git = pending.git.at(pending.work.project.path)
        path = await git.line("rev-parse", "--show-prefix") + plan.file
        hashing = ("hash-object", f"--path={plan.file}", "--stdin")
        return {path: await git.line(*hashing, stdin=self.plans.content(plan))}

    @contextlib.asynccontextmanager
    async def scratch_checkout(self, project: Project, commit: str) -> AsyncIterator[Worktree]:
        """One that a crash left is removed by the next."""
        worktrees = self.machines.of(project).worktrees
        await worktrees.remove(project, _SCRATCH)
        try:
            yield await worktrees.open(project, _SCRATCH, base=commit)
        except Exception:
            await worktrees.remove(project, _SCRATCH)
            raise
        await worktrees.remove(project, _SCRATCH)

    async def set_up(self, project: Project, worktree: Worktree, setup: str | None) -> None:
        if setup and (done := await self.run_command(project, setup, worktree.folder)).status:
            request = f"The setup command `{setup}` fails in a fresh checkout of your work. Put that right. It said:"
            raise Fixable("The project's setup failed in a fresh checkout.", failing_part(done.output), request)

    async def _commit(self, git: Git, pending: Pending, terms: Terms) -> str | None:
        head, ref = terms.head or "", f"refs/heads/{terms.onto}"
        tree, also_parent = terms.tree or await git.line("rev-parse", f"{head}^{{tree}}"), None
        if pending.work.is_shared:
            await checkout.require_nothing_under_way(git)
            changes = await checkout.changes_between(git, head or await git.empty_tree(), tree)
            if staged := await checkout.staged_apart(git, changes):
                raise checkout.InTheWay(git.folder, staged)
        # A cherry-pick or a stash leaves markers too, but no MERGE_HEAD.
        if await git.resolve("MERGE_HEAD") or await git.run("ls-files", "--unmerged"):
            await _require_no_markers(git, tree)
        if terms.onto != terms.branch:
            if await checkout.checkout_of(git, terms.onto):
                raise CrewError(f"The branch {terms.onto} is checked out, so I won't move it.", "Switch away from it.")
            if not (tip := await git.resolve(ref)) or await git.is_ancestor(tip, head):
                await git.having(NO_HOOKS).run("update-ref", ref, head, tip or "")
            elif not await git.is_ancestor(head, tip):
                also_parent = head
            if not also_parent and tree == await git.line("rev-parse", f"{ref}^{{tree}}"):
                return await git.resolve(ref)
        await require_signing(git)
        try:
            if pending.has_worktree and await _has_inner_repositories(pending):
                worktree = Worktree(git.folder, git.folder, pending.source, terms.branch)
                await commit_work(git, worktree, "HEAD", terms.message, ())
            else:
                await checkout.commit_tree(git, terms.onto, tree, terms.message, also_parent)
        except BuildError as error:
            raise Fixable("The work cannot be committed as it is.", error.cause, "Put this right:") from None
        except ToolUnusable as error:
            # One that outlived the service may have got there first.
            if not await _made_on(git, terms.onto, terms):
                raise commit_refused(error) from None
        return await git.resolve(ref)

    async def _squash(self, git: Git, pending: Pending, terms: Terms, tip: str) -> str:
        project, fork = pending.work.project, await git.line("merge-base", f"refs/heads/{terms.base}", tip)
        done = await git.run(
            "log", "--reverse", "--no-merges", "--invert-grep", *_BY_A_PLAN, "--format=- %s", f"{fork}..{tip}"
        )
        await require_signing(git)
        async with self.scratch_checkout(project, tip) as worktree:
            await self.set_up(project, worktree, terms.setup or project.setup)
            there = git.at(worktree.root)
            await there.having(NO_HOOKS).run("reset", "--quiet", "--soft", fork)
            try:
                await there.run(
                    "commit", "--quiet", "--file=-", stdin=f"{terms.message}\n\n{done}".encode(errors="replace")
                )
            except ToolUnusable as error:
                raise commit_refused(error) from None
            squashed = await there.head() or ""
        await git.having(NO_HOOKS).run("update-ref", "-m", _mark(terms), f"refs/heads/{terms.branch}", squashed, tip)
        return squashed


def _mark(terms: Terms) -> str:
    return f"crewcall {terms.head} {terms.tree}"


async def _made_on(git: Git, branch: str, terms: Terms) -> str | None:
    if not (tip := await git.resolve(ref := f"refs/heads/{branch}")):
        return None
    newest = await git.line("log", "--walk-reflogs", "--max-count=1", "--format=%H %gs", ref, "--")
    return tip if newest.startswith(f"{tip} {_mark(terms)}") else None


async def _settle(git: Git, pending: Pending, terms: Terms, made: str) -> None:
    """Takes the commit back if a hook put the person's work into it, and otherwise brings the index up to it."""
    if pending.has_worktree:
        await git.run("reset", "--quiet", "HEAD", "--", ".")
        return
    old = terms.head or await git.empty_tree()
    agreed = await checkout.changes_between(git, old, terms.tree or old)
    changes = await checkout.changes_between(git, old, made)
    is_on_branch = made == await git.resolve(f"refs/heads/{terms.branch}")
    if added := changes.keys() - agreed.keys():
        ref, parent = f"refs/heads/{terms.branch if is_on_branch else terms.onto}", await git.resolve(f"{made}^")
        await git.run("update-ref", "-m", "crewcall: take back", *([ref, parent] if parent else ["-d", ref]), made)
        cause = f"A hook added files that are not {terms.owner}'s to the commit, so I took the commit back."
        raise CrewError(cause, checkout.listing(added))
    if is_on_branch and await git.branch() == terms.branch:
        staged = await checkout.staged_apart(git, agreed) & await checkout.staged_apart(git, changes)
        await checkout.stage_as_in(git, made, agreed.keys() - staged)


async def _has_inner_repositories(pending: Pending) -> bool:
    has_submodules = await pending.git.host.exists(pending.git.folder / ".gitmodules")
    return has_submodules or any(name.endswith("/") for name in pending.files)


async def _require_no_markers(git: Git, tree: str) -> None:
    if marked := await git.names("diff-tree", "-r", "--name-only", "--diff-filter=d", "-G^>{7} ", "HEAD", tree):
        request = "Resolve the conflict markers that are left in these files, keeping what both sides meant:"
        raise Fixable("The work still has conflict markers.", checkout.listing(marked), request)
