"""Has a planner write a plan: a GLM planner where there is a key, and otherwise an agent."""

import contextlib
import hashlib
import re
from dataclasses import asdict, dataclass, replace

from core import events
from core.agents import Agents
from core.errors import CrewError
from core.hosts import Host
from core.plans.files.plan_file import PlanUnreadable
from core.plans.files.reading import read_plan
from core.plans.prompts import planner_prompt
from core.plans.workers import Workers
from core.projects import Project, Projects
from core.store import EventLog, Store
from core.teammates.teammates import Teammates

ORIGIN = "plan-draft"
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


@dataclass
class Drafts:
    store: Store
    log: EventLog
    projects: Projects
    workers: Workers
    agents: Agents
    teammates: Teammates
    has_glm: bool

    def begin(self, project: Project, goal: str, origin: str | None) -> None:
        self._ask(Draft(project.id, goal, origin), "")

    def is_due(self, origin: str) -> bool:
        return any(draft.origin == origin for draft in self._all())

    def on_event(self, event: events.Event) -> None:
        match event:
            case events.TurnFinished(background=0) | events.TurnFailed() | events.AgentEnded():
                for draft in [one for one in self._all() if one.agent_id == event.agent_id]:
                    self._conclude(draft, event)
            case events.TeammateMoved(status="completed" | "failed" | "cancelled"):
                for draft in self._of_teammate(event.teammate_id):
                    self._conclude(draft, event)
            case events.TeammatePaused():
                for draft in self._of_teammate(event.teammate_id):
                    self.log.record(replace(events.PlanDraftDelayed(**vars(event)), origin=draft.origin))

    def _conclude(self, draft: Draft, event: events.Event) -> None:
        self.store.set_fact("drafts", [asdict(other) for other in self._all() if other != draft])
        if draft.agent_id:
            self.workers.dismiss_agent(draft.agent_id, ORIGIN)
        try:
            text = _plan_in(self._answer(event))
            tasks = len(read_plan(text.encode(), FILE).tasks)
        except CrewError as error:
            if isinstance(error, PlanUnreadable) and not draft.is_second_try:
                with contextlib.suppress(CrewError):
                    return self._ask(replace(draft, is_second_try=True), f"An earlier try could not be read: {error}")
            return self.log.record(events.PlanDraftFailed(origin=draft.origin, cause=error.cause, cure=error.cure))
        drafted = events.PlanDrafted(project_id=draft.project_id, goal=draft.goal, text=text, tasks=tasks)
        return self.log.record(replace(drafted, origin=draft.origin))

    def _answer(self, event: events.Event) -> str:
        why: str | None = None
        match event:
            case events.TeammateMoved(status="completed"):
                return self.teammates.get(event.teammate_id).answer or ""
            case events.TurnFinished():
                return turn.text if (turn := self.agents.turns.get(event.turn_id or 0)) else ""
            case events.TeammateMoved():
                why = self.teammates.get(event.teammate_id).error
            case events.TurnFailed():
                why = event.said
            case events.AgentEnded():
                why = event.cause
        raise CrewError("The planner did not finish.", why or "")

    def _ask(self, draft: Draft, complaint: str) -> None:
        project, role = self.projects.get(draft.project_id), "planner" if self.has_glm else None
        with self.store.transaction():
            planner = self.workers.start(project, role, "write a plan", planner_prompt(draft.goal, complaint), ORIGIN)
            self.store.set_fact("drafts", [*map(asdict, self._all()), asdict(draft) | planner])

    def _of_teammate(self, teammate_id: int) -> list[Draft]:
        return [one for one in self._all() if one.teammate_id == teammate_id]

    def _all(self) -> list[Draft]:
        return [Draft(**fields) for fields in self.store.fact("drafts", [])]


async def save_draft(host: Host, project: Project, goal: str, text: str) -> str:
    """Returns the file's name. Never over a file that is there, and saving it again makes no second copy."""
    await project.check_folder(host)
    slug = "-".join(re.findall(r"[a-z0-9]+", goal.casefold())[:5]) or "new"
    for name in (FILE, f"PLAN-{slug}.md", f"PLAN-{slug}-{hashlib.sha256(text.encode()).hexdigest()[:6]}.md"):
        path = project.path / name
        if await host.create(path, text, 0o644) or await host.read_text(path) == text:
            return name
    raise CrewError(f"{project.name} already has a file called {name}.", "Move it, and save the plan again.")


def _plan_in(answer: str) -> str:
    """A model may put the whole plan in a code block, where a checkbox is no task."""
    fenced = _FENCED.search(answer)
    is_all_fenced = fenced and "[ ]" not in answer.replace(fenced[0], "")
    return (fenced[2] if fenced and is_all_fenced else answer).strip() + "\n"
