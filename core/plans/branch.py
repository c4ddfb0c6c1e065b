"""The branch that a plan's work is merged into. The ticks in its plan file say whose work it holds."""

import re
import secrets
from dataclasses import dataclass
from pathlib import Path, PurePath

from core.errors import ToolUnusable
from core.hosts import Host
from core.hosts.git import Git
from core.plans.apart import apart
from core.plans.files import ToolState, tick, ticked_keys
from core.plans.records import Plan
from core.projects import Project
from core.projects.worktrees import Worktrees


def topic_of(file: str) -> str:
    """What a plan file's path says that it is about, which may be nothing."""
    path = PurePath(file)
    named = path.parent.name if path.stem.casefold() in ("tasks", "plan") else path.stem
    slug = re.sub(r"[^a-z0-9]+", "-", re.sub(r"^\d{4}-\d\d-\d\d", "", named.casefold())).strip("-")[:40]
    return "" if slug == "tasks" else slug.removeprefix("plan-")


def new_branch_name(file: str) -> str:
    return f"crewcall/{topic_of(file) or 'plan'}-{secrets.token_hex(2)}"


async def has_branch(host: Host, project: Project, branch: str) -> bool:
    return bool(await Git(host, project.path).resolve(f"refs/heads/{branch}"))


@dataclass(frozen=True)
class PlanBranch:
    """Its commits are made with no checkout, so each appears whole or not at all."""

    git: Git
    plan: Plan
    file: str
    """From the top of the repository."""

    @classmethod
    async def of(cls, worktrees: Worktrees, project: Project, plan: Plan) -> "PlanBranch":
        project.require_folder()
        git = await worktrees.committer(project.path)
        top, inside = (await git.line("rev-parse", "--show-toplevel", "--show-prefix")).split("\n")
        return cls(git.at(Path(top)), plan, inside + plan.file)

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.plan.branch}"

    async def plan_file_in(self, commit: str) -> str:
        """Its blob's id, which is empty if the commit or the file is missing."""
        return await self.git.line("rev-parse", "--verify", "--quiet", f"{commit}:{self.file}", accept=(0, 1))

    async def make(self, content: bytes) -> None:
        """From the person's HEAD, with the plan file as they have it, committed or not."""
        old = await self.git.resolve(self.ref)
        if (parent := old or await self.git.head()) is None:
            raise ToolUnusable("The project has no commits yet.", "A plan's branch needs one to start from.")
        await self.move(old or "", await self._commit_file(parent, content, f"Add the plan {self.plan.file}"))

    async def ticked(self, state: ToolState | None = None) -> set[str]:
        if not await self.plan_file_in(self.ref):
            return set()
        return await apart(ticked_keys, await self._content(self.ref), self.plan.file, state or self._state)

    async def with_tick(self, parent: str, key: str, label: str) -> str:
        ticked = await apart(tick, await self._content(parent), self.plan.file, key, self._state)
        return await self._commit_file(parent, ticked, f"Tick {label}")

    async def move(self, old: str, new: str) -> None:
        if f"branch {self.ref}" in (await self.git.run("worktree", "list", "--porcelain")).splitlines():
            raise ToolUnusable(
                "The plan's branch is checked out, so I won't move it.", f"Switch away from {self.plan.branch}."
            )
        await self.git.run("update-ref", self.ref, new, old)

    @property
    def _state(self) -> ToolState:
        return ToolState(self.plan.tag, reads_headings=self.plan.reads_headings)

    async def _content(self, commit: str) -> bytes:
        return (await self.git.run("cat-file", "--filters", f"{commit}:{self.file}")).encode(errors="surrogateescape")

    async def _commit_file(self, parent: str, content: bytes, subject: str) -> str:
        blob = await self.git.line("hash-object", "-w", f"--path={self.file}", "--stdin", stdin=content)
        async with self.git.having({"core.sparseCheckout": "false"}).with_scratch_index(empty=True) as git:
            await git.run("read-tree", parent)
            await git.run("update-index", "--add", "--cacheinfo", "100644", blob, self.file)
            tree = await git.line("write-tree")
        if tree == await self.git.line("rev-parse", f"{parent}^{{tree}}"):
            return parent
        return await self.git.line("commit-tree", "-p", parent, "-m", subject, tree)
