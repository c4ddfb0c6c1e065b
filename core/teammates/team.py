"""When a task calls for a team, and how one works: the planner splits, members work, and a reviewer reports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from core.errors import CrewError
from core.glm.settings import GlmSettings
from core.machines import Machines
from core.projects import Projects
from core.teammates.patches import Patches
from core.teammates.records import TeammateRecords
from core.teammates.roles import PREFIX, load_role, role_name, role_names
from core.teammates.teammate import Outcome, Status, Teammate, TeamPart

TEAM_COMPLEXITY = 7
MOST_SUBTASKS = 50
_STATED = re.compile(r"\bcomplexity\W{0,3}(?:of |is )?(10|[1-9])\b", re.IGNORECASE)
_PARALLEL = re.compile(
    r"\b(?:(?<!run )(?<!runs )in parallel|side by side|as a team|split (?:it|this|the work) up"
    r"|(?:each|every) (?:of the )?(?:module|package|service|component|endpoint)s?)\b",
    re.IGNORECASE,
)
_SWEEPING = re.compile(
    r"\b(?:migrat|refactor|redesign|rewrit|overhaul|architect|audit|end.to.end|across|entire|whole|throughout)",
    re.IGNORECASE,
)
_PIECE = re.compile(r"^\s*(?:[-*]|\d+[.)])\s|[,;]\s+(?:and\s|then\s)?|\s(?:and then|and|then)\s", re.MULTILINE)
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


class UnreadableSubtasks(CrewError):
    pass


class Subtask(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, frozen=True)

    description: str = Field(min_length=1)
    agent_type: str | None = None


class _Subtasks(BaseModel):
    subtasks: list[Subtask] = Field(min_length=1, max_length=MOST_SUBTASKS)


def complexity(task: str) -> int:
    """From 1 to 10, by the wording alone. It only decides whether the planner is asked, who may still not split it."""
    if stated := _STATED.search(task):
        return int(stated[1])
    sweep = len({word.lower() for word in _SWEEPING.findall(task)})
    return min(1 + min(len(task.split()) // 40, 2) + min(len(_PIECE.findall(task)), 4) + min(2 * sweep, 4), 10)


def calls_for_team(task: str) -> bool:
    return complexity(task) >= TEAM_COMPLEXITY or bool(_PARALLEL.search(task))


def read_subtasks(text: str) -> list[Subtask]:
    """The JSON may have prose or a code fence around it."""
    try:
        return _Subtasks.model_validate_json(text[max(text.find("{"), 0) : text.rfind("}") + 1]).subtasks
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"])) or "the file"
        shape = '{"subtasks": [{"description": "…", "agent_type": "coder"}]}'
        raise UnreadableSubtasks("The subtasks cannot be read.", f"In {where}: {fault['msg']}. Use {shape}.") from None


@dataclass(frozen=True)
class TeamRunner:
    records: TeammateRecords
    projects: Projects
    machines: Machines
    patches: Patches
    glm: GlmSettings

    def assign(self, lead: Teammate, subtasks: Sequence[Subtask], context: str = "") -> None:
        with self.records.store.transaction():
            for number, subtask in enumerate(subtasks, 1):
                role = role_name(subtask.agent_type or lead.role)
                self._add(lead, f"task-{number}", TeamPart.SUBTASK, role, subtask.description + context)

    async def run(self, lead: Teammate) -> Outcome:
        """Each step first looks for the members that an earlier run left."""
        if not self.records.members(lead, TeamPart.SUBTASK):
            await self._split(lead)
        members = await self._ended(lead, TeamPart.SUBTASK)
        done = [member for member in members if member.status is Status.COMPLETED]
        results = "\n\n".join(map(_result, members))
        if len(members) == 1 and (only := members[0]).status is not Status.CANCELLED:
            return Outcome(only.answer, self.records.patch(only), only.cause, only.cure)
        if not done:
            return Outcome(results, None, members[0].cause or "Every subtask was cancelled.", members[0].cure)
        missing = len(members) - len(done)
        warning = [f"{missing} of {len(members)} subtasks did not finish."] if missing else []
        combined = await self.patches.combine(lead, done)
        notes = [*map(_conflict, combined.left_out), *await self._check(lead, combined.folder)] if combined else []
        if not self.records.members(lead, TeamPart.REPORT):
            quoted = "\n\n".join([*warning, *notes, *(_result(member)[:QUOTED_CHARACTERS] for member in members)])
            task = _REPORT.format(task=lead.task, results=quoted)
            self._add(lead, "report", TeamPart.REPORT, "reviewer", task, combined.folder if combined else None)
        (report,) = await self._ended(lead, TeamPart.REPORT)
        checked = report.answer if report.status is Status.COMPLETED else f"These results are unchecked. {report.error}"
        return Outcome("\n\n".join([*warning, checked, *notes, results]), combined.patch if combined else None)

    async def _split(self, lead: Teammate) -> None:
        roles = await self._allowed_roles(lead)
        if not self.records.members(lead, TeamPart.SPLIT):
            asking = _SPLIT.format(most=MOST_PLANNED, roles=", ".join(roles), role=lead.role, task=lead.task)
            self._add(lead, "split", TeamPart.SPLIT, "planner", asking)
        (planner,) = await self._ended(lead, TeamPart.SPLIT)
        try:
            planned = read_subtasks(planner.answer)
        except UnreadableSubtasks:
            planned = []
        if len(planned) < 2:
            return self.assign(lead, [Subtask(description=lead.task)])
        allowed = [
            one if (one.agent_type or "").removeprefix(PREFIX) in roles else Subtask(description=one.description)
            for one in planned
        ]
        context = f"\n\nThat is your share of this larger task; others do the rest:\n{lead.task}"
        return self.assign(lead, allowed, context)

    async def _allowed_roles(self, lead: Teammate) -> list[str]:
        """Whoever asked for a review is not handed a patch."""
        folder, host = self.projects.get(lead.project_id).path, self.machines.of_project(lead.project_id).host
        roles = [await load_role(host, folder, name) for name in await role_names(host, folder)]
        may_write = (await load_role(host, folder, lead.role)).writes
        return [role.name for role in roles if may_write or not role.writes]

    async def _check(self, lead: Teammate, folder: Path) -> list[str]:
        if not (project := self.projects.get(lead.project_id)).check:
            return []
        for name, command in (("setup", project.setup), ("check", project.check)):
            if command and (done := await self.machines.of(project).worktrees.run_command(command, folder)).status:
                output = self.glm.without_key(done.output[-2000:])
                return [f"The project's {name} fails with the changes combined:\n```\n{output}\n```"]
        return ["The project's check passes with the changes combined."]

    async def _ended(self, lead: Teammate, part: TeamPart) -> list[Teammate]:
        records = self.records
        await records.changed.until(lambda: not any(member.is_live for member in records.members(lead, part)), None)
        return records.members(lead, part)

    def _add(self, lead: Teammate, name: str, part: TeamPart, role: str, task: str, folder: Path | None = None) -> None:
        if not self.records.get(lead.id).is_live:
            raise CrewError("The team was cancelled.")
        self.records.add(
            task_id=f"{lead.task_id}-{name}",
            project_id=lead.project_id,
            role=role,
            task=task,
            part=part,
            lead_id=lead.id,
            folder=folder or lead.folder,
        )


def _conflict(member: Teammate) -> str:
    kept = f".ralph/teammates/{member.task_id}/changes.patch"
    return f"The changes of {member.task_id} conflict with the others, and are left out. They are in {kept}."


def _result(member: Teammate) -> str:
    title = member.task.partition("\n")[0][:200]
    return f"## {member.role}, {member.status}: {title}\n\n{member.error or member.answer}".strip()
