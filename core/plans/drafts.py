"""Has a planner write a plan: a GLM planner where there is a key, and otherwise a Claude Code agent."""

import re
import secrets
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from core import events
from core.agents import Profile
from core.errors import CrewError
from core.events import Event
from core.files import write_atomically
from core.plans.files import PLAIN_FORMAT, PlanUnreadable, read_plan
from core.plans.parts import PlanParts
from core.projects import Project

FILE = "PLAN.md"
_FENCED = re.compile(r"^(`{3,})(?:markdown|md)?\n((?>.*?\[ \]).*?)^\1\s*$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Draft:
    project_id: int
    goal: str
    origin: str | None
    agent_id: int | None = None
    teammate_id: int | None = None
    is_second_try: bool = False


class Drafts:
    def __init__(self, parts: PlanParts, *, has_glm: bool) -> None:
        self._parts = parts
        self._has_glm = has_glm

    def begin(self, project: Project, goal: str, origin: str | None) -> None:
        self._ask(Draft(project.id, goal, origin), "")

    def save(self, project: Project, goal: str, text: str) -> Path:
        """Never over a file that is there."""
        slug = "-".join(re.findall(r"[a-z0-9]+", goal.casefold())[:5]) or "new"
        names = [FILE, f"PLAN-{slug}.md", f"PLAN-{slug}-{secrets.token_hex(3)}.md"]
        path = next(path for name in names if not ((path := project.path / name).exists() or path.is_symlink()))
        project.require_folder()
        write_atomically(path, text, 0o644)
        return path

    def is_due(self, origin: str) -> bool:
        return any(draft.origin == origin for draft in self._all())

    def on_event(self, event: Event) -> None:
        match event:
            case events.TurnFinished(background=0) | events.TurnFailed() | events.AgentEnded():
                for draft in [one for one in self._all() if one.agent_id == event.agent_id]:
                    self._conclude(draft, event)
            case events.TeammateMoved(status="completed" | "failed" | "cancelled"):
                for draft in [one for one in self._all() if one.teammate_id == event.teammate_id]:
                    self._conclude(draft, event)
            case events.TeammatePaused():
                for draft in [one for one in self._all() if one.teammate_id == event.teammate_id]:
                    self._parts.events.record(replace(events.PlanDraftDelayed(**vars(event)), origin=draft.origin))

    def _conclude(self, draft: Draft, event: Event) -> None:
        self._parts.store.set_fact("drafts", [asdict(other) for other in self._all() if other != draft])
        parts = self._parts
        if draft.agent_id:
            parts.dismiss_agent(draft.agent_id, "plan-draft")
        try:
            text = _plan_in(self._answer(event))
            tasks = len(read_plan(text.encode(), FILE).tasks)
        except CrewError as error:
            if isinstance(error, PlanUnreadable) and not draft.is_second_try:
                try:
                    return self._ask(replace(draft, is_second_try=True), f"An earlier try could not be read: {error}")
                except CrewError:
                    pass
            return parts.events.record(events.PlanDraftFailed(origin=draft.origin, cause=error.cause, cure=error.cure))
        return parts.events.record(
            events.PlanDrafted(
                origin=draft.origin, project_id=draft.project_id, goal=draft.goal, text=text, tasks=tasks
            )
        )

    def _answer(self, event: Event) -> str:
        why: str | None = None
        match event:
            case events.TeammateMoved(status="completed"):
                return self._parts.teammates.get(event.teammate_id).answer or ""
            case events.TurnFinished():
                return turn.text if (turn := self._parts.agents.turns.get(event.turn_id or 0)) else ""
            case events.TeammateMoved():
                why = self._parts.teammates.get(event.teammate_id).error
            case events.TurnFailed():
                why = event.said
            case events.AgentEnded():
                why = event.cause
        raise CrewError("The planner did not finish.", why or "")

    def _ask(self, draft: Draft, complaint: str) -> None:
        parts = self._parts
        project = parts.projects.get(draft.project_id)
        prompt = "\n\n".join(
            [
                "Study this project, and write a plan of tasks for separate coding agents. Change no file: your last "
                "reply is the plan, and nothing else.",
                *filter(None, [PLAIN_FORMAT, complaint]),
                f"The plan is for: {draft.goal}",
            ]
        )
        with parts.store.transaction():
            if self._has_glm:
                teammate = parts.teammates.start(project, "planner", prompt, "plan-draft", team=False)
                draft = replace(draft, teammate_id=teammate.id)
            else:
                profile = Profile(permission_mode="default", managed=True)
                draft = replace(draft, agent_id=parts.hire(project, prompt, "plan-draft", None, profile).id)
            parts.store.set_fact("drafts", [asdict(one) for one in (*self._all(), draft)])

    def _all(self) -> list[Draft]:
        return [Draft(**fields) for fields in self._parts.store.fact("drafts", [])]


def _plan_in(answer: str) -> str:
    """A model may put the whole plan in a code block, where a checkbox is no task."""
    fenced = _FENCED.search(answer)
    is_all_fenced = fenced and "[ ]" not in answer.replace(fenced[0], "")
    return (fenced[2] if fenced and is_all_fenced else answer).strip() + "\n"
