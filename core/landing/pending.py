"""A work as git has it now: its branch, its last commit, and the tree that committing the rest would make."""

from dataclasses import dataclass
from pathlib import Path

from core.errors import CrewError
from core.hosts.git import Git
from core.landing.checkout import listing
from core.projects import submodules
from core.work import Work, Works
from core.work.snapshots import path_list


@dataclass(frozen=True)
class Pending:
    work: Work
    git: Git
    """At the top of the checkout that it is in, or else of the person's."""
    source: Path
    """The top of the person's checkout."""
    branch: str | None
    head: str | None
    tree: str | None = None
    """None if nothing is uncommitted."""
    files: tuple[str, ...] = ()
    mixed: tuple[str, ...] = ()
    others: tuple[str, ...] = ()

    @property
    def has_worktree(self) -> bool:
        return not self.work.is_shared and self.git.folder != self.source

    async def keep_submodule_commits(self) -> list[str]:
        """What the agent committed in a worktree's submodule is nowhere else. Returns those with nowhere to go."""
        return [
            prefix
            async for prefix, inner in submodules.checkouts(self.git)
            if prefix
            and self.has_worktree
            and not await submodules.keep_commits(inner, self.source / prefix, self.branch or "")
        ]

    def require_unmixed(self) -> None:
        if self.mixed and (agent := self.work.agent):
            raise CrewError(
                f"{agent.name}'s changes are mixed with yours or another agent's, so I changed nothing.",
                f"In {self.git.folder}:\n{listing(self.mixed)}\n\n"
                f"What a hook or a formatter changes counts as yours. Commit those yourself, or tell {agent.name} to.",
            )


async def look_at(works: Works, work: Work) -> Pending:
    await work.project.check_folder(host := works.git(work).host)
    source = await Git(host, work.project.path).top()
    if work.is_shared and work.folder:
        git, paths = await source.at(work.folder).top(), await works.ownership(work)
        branch = await git.branch() if paths.own else work.branch
        head = await git.resolve(f"refs/heads/{branch}" if branch else "HEAD")
        tree = await _tree_with(git, head, paths.own) if paths.own else None
        return Pending(work, git, source.folder, branch, head, tree, paths.own, paths.mixed, paths.others)
    # Its own worktree, wherever it has wandered since.
    own = work.agent.folder if work.agent and work.folder else None
    if own and await host.is_folder(own) and (git := await source.at(own).top()).folder != source.folder:
        status = await git.names("status", "--porcelain", "--no-renames", "-uall", "--ignore-submodules=none")
        files = tuple(dict.fromkeys(entry[3:] for entry in status))
        is_merging = bool(await git.resolve("MERGE_HEAD"))
        tree = await _whole_tree(git) if files or is_merging else None
        # A file that was staged and then put back differs only in the index. A submodule's files are in no tree.
        is_same = tree and not is_merging and tree == await git.line("rev-parse", "HEAD^{tree}")
        if is_same and not any([await host.is_folder(git.folder / name) for name in files]):
            tree, files = None, ()
        return Pending(work, git, source.folder, await git.branch(), await git.head(), tree, files)
    branch = (work.agent and work.agent.branch) or work.branch
    return Pending(work, source, source.folder, branch, await source.resolve(f"refs/heads/{branch}"))


async def side_branch(pending: Pending) -> str:
    """For an agent that works on the base branch itself. Its work is committed here for a check or a pull request, so
    that the base branch does not move before it is merged."""
    agent = pending.work.agent
    return await pending.git.free_branch_name(f"crewcall/{agent.name.lower()}-{agent.id}") if agent else ""


async def _tree_with(git: Git, head: str | None, paths: tuple[str, ...]) -> str:
    async with git.with_scratch_index(empty=True) as scratch:
        await scratch.run("read-tree", head or "--empty")
        await scratch.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=path_list(paths))
        return await scratch.line("write-tree")


async def _whole_tree(git: Git) -> str:
    async with git.with_scratch_index() as scratch:
        await scratch.add("--all", "--ignore-errors", accept=(0, 1))
        return await scratch.line("write-tree")
