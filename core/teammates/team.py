"""Leads a team: the planner splits the task, members work side by side, and a reviewer makes one report."""

from collections.abc import Sequence
from pathlib import Path

from core.errors import CrewError
from core.hosts.git import Git
from core.teammates import patches
from core.teammates.parts import Parts
from core.teammates.roles import load_role, role_names
from core.teammates.subtasks import Subtask, UnreadableSubtasks, read_subtasks
from core.teammates.teammate import Outcome, Patch, Status, Teammate, TeamPart

MOST_PLANNED = 8
QUOTED_CHARACTERS = 20_000
_SPLIT = """Split the task below into at most {most} subtasks that can be done at the same time, by teammates who see \
neither each other nor each other's changes. Give no two the same file to change. If it does not split, give one.
Answer with JSON alone: {{"subtasks": [{{"description": "...", "agent_type": "..."}}]}}. agent_type is one of: {roles}.

The task, for a {role}:
{task}"""
_REPORT = """A team has worked on the task below. Check its results against the files and against each other, and \
combine them into one report. Say plainly what failed, conflicts or is missing.

The task:
{task}

{results}"""


class Team:
    def __init__(self, parts: Parts, lead: Teammate) -> None:
        self._parts = parts
        self._records = parts.records
        self._lead = lead
        self._project = parts.projects.get(lead.project_id)

    def assign(self, subtasks: Sequence[Subtask], context: str = "") -> None:
        with self._records.store.transaction():
            for number, subtask in enumerate(subtasks, 1):
                role = load_role(self._project.path, subtask.agent_type or self._lead.role).name
                self._add(f"task-{number}", TeamPart.SUBTASK, role, subtask.description + context)

    async def lead(self) -> Outcome:
        """Each step first looks for the members that an earlier run left."""
        if not self._members(TeamPart.SUBTASK):
            await self._split()
        members = await self._ended(TeamPart.SUBTASK)
        done = [member for member in members if member.status is Status.COMPLETED]
        results = "\n\n".join(map(_result, members))
        if len(members) == 1 and (only := members[0]).status is not Status.CANCELLED:
            return Outcome(only.answer, self._records.patch(only), only.cause, only.cure)
        if not done:
            return Outcome(results, None, members[0].cause or "Every subtask was cancelled.", members[0].cure)
        folder, patch, notes = await self._combine(done)
        if missing := len(members) - len(done):
            notes.insert(0, f"{missing} of {len(members)} subtasks did not finish.")
        if not self._members(TeamPart.REPORT):
            quoted = "\n\n".join([*notes, *(_result(member)[:QUOTED_CHARACTERS] for member in members)])
            self._add(
                "report", TeamPart.REPORT, "reviewer", _REPORT.format(task=self._lead.task, results=quoted), folder
            )
        (report,) = await self._ended(TeamPart.REPORT)
        checked = report.answer if report.status is Status.COMPLETED else f"These results are unchecked. {report.error}"
        return Outcome("\n\n".join([*notes[: bool(missing)], checked, *notes[bool(missing) :], results]), patch)

    async def _split(self) -> None:
        lead, roles = self._lead, self._allowed_roles()
        if not self._members(TeamPart.SPLIT):
            asking = _SPLIT.format(most=MOST_PLANNED, roles=", ".join(roles), role=lead.role, task=lead.task)
            self._add("split", TeamPart.SPLIT, "planner", asking)
        (planner,) = await self._ended(TeamPart.SPLIT)
        try:
            planned = read_subtasks(planner.answer)
        except UnreadableSubtasks:
            planned = []
        if len(planned) < 2:
            return self.assign([Subtask(description=lead.task)])
        allowed = [
            one if (one.agent_type or "").removeprefix("glm5-") in roles else Subtask(description=one.description)
            for one in planned
        ]
        return self.assign(allowed, f"\n\nThat is your share of this larger task; others do the rest:\n{lead.task}")

    def _allowed_roles(self) -> list[str]:
        """Whoever asked for a review is not handed a patch."""
        roles = [load_role(self._project.path, name) for name in role_names(self._project.path)]
        may_write = load_role(self._project.path, self._lead.role).writes
        return [role.name for role in roles if may_write or not role.writes]

    async def _combine(self, done: list[Teammate]) -> tuple[Path, Patch | None, list[str]]:
        """Where the reviewer is to look, all the patches as one, and what went wrong in joining them."""
        parts, notes = self._parts, []
        written = {member.task_id: patch for member in done if (patch := self._records.patch(member))}
        if not written:
            return self._lead.folder, None, []
        base = await parts.base_of(self._lead)
        git = Git(parts.host, folder := await parts.open_worktree(self._lead))
        await git.run("read-tree", "--reset", "-u", base)
        for task_id, patch in written.items():
            if not await patches.merge(git, patch):
                kept = f".ralph/teammates/{task_id}/changes.patch"
                notes.append(
                    f"The changes of {task_id} conflict with the others, and are left out. They are in {kept}."
                )
        combined = await patches.staged_patch(git, base)
        return folder, combined, [*notes, *await self._check(folder)]

    async def _check(self, folder: Path) -> list[str]:
        if not self._project.check:
            return []
        for name, command in (("setup", self._project.setup), ("check", self._project.check)):
            if command and (done := await self._parts.worktrees.run_command(command, folder)).status:
                output = self._parts.without_key(done.output[-2000:])
                return [f"The project's {name} fails with the changes combined:\n```\n{output}\n```"]
        return ["The project's check passes with the changes combined."]

    def _members(self, part: TeamPart) -> list[Teammate]:
        return self._records.members(self._lead, part)

    async def _ended(self, part: TeamPart) -> list[Teammate]:
        await self._records.changed.until(lambda: not any(member.is_live for member in self._members(part)), None)
        return self._members(part)

    def _add(self, name: str, part: TeamPart, role: str, task: str, folder: Path | None = None) -> None:
        lead = self._records.get(self._lead.id)
        if not lead.is_live:
            raise CrewError("The team was cancelled.")
        self._records.add(
            task_id=f"{lead.task_id}-{name}",
            project_id=lead.project_id,
            role=role,
            task=task,
            part=part,
            lead_id=lead.id,
            folder=folder or lead.folder,
        )


def _result(member: Teammate) -> str:
    title = member.task.partition("\n")[0][:200]
    return f"## {member.role}, {member.status}: {title}\n\n{member.error or member.answer}".strip()
