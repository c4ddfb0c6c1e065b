"""The worktree of a teammate that writes, the patch that is made from it, and applying that to the checkout."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import CrewError, ProjectPathGone, ToolUnusable
from core.hosts.git import PLAIN_DIFF, Git
from core.hosts.programs import Ending
from core.machines import Machine, Machines
from core.projects import Projects
from core.projects.locating import project_now
from core.projects.worktrees import WorktreeGone
from core.teammates.records import TeammateRecords
from core.teammates.teammate import STOPPED, Patch, PatchState, Teammate, TeamPart
from core.teammates.tools import working_tree

_APPLY = ("apply", "--whitespace=nowarn")


@dataclass(frozen=True)
class Combined:
    folder: Path
    """The lead's worktree, which holds the changes."""
    patch: Patch | None
    left_out: list[Teammate]
    """Their patches conflict with the others. Each is still in its own folder under `.ralph/`."""


@dataclass(frozen=True)
class Patches:
    records: TeammateRecords
    projects: Projects
    machines: Machines

    async def open_worktree(self, teammate: Teammate, *, has_work: bool = False) -> Path:
        project, base = self.projects.get(teammate.project_id), await self._base_of(teammate)
        worktrees = self.machines.of(project).worktrees
        opening = worktrees.reopen if has_work else worktrees.open
        return (await opening(project, f"teammate-{teammate.id}", base=base)).folder

    async def remove_worktree(self, teammate: Teammate) -> None:
        await self._machine(teammate).worktrees.remove(
            self.projects.get(teammate.project_id), f"teammate-{teammate.id}"
        )

    async def make(self, teammate: Teammate) -> Patch | None:
        folder = await self.open_worktree(teammate, has_work=True)
        return await _staged_patch(Git(self._machine(teammate).host, folder), await self._base_of(teammate))

    async def combine(self, lead: Teammate, members: Sequence[Teammate]) -> Combined | None:
        """None if none of them has a patch."""
        if not (written := [(member, patch) for member in members if (patch := self.records.patch(member))]):
            return None
        git, base = Git(self._machine(lead).host, await self.open_worktree(lead)), await self._base_of(lead)
        await git.run("read-tree", "--reset", "-u", base)
        left_out = [member for member, patch in written if not await _merge(git, patch)]
        return Combined(git.folder, await _staged_patch(git, base), left_out)

    async def keep_unfinished(self, teammate: Teammate) -> None:
        """What it had written when the coordinator stopped, since its worktree is about to go."""
        if teammate.cause != STOPPED or teammate.in_place or self.records.patch(teammate):
            return
        unfinished = self._unfinished_of_team if teammate.part is TeamPart.LEAD else self._unfinished_of_one
        if patch := await unfinished(teammate):
            self.records.keep_patch(teammate, patch)

    async def apply(self, teammate: Teammate) -> None:
        """To the files alone, all or nothing."""
        records, origin = self.records, teammate.patch_origin
        try:
            teammate = await self._follow_project(teammate)
        except ProjectPathGone as error:
            return records.move_patch(teammate, PatchState.OFFERED, origin, str(error))
        git, patch = Git(self._machine(teammate).host, teammate.folder), records.patch(teammate)
        assert patch is not None, "only a stored patch is offered"
        if teammate.patch_state is not PatchState.APPLYING or not await _is_applied(git, patch):
            records.change(teammate, patch_state=PatchState.APPLYING)
            try:
                await git.run(*_APPLY, stdin=patch.content, ending=Ending.FINISHED)
            except CrewError as error:
                return records.move_patch(teammate, PatchState.STALE, origin, error.cure)
        return records.move_patch(teammate, PatchState.APPLIED, origin)

    def _machine(self, teammate: Teammate) -> Machine:
        return self.machines.of_project(teammate.project_id)

    async def _base_of(self, teammate: Teammate) -> str:
        """A commit on no branch that holds uncommitted work too, so that a patch against it fits the checkout.

        A whole team starts from one, the first that any member made.
        """
        if (lead := self.records.lead_of(teammate)).base:
            return lead.base
        git = await self._machine(lead).worktrees.committer(lead.folder)
        if (head := await git.head()) is None:
            raise ToolUnusable("The project has no commits yet.", "A teammate that writes needs one to start from.")
        tree = await working_tree(Git(git.host, lead.folder))
        made = await git.line("commit-tree", "-p", head, "-m", "Uncommitted work", tree)
        base = self.records.get(lead.id).base or made
        self.records.change(lead, base=base)
        return base

    async def _unfinished_of_one(self, teammate: Teammate) -> Patch | None:
        # One that writes has a base, and it has no messages until its worktree is whole.
        if not (self.records.lead_of(teammate).base and self.records.messages(teammate)):
            return None
        try:
            return await self.make(teammate)
        except WorktreeGone:
            return None

    async def _unfinished_of_team(self, lead: Teammate) -> Patch | None:
        await self.records.changed.until(lambda: all(member.settled for member in self.records.members(lead)), None)
        await self.remove_worktree(lead)
        combined = await self.combine(lead, self.records.members(lead))
        return combined.patch if combined else None

    async def _follow_project(self, teammate: Teammate) -> Teammate:
        if await self._machine(teammate).host.is_folder(teammate.folder):
            return teammate
        was = self.projects.get(teammate.project_id)
        now = await project_now(self._machine(teammate).host, self.projects, was.id, await self._base_of(teammate))
        if now.id == was.id or teammate.folder != was.path:
            raise ProjectPathGone(
                "The folder that the patch is for is gone.",
                f"Put {teammate.folder} back, or add the project where it is.",
            )
        return self.records.change(teammate, project_id=now.id, folder=str(now.path))


async def _staged_patch(git: Git, base: str) -> Patch | None:
    """Only what the tools wrote is staged, so nothing that setup or the check left behind gets in."""
    staged = (*PLAIN_DIFF, "--cached", "--no-renames", "--no-relative", base)
    names = (await git.run(*staged, "--name-only", "-z")).encode(errors="replace").decode()
    if not (files := tuple(filter(None, names.split("\0")))):
        return None
    return Patch((await git.run(*staged, "--binary", "--unified=3")).encode(errors="surrogateescape"), files)


async def _is_applied(git: Git, patch: Patch) -> bool:
    try:
        await git.run(*_APPLY, "--reverse", "--check", stdin=patch.content)
    except ToolUnusable:
        return False
    return True


async def _merge(git: Git, patch: Patch) -> bool:
    """False, with nothing changed, if it conflicts with what is there."""
    before = await git.line("write-tree")
    try:
        await git.run(*_APPLY, "--3way", stdin=patch.content)
    except ToolUnusable:
        await git.run("read-tree", "--reset", "-u", before)
        return False
    return True
