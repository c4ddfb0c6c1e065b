"""Works out exactly what a command would do to a work, or why it can do nothing. It only reads."""

from dataclasses import dataclass, replace

from core.agents import Agents
from core.errors import CrewError, ToolUnusable
from core.hosts.git import Git
from core.landing import checkout
from core.landing.checks import propose_check
from core.landing.committing import Committer
from core.landing.forge import Forge, PullRequest
from core.landing.jobs import JobKind, Terms
from core.landing.pending import Pending, look_at, side_branch
from core.landing.remotes import Remote, remote_for
from core.plans.records import PlanRecords
from core.projects import Project
from core.work import Outcome, Work, Works

MOST_LISTED = 10


@dataclass(frozen=True)
class Preview:
    terms: Terms
    pending: Pending
    commits: tuple[str, ...] = ()
    """The newest that would be merged, published or thrown away, each as its short id and its subject."""
    commit_count: int = 0
    earlier: int = 0
    """How many of those commits may not be the work's: the base branch's, or any in the person's own checkout."""
    behind: tuple[str, int] | None = None
    """The base branch's upstream, and how many commits it had at the last fetch that the merge would lack."""
    squashes: bool = False
    replaced: tuple[str, ...] = ()
    """The person's uncommitted plan file, which gets the plan's ticks."""
    pull_request: PullRequest | None = None
    gh_fault: str = ""
    tip: str | None = None
    """Of the branch that gets the commit."""
    files: tuple[str, ...] = ()
    """Those that are still to be committed to it."""


@dataclass(frozen=True)
class Previews:
    works: Works
    agents: Agents
    plans: PlanRecords
    committer: Committer

    async def commit(self, work: Work, message: str | None) -> Preview:
        pending, terms = await self._begin(JobKind.COMMIT, work)
        if pending.tree is None:
            raise CrewError(f"{_who(terms)} has nothing uncommitted.")
        return Preview(replace(terms, message=message or terms.message), pending)

    async def check(self, project: Project, work: Work | None) -> Terms:
        """With no check if none is set and none can be proposed."""
        terms = Terms(
            JobKind.CHECK, project.id, work.key if work else None, work.agent.name if work and work.agent else ""
        )
        return await self._with_check(terms, project, work)

    async def merge(self, work: Work, *, checked: bool = True) -> Preview:
        pending, terms = await self._begin(JobKind.MERGE, work)
        git, who = pending.git, _who(terms)
        if not terms.base or not (base := await git.resolve(f"refs/heads/{terms.base}")):
            cause = f"{who} began on no branch that is still there, so I don't know what to merge into."
            raise CrewError(cause, "Check out the branch that should get the work, and ask again.")
        if not terms.head or not (terms.tree or await _has_commits(git, terms.head, base)):
            raise CrewError(f"{who} has nothing that is not on {terms.base} already.")
        if terms.branch == terms.base:
            terms = await _on_side_branch(pending, terms)
        if not (fork := await git.line("merge-base", base, terms.head or "", accept=(0, 1))):
            raise CrewError(f"{who}'s branch has no history in common with {terms.base}.")
        replaceable, harmless = await self.committer.plan_file(pending), []
        if there := await checkout.checkout_of(git, terms.base):
            await checkout.require_nothing_under_way(there)
            harmless = await checkout.require_way_clear(there, fork, terms.tree or terms.head or "", replaceable)
        else:
            await checkout.require_not_rebasing(git, terms.base)
        terms = await self._with_check(terms, work.project, work) if checked or work.project.check else terms
        preview = await self._with_commits(Preview(terms, pending), base)
        replaced = tuple(path for path in harmless if path in replaceable)
        return replace(preview, replaced=replaced, behind=await _behind(git, terms))

    async def push(self, work: Work, *, follows_merge: bool = False, of_base: bool = False) -> Preview:
        """Of the base branch, if that is asked for or once the work has been merged into it."""
        pending, terms = await (self._look if of_base else self._begin)(JobKind.PUSH, work)
        git, base = pending.git, await pending.git.resolve(f"refs/heads/{terms.base}")
        is_waiting = terms.tree or (terms.head and (not base or await _has_commits(git, terms.head, base)))
        if follows_merge or of_base or not (is_waiting or terms.branch == terms.base):
            has_landed = work.outcome is Outcome.LANDED or terms.head not in (None, work.start)
            if not (base and (follows_merge or of_base or has_landed)):
                raise CrewError(f"{_who(terms)} has nothing to push.")
            terms = replace(
                terms, branch=terms.base, onto=terms.base, head=base, tree=None, follows_merge=follows_merge
            )
        elif terms.branch == terms.base and not (aside := await _on_side_branch(pending, terms)).is_new_branch:
            # Its pull request is open.
            terms = aside if await _has_commits(git, f"refs/heads/{aside.onto}", base or "HEAD") else terms
        terms = replace(terms, remote=(remote := await remote_for(git, terms.onto, terms.base)))
        there = await git.resolve(f"refs/remotes/{remote.name}/{terms.onto}")
        preview = await self._with_commits(Preview(terms, pending), there or f"--remotes={remote.name}")
        if there and not (preview.commit_count or preview.files or follows_merge):
            raise CrewError(f"{remote.name} has all of {terms.onto} already.")
        return preview

    async def pull_request(self, work: Work, body: str) -> Preview:
        pending, terms = await self._begin(JobKind.PULL_REQUEST, work)
        git, remote = pending.git, await remote_for(pending.git, terms.branch, terms.base)
        terms = replace(terms, remote=remote, base=await _pull_request_base(git, remote, terms))
        terms = await _on_side_branch(pending, terms) if terms.branch == terms.base else terms
        base = await git.resolve(f"refs/remotes/{remote.name}/{terms.base}")
        base = base or await git.resolve(f"refs/heads/{terms.base}")
        if not (terms.head and base and (terms.tree or await _has_commits(git, terms.head, base))):
            raise CrewError(f"{_who(terms)} has nothing for a pull request into {terms.base}.")
        found, fault = None, ""
        try:
            found = await Forge(git.host, pending.source).find(terms.onto)
        except ToolUnusable as error:
            fault = str(error)
        terms = replace(terms, title=terms.message[:250], body=body, has_gh=not fault)
        is_open = found and found.state == "open"
        preview = Preview(terms, pending, pull_request=found if is_open else None, gh_fault=fault)
        return await self._with_commits(preview, base)

    async def discard(self, work: Work) -> Preview:
        pending, terms = await self._look(JobKind.DISCARD, work)
        if work.is_shared:
            pending.require_unmixed()
            if terms.tree is None:
                cure = "It works in your own checkout, where I throw away no commits."
                raise CrewError(f"{_who(terms)} has nothing uncommitted to discard.", cure)
            return Preview(terms, pending, files=pending.files)
        # Not a branch that it switched to, which may be the person's.
        own = (pending.work.agent and pending.work.agent.branch) or terms.branch
        if not (pending.has_worktree or pending.head):
            raise CrewError(f"{_who(terms)} has no worktree or branch left.")
        for folder in await self.committer.machines.of(work.project).worktrees.other_checkouts(work.project):
            if await pending.git.host.is_folder(folder) and await pending.git.at(folder).branch() == own:
                cause = f"That branch is checked out in {folder.name}, so I discarded nothing."
                raise CrewError(cause, f"Switch away from {own} in {folder}, and ask again.")
        bases = await self.works.bases(work)
        return replace(await self._with_commits(Preview(replace(terms, onto=own), pending), *bases), squashes=False)

    async def _look(self, deed: JobKind, work: Work) -> tuple[Pending, Terms]:
        if work.plan and any(plan.branch == work.plan.branch for plan in self.plans.open_plans()):
            raise CrewError("That plan has not finished.", "Wait for it, or cancel it, and ask again.")
        # An agent that was given the plan's work to put right has its branch.
        if work.plan and (heir := self.agents.roster.on_branch(work.branch)):
            work = await self.works.of_agent(heir)
        pending, owner = await look_at(self.works, work), work.agent.name if work.agent else ""
        plan = work.plan or self.committer.plan_on(pending.branch)
        title = f"Carry out the plan {plan.file}" if plan else work.title
        message, branch = title[:1].upper() + title[1:] or f"Add {owner}'s work", pending.branch or ""
        where = (work.project.id, work.key, owner, branch, pending.head, pending.tree)
        return pending, Terms(deed, *where, message, onto=branch, base=work.base or "")

    async def _begin(self, deed: JobKind, work: Work) -> tuple[Pending, Terms]:
        pending, terms = await self._look(deed, work)
        if (agent := pending.work.agent) and agent.is_mid_task:
            raise CrewError(f"{agent.name} is still working.", "Wait for the turn to end, or interrupt it first.")
        if not terms.branch:
            raise CrewError(f"{_who(terms)}'s checkout is on no branch.", "A rebase may be under way there.")
        if pending.work.is_shared and terms.tree and not terms.head and deed is not JobKind.COMMIT:
            raise CrewError("That project has no commits yet.", f"Say “commit {terms.owner}” first.")
        pending.require_unmixed()
        return pending, terms

    async def _with_check(self, terms: Terms, project: Project, work: Work | None) -> Terms:
        if project.check:
            return replace(terms, check=project.check, setup=project.setup)
        host = self.committer.machines.of(project).host
        for folder in filter(None, (project.path, work.folder if work else None)):
            if found := await propose_check(host, folder):
                return replace(terms, check=found.check, setup=project.setup or found.setup, is_proposed=True)
        return terms

    async def _with_commits(self, preview: Preview, *known: str) -> Preview:
        git, terms = preview.pending.git, preview.terms
        tip = await git.resolve(f"refs/heads/{terms.onto}")
        is_committed = (
            tip and terms.onto != terms.branch and terms.tree == await git.line("rev-parse", f"{tip}^{{tree}}")
        )
        preview = replace(preview, tip=tip, files=preview.pending.files if terms.tree and not is_committed else ())
        if not (tips := list(filter(None, [terms.head, tip]))):
            return preview
        lines = await git.run(
            "log", f"--max-count={MOST_LISTED}", "--format=%h %<(100,trunc)%s", *tips, "--not", *known
        )
        count = int(await git.line("rev-list", "--count", *tips, "--not", *known))
        commits = tuple(line.rstrip() for line in lines.encode(errors="replace").decode().splitlines())
        squashes = await self.committer.must_squash(preview.pending, terms)
        others = terms.head if preview.pending.work.is_shared else await git.resolve(f"refs/heads/{terms.base}")
        own = int(await git.line("rev-list", "--count", *tips, "--not", *known, others)) if others and count else count
        return replace(preview, commits=commits, commit_count=count, earlier=count - own, squashes=squashes)


def _who(terms: Terms) -> str:
    return terms.owner or "The plan"


async def _has_commits(git: Git, tip: str, base: str) -> bool:
    return not await git.is_ancestor(tip, base)


async def _behind(git: Git, terms: Terms) -> tuple[str, int] | None:
    base = f"refs/heads/{terms.base}"
    upstream = await git.line("for-each-ref", "--format=%(upstream)", base) or f"refs/remotes/origin/{terms.base}"
    count = int(await git.line("rev-list", "--count", "--ignore-missing", upstream, "--not", base, terms.head or base))
    return (upstream.split("/", 2)[2], count) if count else None


async def _on_side_branch(pending: Pending, terms: Terms) -> Terms:
    side = await side_branch(pending)
    return replace(terms, onto=side, is_new_branch=not await pending.git.resolve(f"refs/heads/{side}"))


async def _pull_request_base(git: Git, remote: Remote, terms: Terms) -> str:
    """The work's own base, unless the remote lacks that, or the agent worked right on the person's feature branch."""
    prefix = f"refs/remotes/{remote.name}/"
    default = (await git.line("symbolic-ref", "--quiet", f"{prefix}HEAD", accept=(0, 1))).removeprefix(prefix)
    usual = [name for name in (default, "main", "master") if name and await git.resolve(prefix + name)]
    is_fit = terms.base in usual or (terms.branch != terms.base and await git.resolve(prefix + terms.base))
    return terms.base if is_fit or not usual else usual[0]
